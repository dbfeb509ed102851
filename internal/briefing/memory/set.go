package memory

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// Set is a project's memories, the newest first.
type Set []*Memory

// NewSet sorts memories and lets their links take effect. The links of a forgotten one have none.
func NewSet(memories []*Memory) Set {
	s := append(Set{}, memories...)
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
	for _, m := range s {
		if m.ID == id {
			return m
		}
	}
	return nil
}

// FindMemory takes an id, its file, or the start or the last part of an id if that fits only one memory.
func FindMemory(set Set, id string) (*Memory, error) {
	id = strings.TrimSuffix(path.Base(filepath.ToSlash(id)), ".md")
	if m := set.Get(id); m != nil {
		return m, nil
	}
	fitting := set.filter(func(m *Memory) bool { return strings.HasPrefix(m.ID, id) || strings.HasSuffix(m.ID, "-"+id) })
	if len(fitting) != 1 {
		return nil, fault.Failed("memory_missing", "%q names %d memories, not one", id, len(fitting)).Then("zl memory list --all")
	}
	return fitting[0], nil
}

// Active returns those that are neither superseded nor forgotten.
func (s Set) Active() Set {
	return s.filter(func(m *Memory) bool { return m.Status == Active })
}

// filter never returns nil, so that JSON gets a list.
func (s Set) filter(keep func(*Memory) bool) Set {
	kept := Set{}
	for _, m := range s {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// linked returns the members of the set that m has a relation to.
func (s Set) linked(m *Memory, relation string) Set {
	var others Set
	for _, id := range m.Links[relation] {
		if other := s.Get(id); other != nil && other != m {
			others = append(others, other)
		}
	}
	return others
}

// Replaces reports whether m supersedes other, directly or through others.
func (s Set) Replaces(m, other *Memory) bool {
	reached := Set{m}
	for i := 0; i < len(reached); i++ {
		for _, next := range s.linked(reached[i], Supersedes) {
			if next == other {
				return true
			}
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return false
}

// Contradictions describes each pair of active memories that contradict each other, once.
func (s Set) Contradictions() []string {
	var open []string
	active := s.Active()
	for _, m := range active {
		for _, other := range active.linked(m, Contradicts) {
			listedUnderOther := other.contradicts(m) && other.ID < m.ID
			if !listedUnderOther {
				open = append(open, m.Line(100)+" contradicts "+other.Line(100))
			}
		}
	}
	return open
}

// Index is the content of IndexFile: the memories that are not forgotten, by kind.
func (s Set) Index() []byte {
	b := bytes.NewBufferString("# Memory\n\nzl writes this index. Edit the memories themselves.\n")
	for _, kind := range Kinds() {
		listed := s.filter(func(m *Memory) bool { return m.Kind == kind && m.Status != Forgotten && !m.User })
		if len(listed) > 0 {
			fmt.Fprintf(b, "\n## %ss\n\n", strings.ToUpper(kind[:1])+kind[1:])
		}
		for _, m := range listed {
			summary := text.Markdown(text.Clip(m.Text, 120))
			if m.Status == Superseded {
				summary = "(superseded) " + summary
			}
			fmt.Fprintf(b, "- [%s](%s) %s\n", text.Markdown(m.ID), url.PathEscape(path.Base(m.File)), summary)
		}
	}
	return b.Bytes()
}
