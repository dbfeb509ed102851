package memory

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Stats counts the memories. Kinds, User, Outdated and Promoted count active ones.
type Stats struct {
	Statuses map[string]int `json:"statuses"`
	Kinds    map[string]int `json:"kinds"`
	User     int            `json:"user"`
	Outdated int            `json:"outdated"`
	Promoted int            `json:"promoted"`
	// Recurring names the lessons that were learned more than once, and are no rule yet.
	Recurring []string `json:"recurring"`
}

// Count sums the memories up.
func Count(ctx context.Context, p *project.Project) (Stats, error) {
	all, err := List(ctx, p, Filter{All: true})
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Statuses: map[string]int{}, Kinds: map[string]int{}, Recurring: []string{}}
	for _, m := range all {
		stats.Statuses[m.Status]++
	}
	active := all.Active()
	for i, m := range active {
		stats.Kinds[m.Kind]++
		if m.User {
			stats.User++
		}
		if len(m.Outdated) > 0 {
			stats.Outdated++
		}
		if isPromoted(p, m) {
			stats.Promoted++
		}
		if isNewestOfItsLike := len(active[:i].like(m)) == 0; isNewestOfItsLike && active.callsForRule(p, m) {
			stats.Recurring = append(stats.Recurring, m.ID)
		}
	}
	return stats, nil
}

// like returns the other lessons that say much the same.
func (s Set) like(m *Memory) Set {
	const alike = 0.7
	return s.filter(func(other *Memory) bool {
		if other.ID == m.ID || other.Kind != lessonKind {
			return false
		}
		isSupport := slices.Contains(m.Links[supports], other.ID) || slices.Contains(other.Links[supports], m.ID)
		return isSupport || text.Likeness(m.Text, other.Text) >= alike
	})
}

func (s Set) callsForRule(p *project.Project, m *Memory) bool {
	if m.Kind != lessonKind {
		return false
	}
	repeats := s.like(m)
	return len(repeats) > 0 && !slices.ContainsFunc(append(repeats, m), func(lesson *Memory) bool { return isPromoted(p, lesson) })
}

func suggestRule(p *project.Project, m *Memory) {
	p.Notify("this lesson has come up before; to have zl enforce it: zl memory promote " + m.ID)
}

// PurgeOptions says which memories are deleted. With neither IDs nor Superseded, those are the project's forgotten ones.
type PurgeOptions struct {
	IDs        []string
	Superseded bool
	// User takes the user's own memories in place of the project's.
	User   bool
	DryRun bool
}

// Purge deletes memories' files, and returns those memories.
func Purge(ctx context.Context, p *project.Project, opts PurgeOptions) (Set, error) {
	var purged Set
	err := p.Locked(ctx, func() error {
		all, err := Memories(p)
		if err != nil {
			return err
		}
		purged, err = opts.choose(all)
		if err != nil || opts.DryRun {
			return err
		}
		for _, m := range purged {
			file := m.File
			if !m.User {
				file = p.Store.Path(file)
			}
			if err := os.Remove(file); err != nil {
				return fmt.Errorf("deleting the memory %s: %w", m.ID, err)
			}
		}
		// The search index holds the texts too.
		if err := os.RemoveAll(p.Store.Path(searchDir)); err != nil {
			return err
		}
		_, err = Memories(p)
		return err
	})
	return purged, err
}

func (o PurgeOptions) choose(all Set) (Set, error) {
	if len(o.IDs) == 0 {
		isUnused := func(m *Memory) bool { return m.Status == Forgotten || o.Superseded && m.Status == Superseded }
		return all.filter(func(m *Memory) bool { return m.User == o.User && isUnused(m) }), nil
	}
	var named Set
	for _, id := range o.IDs {
		m, err := FindMemory(all, id)
		if err != nil {
			return nil, err
		}
		named = append(named, m)
	}
	return all.filter(func(m *Memory) bool { return slices.Contains(named, m) }), nil
}
