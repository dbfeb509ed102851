package shortcuts

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// newHitsInSource applies the rules to the changed source, and returns by rule what the old versions did not have.
func (s *search) newHitsInSource(active []rule) map[string][]hit {
	changed := s.changedSource()
	hits := map[string][]hit{}
	for _, c := range changed {
		after, err := s.after(c)
		if err != nil {
			s.unread = append(s.unread, c.Path)
			continue
		}
		old := func() string {
			before, _ := s.before(c) // without the old version, the mark is all there is to go by
			return before
		}
		if after == "" || syntax.IsGenerated(after, old) {
			continue
		}
		parsed := parse(c.Path, after, s.roleOf(c.Path))
		for _, r := range active {
			if r.inSource != nil {
				hits[r.name] = append(hits[r.name], r.inSource(parsed)...)
			}
		}
	}

	// Most changes have no hit, and then their old side is not read.
	suspected := slices.DeleteFunc(slices.Clone(active), func(r rule) bool { return len(hits[r.name]) == 0 })
	if len(suspected) == 0 {
		return hits
	}
	known := s.oldHits(changed, suspected, hits)
	for _, r := range suspected {
		readable := slices.DeleteFunc(hits[r.name], func(h hit) bool { return slices.Contains(s.unread, h.path) })
		hits[r.name] = s.subtract(readable, known[r.name])
	}
	return hits
}

// changedSource leaves out the files that no rule reads, and those that were only renamed.
func (s *search) changedSource() []git.Change {
	deleted, added := map[git.Blob]bool{}, map[git.Blob]bool{}
	for _, c := range s.Changed {
		if c.New == "" {
			deleted[c.Old] = true
		}
		if c.Old == "" {
			added[c.New] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Changed), func(c git.Change) bool {
		isRenamed := c.Old == "" && deleted[c.New] || c.New == "" && added[c.Old]
		return isRenamed || !syntax.Knows(c.Path) || s.roleOf(c.Path) == syntax.ForeignCode
	})
}

func (s *search) oldHits(changed []git.Change, suspected []rule, hits map[string][]hit) map[string][]hit {
	hasHit := map[string]bool{}
	for _, ofRule := range hits {
		for _, h := range ofRule {
			hasHit[h.path] = true
		}
	}
	known := map[string][]hit{}
	for _, c := range changed {
		before, err := s.before(c)
		if err != nil && hasHit[c.Path] {
			s.unread = append(s.unread, c.Path)
		}
		if before == "" {
			continue
		}
		parsed := parse(c.Path, before, s.roleOf(c.Path))
		for _, r := range suspected {
			find := r.inSource
			if r.known != nil {
				find = r.known
			}
			for _, h := range find(parsed) {
				h.confirm = nil // it would keep the whole syntax in memory
				known[r.name] = append(known[r.name], h)
			}
		}
	}
	return known
}

// identity is what two hits must share to be the same one. The zero value matches nothing.
type identity struct{ path, code, owner string }

// likenesses go from the surest match to the loosest: in place, moved to another file, renamed,
// edited, and both moved and edited.
var likenesses = []func(hit) identity{
	func(h hit) identity { return identity{path: h.path, code: h.code, owner: h.owner} },
	func(h hit) identity { return identity{code: h.code, owner: h.owner} },
	func(h hit) identity { return ifKnown(h.code, identity{path: h.path, code: h.code}) },
	func(h hit) identity { return ifKnown(h.owner, identity{path: h.path, owner: h.owner}) },
	func(h hit) identity { return identity{owner: h.owner} },
}

func ifKnown(part string, id identity) identity {
	if part == "" {
		return identity{}
	}
	return id
}

// subtract lets each old hit account for one present hit, and returns the rest by file and line.
func (s *search) subtract(present, old []hit) []hit {
	// Among hits that are alike, the new one is that on an added line.
	var kept, added []hit
	for _, h := range present {
		if s.isAdded(h) {
			added = append(added, h)
		} else {
			kept = append(kept, h)
		}
	}
	present = slices.Concat(kept, added)
	for _, identify := range likenesses {
		present, old = cancelOut(present, old, identify)
	}
	slices.SortStableFunc(present, func(a, b hit) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line)) })
	return present
}

// cancelOut drops the pairs of a present and an old item that have the same identity.
func cancelOut[T any](present, old []T, identify func(T) identity) (presentLeft, oldLeft []T) {
	available := map[identity]int{}
	for _, item := range old {
		available[identify(item)]++
	}
	delete(available, identity{})
	used := map[identity]int{}
	for _, item := range present {
		id := identify(item)
		if used[id] < available[id] {
			used[id]++
		} else {
			presentLeft = append(presentLeft, item)
		}
	}
	for _, item := range old {
		id := identify(item)
		if used[id] > 0 {
			used[id]--
		} else {
			oldLeft = append(oldLeft, item)
		}
	}
	return presentLeft, oldLeft
}

func (s *search) isAdded(h hit) bool {
	p := s.page(h.path)
	if p.added == nil {
		p.added = map[int]bool{}
		before, _ := s.before(s.changes[h.path]) // the hits of a file that could not be read are gone by now
		for _, edit := range text.Compare(before, p.content) {
			if edit.Op == '+' {
				p.added[edit.New] = true
			}
		}
	}
	return p.added[h.line]
}
