package check

import (
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/testuse"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// ties is what the code map, and the files' use of data, say of a change.
type ties struct {
	changed []string
	tests   []string
	// shared lists the changed or affected files on which any test may depend.
	shared []string
	// unmapped lists the changed source files whose dependents are not known.
	unmapped []string
}

func findTies(ctx context.Context, p *project.Project, j *judge.Judgement) (ties, error) {
	settings := j.Facts.Policy.Policy
	source, _ := j.View.Source()
	t := ties{changed: []string{}}
	if len(source) == 0 {
		return t, nil
	}
	finder := testuse.NewFinder(p.Repo, settings, j.View.Files, source)
	seeds := slices.Clone(source)
	for _, c := range source {
		t.changed = append(t.changed, c.Path)
		readers, err := finder.Readers(ctx, c.Path)
		if err != nil {
			return ties{}, err
		}
		for _, reader := range readers {
			blob := j.View.Files.Get(reader)
			seeds = append(seeds, git.Change{Path: reader, Old: blob, New: blob})
		}
		unseenUse := len(readers) == 0 && layout.Language(c.Path) == "" && layout.Test(settings, c.Path)
		if unseenUse || isSettings(settings, c.Path) {
			t.shared = append(t.shared, c.Path)
		}
	}

	// Graphify's map is not brought up to date by an edit.
	mapped := codemap.WithProvider(p, codemap.Builtin)
	affected, err := codemap.Impact(ctx, mapped, j.View.Worktree, nil, func() ([]git.Change, error) { return seeds, nil })
	if err != nil {
		return ties{}, err
	}
	t.tests = affected.Tests
	t.unmapped = affected.Unmapped
	reached := slices.Clone(affected.Changed)
	for _, r := range affected.Reached {
		reached = append(reached, r.File)
	}
	loaded, err := finder.LoadedByRunner(ctx, reached)
	t.shared = append(t.shared, loaded...)
	return t, err
}

// isSettings leaves out conftest.py, which the map ties to the tests below it.
func isSettings(settings planning.Policy, name string) bool {
	isHarness := layout.Harness(settings, name) && path.Base(name) != "conftest.py"
	return isHarness || graph.Settings(name) || deps.Declares(name)
}

// plan returns the command that runs those of a check's tests that are tied to the change, or "" if there are none.
func (t ties) plan(tree toolchain.Project, declared planning.Check) (run QuickRun, command string) {
	whole := func(reason string) (QuickRun, string) { return QuickRun{WholeBecause: reason}, declared.Run }
	scope := toolchain.ScopeOf(tree, declared.Run)
	concerns := func(name string) bool {
		return glob.Match(declared.Paths, name) && (layout.Language(name) == "" || scope.Speaks(name))
	}
	if at := slices.IndexFunc(t.shared, concerns); at >= 0 {
		return whole("any test may depend on " + t.shared[at])
	}
	for _, script := range toolchain.Scripts(tree.Dir, declared.Run) {
		if slices.Contains(t.changed, script) {
			return whole("any test may depend on " + script)
		}
	}
	// A test in a language that is not mapped is still tied to itself.
	if at := slices.IndexFunc(t.unmapped, func(name string) bool { return concerns(name) && !layout.Runnable(name) }); at >= 0 {
		return whole("the code map cannot follow " + t.unmapped[at])
	}

	tests := slices.DeleteFunc(slices.Clone(t.tests), func(name string) bool {
		return !scope.Holds(name) || !glob.Match(declared.Paths, name) || !layout.Runnable(name) && !toolchain.MayHoldTests(name)
	})
	if len(tests) == 0 {
		return QuickRun{}, ""
	}
	selection := toolchain.Select(tree, declared)
	targets := selection.Holding(tests)
	if targets == nil {
		return whole("zl cannot select among them; the check's select can say how")
	}
	return QuickRun{Tests: tests}, selection.Command(targets)
}
