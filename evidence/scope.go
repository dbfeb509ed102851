package evidence

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/toolchain"
)

// maxNames bounds the length of a command that selects tests by name.
const maxNames = 100

// scope is the part of a check's tests that a replay runs. The zero scope is all of them.
type scope struct {
	targets []string
	names   []string
}

func (s scope) isWhole() bool { return s.targets == nil }

// wider returns the next larger scope.
func (s scope) wider() scope {
	if s.names != nil {
		return scope{targets: s.targets}
	}
	return scope{}
}

// scopeOfEdits finds the old tests that the edits to tests and harness can affect. It reports false if there is none.
func (p *Replays) scopeOfEdits(ctx context.Context, v *versions, present *observe.Result) (s scope, needed bool, err error) {
	if len(v.harness) > 0 {
		return scope{}, true, nil
	}
	edited, spread := p.editedFiles(v, present)
	if len(edited) == 0 || spread == testedit.ToAll {
		return scope{}, len(edited) > 0, nil
	}
	affected := edited
	if !all(edited, isGoTest) {
		affected, err = p.subject.AffectedTests(ctx, edited)
		if err != nil {
			return scope{}, false, err
		}
	}
	if affected == nil {
		return scope{targets: p.packagesHolding(edited)}, true, nil
	}
	own := toolchain.ScopeOf(p.runner.project(), p.runner.Policy.Checks[p.subject.Check].Run)
	if held := slices.DeleteFunc(slices.Clone(affected), func(name string) bool { return !own.Holds(name) }); len(held) > 0 {
		affected = held
	}
	s.targets = p.targetsOf(v, affected)
	if spread > testedit.ToReached || !all(affected, func(name string) bool { return slices.Contains(edited, name) }) {
		return s, true, nil
	}
	names := v.reachedNames()
	if s.targets != nil && len(names) <= maxNames && p.variants.Selection.ByName != nil {
		s.names = names
	}
	return s, len(names) > 0, nil
}

func all(names []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
}

// packagesHolding finds the Go packages of files whose users are not known, since a package keeps its test data to itself.
func (p *Replays) packagesHolding(files []string) []string {
	targets := p.variants.Selection.Holding(files)
	if slices.ContainsFunc(targets, layout.Runnable) {
		return nil
	}
	return targets
}

// targetsOf returns the targets that hold test files, on either side of a move.
func (p *Replays) targetsOf(v *versions, files []string) []string {
	back := v.renames.Reverse()
	var sides []string
	for _, name := range files {
		sides = append(sides, name, back.Path(name), v.renames.Path(name))
	}
	return p.variants.Selection.Holding(sides)
}

// editedFiles lists the files whose edit an old test can notice, and says how far the widest of them goes.
func (p *Replays) editedFiles(v *versions, present *observe.Result) (edited []string, widest testedit.Spread) {
	for _, file := range v.renamed {
		spread := v.edits.Spread(file.Path)
		switch {
		case sideOf(v.code, file.Path).Path != "":
			spread = inlineSpread(file, present)
		case p.changesMode(file.Path):
			spread = max(spread, testedit.ToUsers)
		case spread == testedit.ToUsers && v.servesOnlyNewTests(file):
			spread = testedit.ToNone
		}
		if spread != testedit.ToNone {
			edited = append(edited, file.Path)
			widest = max(widest, spread)
		}
	}
	return edited, widest
}

// inlineSpread leaves out the examples in a Python file that the check does not run as tests.
func inlineSpread(file testedit.File, present *observe.Result) testedit.Spread {
	hasExamples := strings.HasSuffix(file.Path, ".py") && strings.Contains(file.New, ">>>")
	if hasExamples && present.ListsTests() && !present.Lists(file.Path) {
		return testedit.ToNone
	}
	return testedit.ToAll
}

func (p *Replays) changesMode(name string) bool {
	return slices.ContainsFunc(p.subject.tests, func(c git.Change) bool {
		stays := c.Path == name && c.Old != "" && c.New != ""
		return stays && (c.Old.Executable() != c.New.Executable() || c.Old.Link() || c.New.Link())
	})
}

// servesOnlyNewTests recognises an added helper or data file that a changed test file is the first to name.
func (v *versions) servesOnlyNewTests(added testedit.File) bool {
	stem, _, _ := strings.Cut(path.Base(added.Path), ".")
	if added.Old != "" || stem == "" || isGoTest(added.Path) || strings.Contains(added.Path, "__mocks__") {
		return false
	}
	return slices.ContainsFunc(v.renamed, func(user testedit.File) bool {
		return user.Path != added.Path && strings.Contains(user.New, stem) && !strings.Contains(user.Old, stem)
	})
}

// reachedNames lists the names that the tests which an edit reaches have in any of the variants.
func (v *versions) reachedNames() []string {
	back := v.renames.Reverse()
	var names []string
	for _, test := range v.edits.Reached() {
		names = append(names, test.Name, back.ID(test.Name))
		if successor, found := v.edits.Successor(test.Test()); found {
			names = append(names, successor.Name, back.ID(successor.Name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
