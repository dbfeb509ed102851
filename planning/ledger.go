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
	recorded, recordedIn, err := l.recordedHead()
	if err != nil {
		return nil, err
	}
	data, err := s.Read(l.path())
	if err != nil {
		return nil, err
	}
	l.data = []byte(text.Decode(data))
	for i, line := range bytes.Split(l.data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		event, err := l.parseEvent(line, i+1)
		if err != nil {
			return nil, err
		}
		l.checkLink(event)
		l.Events = append(l.Events, event)
	}
	if len(l.Events) == 0 {
		return nil, l.Unreadable(Event{line: 1}, "the file holds no event")
	}
	l.checkTail(recorded, recordedIn)
	return l, nil
}

func (l *Ledger) parseEvent(line []byte, number int) (Event, error) {
	event := Event{line: number}
	if bytes.HasPrefix(line, []byte("<<<<<<<")) {
		return Event{}, l.Unreadable(event, "a merge conflict is unresolved; keep one side whole")
	}
	err := json.Unmarshal(line, &event)
	// The version is looked at first, since a newer format need not fit this type.
	if event.Version > eventVersion {
		return Event{}, fault.Failed("newer_format", "%s:%d: written by a newer zl (format %d)", l.path(), number, event.Version).
			Then("upgrade zl")
	}
	if err != nil {
		return Event{}, l.Unreadable(event, "not an event: "+err.Error())
	}
	canonical, err := jcs.Transform(line)
	if err != nil {
		return Event{}, l.Unreadable(event, "not an event: "+err.Error())
	}
	event.hash = hashOf(canonical)
	return event, nil
}

// checkLink breaks the chain if event does not follow from the events read so far.
func (l *Ledger) checkLink(event Event) {
	head := l.Head()
	switch {
	case !sameID(event.Chain, path.Base(l.dir)):
		l.BreakAt(event, "the event belongs to "+event.Chain)
	case event.Seq != head.Seq+1:
		l.BreakAt(event, fmt.Sprintf("event %d stands where event %d should", event.Seq, head.Seq+1))
	case event.Prev != head.Hash:
		l.BreakAt(event, fmt.Sprintf("event %d does not follow from the one before; one of them was changed", event.Seq))
	}
}

// checkTail breaks the chain if it lacks the event that another file records as the last.
func (l *Ledger) checkTail(recorded Head, recordedIn string) {
	count := len(l.Events)
	switch {
	case recorded.Seq <= 0:
	case recorded.Seq > count:
		l.BreakAt(l.Events[count-1], fmt.Sprintf("the record ends at event %d, but %s names event %d", count, recordedIn, recorded.Seq))
	case l.Events[recorded.Seq-1].hash != recorded.Hash:
		l.BreakAt(l.Events[recorded.Seq-1], fmt.Sprintf("event %d is not the one that %s names", recorded.Seq, recordedIn))
	}
}

// sameID allows for file systems that respell a folder's name.
func sameID(a, b string) bool { return a == b || text.Slug(a, len(a)) == text.Slug(b, len(b)) }

func hashOf(canonical []byte) string {
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}

// headNote is this checkout's own note of its last write to a ledger.
type headNote struct {
	Version   int  `json:"version"`
	LastEvent Head `json:"lastEvent"`
}

// recordedHead returns the last event as the view names it. Where the view is gone or
// garbled, this checkout's own note of its last write stands in.
func (l *Ledger) recordedHead() (head Head, file string, err error) {
	for _, name := range []string{path.Join(l.dir, l.view), l.notePath()} {
		data, err := l.store.Read(name)
		if isAbsent(err) {
			continue
		}
		if err != nil {
			return Head{}, "", fmt.Errorf("cannot tell where the record in %s ends: %w", l.dir, err)
		}
		var view struct {
			LastEvent Head `json:"lastEvent"`
		}
		garbled := json.Unmarshal([]byte(text.Decode(data)), &view) != nil
		if !garbled && view.LastEvent.Seq > 0 {
			return view.LastEvent, path.Base(name), nil
		}
	}
	return Head{}, "", nil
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
	return Head{Seq: last.Seq, Hash: last.hash}
}

// Add appends an event in memory and returns it.
func (l *Ledger) Add(eventType string, at time.Time, data any) (Event, error) {
	raw, err := json.Marshal(data)
	if err != nil {
		return Event{}, fmt.Errorf("encode the %s event: %w", eventType, err)
	}
	head := l.Head()
	event := Event{
		Version: eventVersion,
		Chain:   path.Base(l.dir),
		Seq:     head.Seq + 1,
		Prev:    head.Hash,
		At:      at.UTC().Truncate(time.Millisecond),
		Type:    eventType,
		Data:    raw,
	}
	encoded, err := json.Marshal(event)
	if err != nil {
		return Event{}, fmt.Errorf("encode the %s event: %w", eventType, err)
	}
	line, err := jcs.Transform(encoded)
	if err != nil {
		return Event{}, fmt.Errorf("encode the %s event: %w", eventType, err)
	}
	event.hash = hashOf(line)
	if len(l.data) > 0 && !bytes.HasSuffix(l.data, []byte("\n")) {
		l.data = append(l.data, '\n')
	}
	l.data = append(l.data, line...)
	l.data = append(l.data, '\n')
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
	if err := l.write(rendered); err != nil {
		return err
	}
	l.isNew = false
	return l.store.WriteJSON(l.notePath(), headNote{Version: eventVersion, LastEvent: l.Head()})
}

func (l *Ledger) write(view []byte) error {
	if l.isNew {
		return l.store.writeFolder(l.dir, map[string][]byte{eventsFile: l.data, l.view: view})
	}
	if err := l.store.Write(l.path(), l.data); err != nil {
		return err
	}
	return l.store.Write(path.Join(l.dir, l.view), view)
}

// BreakAt notes that an event makes no sense where it stands, unless the chain broke earlier.
func (l *Ledger) BreakAt(event Event, problem string) {
	if l.Break == nil {
		l.Break = &Break{Path: l.path(), Line: event.line, Problem: problem}
	}
}
