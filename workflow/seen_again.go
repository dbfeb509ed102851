package workflow

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
)

// worthShortening is the size of change from which only its difference is stored. A smaller one is easier to read whole.
const worthShortening = 50

// seenAgain is the stored form of a Seen that differs little from the one before. Its Change holds only the
// entries that are new or different, so a ledger grows by what changed between two checks.
type seenAgain struct {
	Seen
	// Undone lists the paths that are no longer part of the change.
	Undone []string `json:"undone,omitempty"`
	// SameOverlay says that the base's overlay, which is left out, is as it was.
	SameOverlay bool `json:"sameOverlay,omitempty"`
}

func (*seenAgain) eventType() string { return "seen-again" }
func (e *seenAgain) apply(s *State)  { e.whole(s.Seen).apply(s) }

// shortened returns the event to store for now.
func shortened(before, now *Seen) Event {
	size := len(now.Change) + len(now.Base.Overlay)
	if before == nil || size < worthShortening {
		return now
	}
	short := &seenAgain{Seen: *now}
	short.Change = []git.Change{}
	unmatched := byPath(before.Change)
	for _, c := range now.Change {
		if unmatched[c.Path] != c {
			short.Change = append(short.Change, c)
		}
		delete(unmatched, c.Path)
	}
	short.Undone = slices.Sorted(maps.Keys(unmatched))
	if len(now.Base.Overlay) > 0 && slices.Equal(before.Base.Overlay, now.Base.Overlay) {
		short.SameOverlay = true
		short.Base.Overlay = nil
	}
	isShorter := len(short.Change)+len(short.Undone)+len(short.Base.Overlay) < size
	if !isShorter || !reflect.DeepEqual(short.whole(before), now) { // a change that is not sorted would come back in another order
		return now
	}
	return short
}

func (e *seenAgain) whole(before *Seen) *Seen {
	seen := e.Seen
	if before == nil {
		return &seen
	}
	changes := byPath(slices.Concat(before.Change, e.Change))
	for _, name := range e.Undone {
		delete(changes, name)
	}
	seen.Change = slices.AppendSeq([]git.Change{}, maps.Values(changes))
	slices.SortFunc(seen.Change, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })
	if e.SameOverlay {
		seen.Base.Overlay = before.Base.Overlay
	}
	return &seen
}

func byPath(changes []git.Change) map[string]git.Change {
	found := make(map[string]git.Change, len(changes))
	for _, c := range changes {
		found[c.Path] = c
	}
	return found
}
