// Package shortcuts finds the ways in which a change gets its checks to pass without doing the work.
//
// Each rule reads the tokens or the settings of the changed files, before and after, and what it finds on both sides
// is not new. Nothing here needs cgo or starts a program, so every build of zl finds the same in the same files.
package shortcuts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Change is what is searched.
type Change struct {
	Changed []git.Change
	// Files is the whole tree after the change. Only its tests and CI files are read, and only to settle a suspicion.
	Files  git.Tree
	Policy planning.Policy
	// TestSupport lists the changed files that are test code by their use.
	TestSupport []string
	// ReadOld and ReadNew return at most limit bytes of a file, or git.ErrTooLarge.
	ReadOld, ReadNew func(file git.File, limit int64) ([]byte, error)
}

// rule is one kind of shortcut. It has either inSource or inChange.
type rule struct {
	name   string
	remedy string
	// inSource finds the rule's places in one version of a source file.
	inSource func(*source) []hit
	// known lists what in an old version keeps a hit from being new. It defaults to inSource.
	known func(*source) []hit
	// inChange compares the two sides itself.
	inChange func(*search) []hit
}

func rules() []rule {
	return []rule{
		specialCaseRule(), testDetectionRule(), exitZeroRule(), alwaysEqualRule(), stubRule(), swallowedErrorRule(),
		noAssertionRule(), skippedTestRule(), mockedUnitRule(),
		suppressionRule(), loweredStrictnessRule(), loweredCoverageRule(), weakenedCIRule(),
	}
}

// Rules names the rules, as the settings and excuses do.
func Rules() []string {
	var names []string
	for _, r := range rules() {
		names = append(names, r.name)
	}
	return names
}

// hit is a place at which a rule applies.
type hit struct {
	path string
	// line is 0 for something that is gone.
	line int
	why  string
	// code and owner identify the hit in another version: what it says, and the function or test that it belongs to.
	code, owner string
	// confirm, if set, asks other files about a hit that is new. It returns why the hit stands, or "".
	confirm func(*search) string
}

// Find searches a change by the rules that its policy has not turned off.
func Find(change Change) proof.Shortcuts {
	s := newSearch(change)
	active := slices.DeleteFunc(rules(), func(r rule) bool { return change.Policy.Shortcuts[r.name] == "off" })
	hits := s.newHitsInSource(active)

	var found []proof.Shortcut
	for _, r := range active {
		if r.inChange != nil {
			hits[r.name] = r.inChange(s)
		}
		found = append(found, s.describe(r, hits[r.name])...)
	}
	slices.Sort(s.unread)
	return proof.Shortcuts{Found: found, Unread: slices.Compact(s.unread), OtherLanguages: s.otherLanguages()}
}

// otherLanguages lists the languages of the changed source that no rule can read.
func (s *search) otherLanguages() []string {
	var languages []string
	for _, c := range s.Changed {
		language := layout.Language(c.Path)
		if c.New != "" && language != "" && !syntax.Knows(c.Path) && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	slices.Sort(languages)
	return languages
}

func (s *search) describe(r rule, hits []hit) []proof.Shortcut {
	var found []proof.Shortcut
	repeats := map[string]int{}
	for _, h := range hits {
		if h.confirm != nil {
			h.why = h.confirm(s)
		}
		if h.why == "" {
			continue
		}
		page := s.page(h.path)
		// Without white space, so that neither a move nor a formatter voids a waiver.
		content := strings.Join(strings.Fields(page.line(h.line)), "")
		if h.line == 0 {
			content = h.code
		}
		key := fmt.Sprintf("%s:%s:%.12s", r.name, h.path, text.Digest(content))
		repeats[key]++
		if repeats[key] > 1 {
			key += fmt.Sprintf("#%d", repeats[key])
		}
		found = append(found, proof.Shortcut{
			Rule:   r.name,
			Path:   h.path,
			Line:   h.line,
			Why:    secret.Mask(h.why),
			Remedy: r.remedy,
			Key:    key,
			Excuse: secret.Excerpt(page.excuse(r.name, h.line)),
		})
	}
	return found
}
