// Package memory holds what a project has learned, one Markdown file to a memory.
package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// Where memories are kept. The index is derived and ignored by git, so that branches never conflict over it.
const (
	Dir       = planning.Dir + "/memory"
	IndexFile = Dir + "/INDEX.md"
)

// Kinds lists what a memory can be.
func Kinds() []string { return []string{"decision", "lesson", "convention", "preference"} }

// The relations that decide something.
const (
	Supersedes  = "supersedes"
	Contradicts = "contradicts"
	supports    = "supports"
)

// Relations lists how one memory can bear on another.
func Relations() []string { return []string{supports, Contradicts, "refines", Supersedes} }

// The statuses. Only an active memory is offered to agents.
const (
	Active     = "active"
	Superseded = "superseded"
	Forgotten  = "forgotten"
)

// Memory is one file's content, with what the other memories and the tree say about it.
type Memory struct {
	ID       string `json:"id"`
	File     string `json:"file"`
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	Workflow string `json:"workflow"`
	// Created and Confirmed are dates.
	Created   string `json:"created"`
	Confirmed string `json:"confirmed"`
	// Paths and Citations are what it rests on. Pins holds a digest of each path's content.
	Paths     []string            `json:"paths"`
	Pins      map[string]string   `json:"-"`
	Citations []trace.Citation    `json:"citations"`
	Links     map[string][]string `json:"links"`

	Status string `json:"status"`
	// Outdated lists the paths and citations that have changed since.
	Outdated []string `json:"outdated"`

	supported string
}

// Parse reads a memory's file.
func Parse(name string, data []byte) (*Memory, error) {
	file, body, err := datafile.FrontMatter(name, data)
	if err != nil {
		return nil, err
	}
	var header struct {
		Kind, Created, Confirmed, Workflow                string
		Forgotten                                         bool
		Paths, Supports, Contradicts, Refines, Supersedes []string
		Pins                                              map[string]string
		Citations                                         []trace.Citation
	}
	if err := file.Decode("memory", &header); err != nil {
		return nil, err
	}
	m := &Memory{ID: IDOf(name), File: name, Kind: strings.ToLower(header.Kind), Text: strings.TrimSpace(body), Workflow: header.Workflow,
		Created: header.Created, Confirmed: header.Confirmed, Paths: append([]string{}, header.Paths...), Pins: header.Pins,
		Citations: append([]trace.Citation{}, header.Citations...), Links: map[string][]string{}, Status: Active, Outdated: []string{}}
	for i, targets := range [][]string{header.Supports, header.Contradicts, header.Refines, header.Supersedes} {
		if len(targets) > 0 {
			m.Links[Relations()[i]] = targets
		}
	}
	if header.Forgotten {
		m.Status = Forgotten
	}
	switch {
	case !slices.Contains(Kinds(), m.Kind):
		return nil, file.Invalid([]string{"kind"}, "%s", text.Choices(m.Kind, Kinds()))
	case m.Text == "":
		return nil, file.Invalid(nil, "the memory has no text below its front matter")
	}
	return m, nil
}

// IDOf is a memory's id: its file's name without the ending.
func IDOf(name string) string { return name[strings.LastIndexByte(name, '/')+1 : len(name)-len(".md")] }

// Line is the memory in one line, with what casts doubt on it.
func (m *Memory) Line(limit int) string {
	line := m.Kind + " " + m.ID
	if m.Status != Active {
		line += " (" + m.Status + ")"
	}
	if len(m.Outdated) > 0 {
		line += " (possibly outdated: " + text.Some(m.Outdated) + " changed)"
	}
	return line + ": " + text.Clip(text.Line(m.Text), limit)
}

// Weight is 1 for a memory that was made, confirmed or supported today, and falls halfway to 0.25 every 180 days.
func (m *Memory) Weight(at time.Time) float64 {
	latest := max(m.Created, m.Confirmed, m.supported)
	since, err := time.Parse(time.DateOnly, latest[:min(len(latest), len(time.DateOnly))])
	if err != nil {
		return 1
	}
	return 0.25 + 0.75*math.Exp2(-max(math.Floor(at.Sub(since).Hours()/24), 0)/180)
}

// Set is a project's memories, the newest first.
type Set []*Memory

// NewSet lets the memories' links take effect. Those of a forgotten one have none.
func NewSet(memories []*Memory) Set {
	s := Set(memories)
	slices.SortFunc(s, func(a, b *Memory) int {
		return cmp.Or(strings.Compare(b.Created, a.Created), strings.Compare(a.ID, b.ID))
	})
	for _, m := range s {
		if m.Status == Forgotten {
			continue
		}
		for _, other := range s.linked(m, Supersedes) {
			if other.Status == Active {
				other.Status = Superseded
			}
		}
		for _, other := range s.linked(m, supports) {
			other.supported = max(other.supported, m.Created)
		}
	}
	return s
}

// Get returns the memory with an id, or nil.
func (s Set) Get(id string) *Memory {
	if i := slices.IndexFunc(s, func(m *Memory) bool { return m.ID == id }); i >= 0 {
		return s[i]
	}
	return nil
}

func (s Set) linked(m *Memory, relation string) (others Set) {
	for _, id := range m.Links[relation] {
		if other := s.Get(id); other != nil && other != m {
			others = append(others, other)
		}
	}
	return others
}

// Active returns those that are neither superseded nor forgotten.
func (s Set) Active() Set {
	return slices.DeleteFunc(append(Set{}, s...), func(m *Memory) bool { return m.Status != Active })
}

// Replaces reports whether m supersedes other, directly or through others.
func (s Set) Replaces(m, other *Memory) bool {
	for reached, i := (Set{m}), 0; i < len(reached); i++ {
		for _, next := range s.linked(reached[i], Supersedes) {
			if next == other {
				return true
			} else if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return false
}

// Contradictions describes each pair of active memories that contradict each other.
func (s Set) Contradictions() (open []string) {
	active := s.Active()
	for _, m := range active {
		for _, other := range active.linked(m, Contradicts) {
			if m.ID < other.ID || !slices.Contains(other.Links[Contradicts], m.ID) {
				open = append(open, m.Line(100)+" contradicts "+other.Line(100))
			}
		}
	}
	return open
}
