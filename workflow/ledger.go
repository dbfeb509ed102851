package workflow

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"time"
	"unicode"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const (
	workflowsDir = planning.Dir + "/workflows"
	stateView    = "WORKFLOW_STATE.json"
	viewVersion  = 1
	maxIDLength  = 230
)

// Workflow is a workflow's state together with the ledger it comes from.
type Workflow struct {
	State
	History []Entry

	store  *planning.Store
	ledger *planning.Ledger
}

// Entry is an event with its place in the ledger.
type Entry struct {
	Seq   int       `json:"seq"`
	At    time.Time `json:"at"`
	Type  string    `json:"type"`
	Event Event     `json:"data"`
}

// NewID makes an id from words that describe the work.
func NewID(words string) string {
	suffix := strings.ToLower(rand.Text()[:6])
	return strings.TrimPrefix(text.Slug(words, 48)+"-"+suffix, "-")
}

// CheckID refuses an id that could not be the name of a folder everywhere.
func CheckID(id string) error {
	wellFormed := id != "" && len(id) <= maxIDLength && !strings.ContainsFunc(id, isForeignToID)
	if !wellFormed || strings.ContainsAny(id[:1], ".-") || strings.HasSuffix(id, ".") {
		return fault.Usage("%q is not a valid id; use letters, digits, - _ and ., starting with a letter or digit", id)
	}
	return nil
}

func isForeignToID(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", r)
}

func idTaken(id string) *fault.Error {
	return fault.Failed("id_taken", "the id %s has been used, and an id is never reused", id)
}

// Create returns a workflow that is stored once it is saved.
func Create(store *planning.Store, id string, start *Started, at time.Time) (*Workflow, error) {
	w := &Workflow{State: State{ID: id}, store: store}
	if err := CheckID(id); err != nil {
		return nil, err
	}
	// A migrated workflow moves into the folder that it has.
	hasFiles := !start.Migrated && (store.Exists(w.Dir()) || store.Exists(w.EvidenceFile()))
	if hasFiles || store.Exists(ledgerFile(id)) {
		return nil, idTaken(id).Then("leave --id out, or go on with that workflow: zl workflow switch %s", id)
	}
	w.ledger = store.NewLedger(w.Dir(), stateView)
	if err := w.Add(at, start); err != nil {
		return nil, err
	}
	return w, nil
}

// Open reads a workflow.
func Open(store *planning.Store, id string) (*Workflow, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	w := &Workflow{State: State{ID: id}, store: store}
	ledger, err := store.ReadLedger(w.Dir(), stateView)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing("workflow", id, IDs(store)).Then("zl workflow list")
	}
	if err != nil {
		return nil, err
	}
	w.ledger = ledger
	for _, line := range w.ledger.Events {
		event, err := decode(w.ledger, line, EventTypes())
		if err != nil {
			return nil, err
		}
		if short, isShort := event.(*seenAgain); isShort {
			event = short.whole(w.Seen)
		}
		if err := w.Apply(event, line.At); err != nil {
			w.ledger.BreakAt(line, "the event cannot follow the ones before it")
		}
		w.History = append(w.History, Entry{Seq: line.Seq, At: line.At, Type: event.eventType(), Event: event})
	}
	return w, nil
}

func decode[E any](ledger *planning.Ledger, line planning.Event, types map[string]E) (E, error) {
	event, known := types[line.Type]
	if !known {
		return event, ledger.Unreadable(line, "unknown event type "+text.Line(line.Type)+"; a newer zl may have written it")
	}
	if err := json.Unmarshal(line.Data, event); err != nil {
		return event, ledger.Unreadable(line, "not a "+line.Type+" event: "+err.Error())
	}
	return event, nil
}

func missing(what, id string, known []string) *fault.Error {
	err := fault.Failed(what+"_missing", "there is no %s %s", what, id)
	if nearest := text.Nearest(id, known); nearest != "" && nearest != id {
		err.Message += "; did you mean " + nearest + "?"
	}
	return err
}

// Break returns where the chain stops being whole, or nil.
func (w *Workflow) Break() *planning.Break { return w.ledger.Break }

// Add applies events and appends them to the ledger in memory. A broken chain
// takes no event but the one that abandons it.
func (w *Workflow) Add(at time.Time, events ...Event) error {
	for _, event := range events {
		_, abandons := event.(*Abandoned)
		if w.Break() != nil && !abandons {
			return broken(w.Break(), w.Dir())
		}
		stored := event
		if seen, isSeen := event.(*Seen); isSeen {
			stored = shortened(w.Seen, seen)
		}
		if err := w.Apply(event, at.UTC().Truncate(time.Millisecond)); err != nil {
			return err
		}
		line, err := w.ledger.Add(stored.eventType(), at, stored)
		if err != nil {
			return err
		}
		w.History = append(w.History, Entry{Seq: line.Seq, At: line.At, Type: event.eventType(), Event: event})
	}
	return nil
}

func broken(b *planning.Break, dir string) error {
	const message = "%s:%d: %s, so the integrity gate fails and nothing more is recorded"
	return fault.Failed("broken_chain", message, b.Path, b.Line, b.Problem).
		Then("undo the edit, or restore the folder %s from git", dir)
}

// View is WORKFLOW_STATE.json. zl reads only LastEvent back from it.
type View struct {
	Version              int               `json:"version"`
	ID                   string            `json:"id"`
	Workflow             string            `json:"workflow"`
	Request              string            `json:"request"`
	RequestIntent        string            `json:"requestIntent"`
	Status               Status            `json:"status"`
	CreatedAt            time.Time         `json:"createdAt"`
	UpdatedAt            time.Time         `json:"updatedAt"`
	CompletedAt          time.Time         `json:"completedAt,omitzero"`
	Milestone            string            `json:"milestone,omitempty"`
	AuthorizationRef     string            `json:"authorizationRef,omitempty"`
	ContractDigest       string            `json:"contractDigest,omitempty"`
	AllowedPaths         []string          `json:"allowedPaths,omitempty"`
	RequestAuthorization *Consent          `json:"requestAuthorization"`
	UserAcceptance       *Consent          `json:"userAcceptance"`
	Decisions            *Decided          `json:"decisions"`
	ManualGates          map[string]Marked `json:"manualGates"`
	LastEvent            planning.Head     `json:"lastEvent"`
}

// Save stores the ledger and then brings its views up to date. The caller holds the write lock.
func (w *Workflow) Save() error {
	if err := w.ledger.Save(w.view()); err != nil {
		return err
	}
	if len(w.Records) == 0 {
		return nil
	}
	return w.writeEvidence()
}

func (w *Workflow) view() View {
	acceptance := w.AcceptedInAdvance
	if n := len(w.Acceptances); n > 0 {
		acceptance = &w.Acceptances[n-1].Consent
	}
	return View{
		Version:              viewVersion,
		ID:                   w.ID,
		Workflow:             w.Kind,
		Request:              w.Request,
		RequestIntent:        w.Intent,
		Status:               w.Status,
		CreatedAt:            w.CreatedAt,
		UpdatedAt:            w.UpdatedAt,
		CompletedAt:          w.CompletedAt,
		Milestone:            w.Milestone,
		AuthorizationRef:     w.Grant,
		ContractDigest:       w.ContractDigest,
		AllowedPaths:         w.Allow,
		RequestAuthorization: w.Authorization,
		UserAcceptance:       acceptance,
		Decisions:            w.Decisions,
		ManualGates:          w.Marks,
		LastEvent:            w.ledger.Head(),
	}
}
