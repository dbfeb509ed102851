// Package memory holds what a project has learned, one Markdown file to a memory.
// It reads and edits those files, finds the memories that fit a request, and notices when their sources have changed.
package memory

import (
	"math"
	"path"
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
func Kinds() []string { return []string{"decision", lessonKind, "convention", "preference"} }

const lessonKind = "lesson"

// How one memory can bear on another.
const (
	Supersedes  = "supersedes"
	Contradicts = "contradicts"
	supports    = "supports"
	refines     = "refines"
)

// Relations lists how one memory can bear on another.
func Relations() []string { return []string{supports, Contradicts, refines, Supersedes} }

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
	// User says that it is the user's own, and holds in every project.
	User bool `json:"user,omitempty"`
	// Created and Confirmed are dates.
	Created   string `json:"created"`
	Confirmed string `json:"confirmed"`
	// Paths and Citations are what it rests on. Pins holds a digest of each path's content.
	Paths     []string          `json:"paths"`
	Pins      map[string]string `json:"-"`
	Citations []trace.Citation  `json:"citations"`
	// Links holds the ids of other memories, by relation.
	Links map[string][]string `json:"links"`

	Status string `json:"status"`
	// Outdated lists the paths and citations that have changed since.
	Outdated []string `json:"outdated"`

	supported string // the date of the latest memory that supports it
}

// frontMatter is a memory's header as it is written.
type frontMatter struct {
	Kind      string
	Created   string
	Confirmed string
	Workflow  string
	Forgotten bool

	Paths     []string
	Pins      map[string]string
	Citations []trace.Citation

	Supports    []string
	Contradicts []string
	Refines     []string
	Supersedes  []string
}

// Parse reads a memory's file.
func Parse(name string, data []byte) (*Memory, error) {
	file, body, err := datafile.FrontMatter(name, data)
	if err != nil {
		return nil, err
	}
	var header frontMatter
	if err := file.Decode("memory", &header); err != nil {
		return nil, err
	}
	m := &Memory{
		ID:        IDOf(name),
		File:      name,
		User:      isUsers(name),
		Kind:      strings.ToLower(header.Kind),
		Text:      strings.TrimSpace(body),
		Workflow:  header.Workflow,
		Created:   header.Created,
		Confirmed: header.Confirmed,
		Paths:     append([]string{}, header.Paths...),
		Pins:      header.Pins,
		Citations: append([]trace.Citation{}, header.Citations...),
		Links:     header.links(),
		Status:    Active,
		Outdated:  []string{},
	}
	if header.Forgotten {
		m.Status = Forgotten
	}
	if !slices.Contains(Kinds(), m.Kind) {
		return nil, file.Invalid([]string{"kind"}, "%s", text.Choices(m.Kind, Kinds()))
	}
	if m.Text == "" {
		return nil, file.Invalid(nil, "the memory has no text below its front matter")
	}
	return m, nil
}

func (h frontMatter) links() map[string][]string {
	links := map[string][]string{}
	add := func(relation string, ids []string) {
		if len(ids) > 0 {
			links[relation] = ids
		}
	}
	add(supports, h.Supports)
	add(Contradicts, h.Contradicts)
	add(refines, h.Refines)
	add(Supersedes, h.Supersedes)
	return links
}

// IDOf is a memory's id: its file's name without the ending.
func IDOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// Line is the memory in one line, with what casts doubt on it. Its text is cut to limit.
func (m *Memory) Line(limit int) string {
	line := m.Kind + " " + m.ID
	if m.User {
		line += " (the user's own)"
	}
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
	const (
		floor        = 0.25
		halfLifeDays = 180
	)
	latest := max(m.Created, m.Confirmed, m.supported)
	date := latest[:min(len(latest), len(time.DateOnly))] // a time of day may follow
	since, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return 1 // a memory without a date does not age
	}
	days := max(math.Floor(at.Sub(since).Hours()/24), 0)
	return floor + (1-floor)*math.Exp2(-days/halfLifeDays)
}

func (m *Memory) contradicts(other *Memory) bool {
	return slices.Contains(m.Links[Contradicts], other.ID)
}
