package planning

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/gowebpki/jcs"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

const (
	eventVersion = 1
	eventsFile   = "events.jsonl"
)

// Event is one line of a ledger.
type Event struct {
	Version int             `json:"version"`
	Chain   string          `json:"chain"` // the id of the workflow or grant
	Seq     int             `json:"seq"`
	Prev    string          `json:"prev"` // SHA-256 of the event before, in RFC 8785 form
	At      time.Time       `json:"at"`
	Type    string          `json:"type"`
	Data    json.RawMessage `json:"data"`

	line int
	hash string
}

// Head names the last event of a ledger. A view carries it, so that a cut tail shows.
type Head struct {
	Seq  int    `json:"seq"`
	Hash string `json:"hash"`
}

// Break is the place where a chain stops being whole.
type Break struct {
	Path    string
	Line    int
	Problem string
}

// Ledger is the append-only record in one folder, with the JSON view beside it.
type Ledger struct {
	Events []Event
	Break  *Break // nil while the chain is whole

	store *Store
	dir   string
	view  string
	data  []byte
	isNew bool
}

// NewLedger starts a ledger that Save will create.
func (s *Store) NewLedger(dir, view string) *Ledger {
	return &Ledger{store: s, dir: dir, view: view, isNew: !s.Exists(dir)}
}

// ReadLedger reads the ledger in dir and checks its chain. A line that is no
// event is an error; an event that does not fit is the ledger's Break.
func (s *Store) ReadLedger(dir, view string) (*Ledger, error) {
	l := &Ledger{store: s, dir: dir, view: view}
	// The view is read first: a writer saves it last, so it is never ahead.
	witness, witnessPath := l.witness()
	data, err := s.Read(l.path())
	if err != nil {
		return nil, err
	}
	l.data = []byte(text.Decode(data))
	for i, line := range bytes.Split(l.data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) > 0 {
			if err := l.readEvent(line, i+1); err != nil {
				return nil, err
			}
		}
	}
	switch n := len(l.Events); {
	case n == 0:
		return nil, l.Unreadable(Event{line: 1}, "the file holds no event")
	case l.Break != nil || witness.Seq <= 0:
	case witness.Seq > n:
		l.Break = &Break{l.path(), l.Events[n-1].line, fmt.Sprintf("the record ends at event %d, but %s names event %d", n, witnessPath, witness.Seq)}
	case l.Events[witness.Seq-1].hash != witness.Hash:
		l.Break = &Break{l.path(), l.Events[witness.Seq-1].line, fmt.Sprintf("event %d is not the one that %s names", witness.Seq, witnessPath)}
	}
	return l, nil
}

func (l *Ledger) readEvent(line []byte, number int) error {
	event := Event{line: number}
	if bytes.HasPrefix(line, []byte("<<<<<<<")) {
		return l.Unreadable(event, "a merge conflict is unresolved; keep one side whole")
	}
	err := json.Unmarshal(line, &event)
	if event.Version > eventVersion {
		return fault.Failed("newer_format", "%s:%d: written by a newer zl (format %d)", l.path(), number, event.Version).Then("upgrade zl")
	}
	if err == nil {
		_, event.hash, err = canonical(line)
	}
	if err != nil {
		return l.Unreadable(event, "not an event: "+err.Error())
	}
	head := l.Head()
	switch {
	case l.Break != nil:
	case !sameID(event.Chain, path.Base(l.dir)):
		l.Break = &Break{l.path(), number, fmt.Sprintf("the event belongs to %s", event.Chain)}
	case event.Seq != head.Seq+1:
		l.Break = &Break{l.path(), number, fmt.Sprintf("event %d stands where event %d should", event.Seq, head.Seq+1)}
	case event.Prev != head.Hash:
		l.Break = &Break{l.path(), number, fmt.Sprintf("event %d does not follow from the one before; one of them was changed", event.Seq)}
	}
	l.Events = append(l.Events, event)
	return nil
}

// sameID allows for file systems that respell a folder's name.
func sameID(a, b string) bool { return a == b || text.Slug(a, len(a)) == text.Slug(b, len(b)) }

func canonical(line []byte) (form []byte, hash string, err error) {
	form, err = jcs.Transform(line)
	sum := sha256.Sum256(form)
	return form, hex.EncodeToString(sum[:]), err
}

// witness returns the last event as the view names it. Where the view is gone or
// garbled, this checkout's own note of its last write stands in.
func (l *Ledger) witness() (Head, string) {
	for _, name := range []string{path.Join(l.dir, l.view), l.notePath()} {
		var view struct {
			LastEvent Head `json:"lastEvent"`
		}
		if data, err := l.store.Read(name); err == nil && json.Unmarshal([]byte(text.Decode(data)), &view) == nil && view.LastEvent.Seq > 0 {
			return view.LastEvent, path.Base(name)
		}
	}
	return Head{}, ""
}

func (l *Ledger) path() string { return path.Join(l.dir, eventsFile) }

func (l *Ledger) notePath() string {
	return path.Join(LocalDir, "heads", strings.TrimPrefix(l.dir, Dir)+".json")
}

// Unreadable is the error for an event that cannot be understood.
func (l *Ledger) Unreadable(event Event, problem string) error {
	return fault.Failed("invalid_record", "%s:%d: %s", l.path(), event.line, problem).
		Then("undo the edit, or restore the folder %s from git", l.dir)
}

// Head returns the ledger's last event.
func (l *Ledger) Head() Head {
	if len(l.Events) == 0 {
		return Head{}
	}
	last := l.Events[len(l.Events)-1]
	return Head{last.Seq, last.hash}
}

// Add appends an event in memory and returns it.
func (l *Ledger) Add(eventType string, at time.Time, data any) (Event, error) {
	raw, err := json.Marshal(data)
	if err != nil {
		return Event{}, err
	}
	head := l.Head()
	event := Event{Version: eventVersion, Chain: path.Base(l.dir), Seq: head.Seq + 1, Prev: head.Hash,
		At: at.UTC().Truncate(time.Millisecond), Type: eventType, Data: raw}
	line, err := json.Marshal(event)
	if err == nil {
		line, event.hash, err = canonical(line)
	}
	if err != nil {
		return Event{}, err
	}
	if len(l.data) > 0 && !bytes.HasSuffix(l.data, []byte("\n")) {
		l.data = append(l.data, '\n')
	}
	l.data = append(append(l.data, line...), '\n')
	l.Events = append(l.Events, event)
	return event, nil
}

// Save writes the ledger and then its view, which must carry the Head as
// "lastEvent". The caller holds the write lock. The ledger is replaced whole, not
// appended to, so that no crash can leave half a line.
func (l *Ledger) Save(view any) error {
	rendered, err := encodeJSON(view)
	if err != nil {
		return err
	}
	if l.isNew {
		err = l.store.writeFolder(l.dir, map[string][]byte{eventsFile: l.data, l.view: rendered})
	} else if err = l.store.Write(l.path(), l.data); err == nil {
		err = l.store.Write(path.Join(l.dir, l.view), rendered)
	}
	if err != nil {
		return err
	}
	l.isNew = false
	return l.store.WriteJSON(l.notePath(), struct {
		Version   int  `json:"version"`
		LastEvent Head `json:"lastEvent"`
	}{eventVersion, l.Head()})
}

// BreakAt notes that an event makes no sense where it stands, unless the chain broke earlier.
func (l *Ledger) BreakAt(event Event, problem string) {
	if l.Break == nil {
		l.Break = &Break{l.path(), event.line, problem}
	}
}
