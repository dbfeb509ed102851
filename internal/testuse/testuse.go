// Package testuse knows test code by its use: the helpers, fixtures and setup files that no name marks as tests,
// but that only tests import, read or load. It also says which tests such a file can affect.
//
// It reads text and starts no program, so every build of zl gives the same answer for the same files.
// It searches the project only for a changed file that may be test support.
package testuse

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
)

// Finder answers for one change.
type Finder struct {
	policy  planning.Policy
	change  []git.Change
	base    *tree
	working *tree
}

// NewFinder takes the files of the working tree, and the change that led to them.
func NewFinder(repo *git.Repo, policy planning.Policy, files git.Tree, change []git.Change) *Finder {
	contents := &contents{repo: repo, working: files, kept: map[git.Blob]string{}}
	return &Finder{
		policy:  policy,
		change:  change,
		base:    newTree(policy, files.With(git.Before(change)), contents),
		working: newTree(policy, files, contents),
	}
}

// Support lists the changed files that are test code by their use, and not by their name.
func (f *Finder) Support(ctx context.Context) ([]string, error) {
	var support []string
	for _, c := range f.change {
		if !f.mayBeSupport(c) {
			continue
		}
		found, err := f.isSupport(ctx, c)
		if err != nil {
			return nil, err
		}
		if found {
			support = append(support, c.Path)
		}
	}
	return support, nil
}

func (f *Finder) mayBeSupport(c git.Change) bool {
	for _, blob := range []git.Blob{c.Old, c.New} {
		if blob.Submodule() {
			return false
		}
	}
	return !layout.Test(f.policy, c.Path) && !layout.Harness(f.policy, c.Path) && !layout.NeverTest(f.policy, c.Path)
}

// isSupport lets the base decide wherever it can, so that a change cannot give a file another role.
func (f *Finder) isSupport(ctx context.Context, c git.Change) (bool, error) {
	role := unused
	var err error
	if atBase := f.standInAtBase(c); atBase != "" {
		role, err = f.base.roleOf(ctx, atBase)
		if err != nil {
			return false, err
		}
	}
	if role == unused && c.New != "" {
		role, err = f.working.roleOf(ctx, c.Path)
	}
	return role == support, err
}

// standInAtBase names the file whose role at the base holds for a changed one, or returns "".
// A file that is added to a Go package has the role of that package.
func (f *Finder) standInAtBase(c git.Change) string {
	if c.Old != "" {
		return c.Path
	}
	if familyOf(c.Path) != golang {
		return ""
	}
	for _, name := range f.base.goPackageOf(c.Path) {
		if !layout.Runnable(name) {
			return name
		}
	}
	return ""
}

// AffectedTests lists the test files, old or new, that a change to the given tests, helpers and fixtures can affect.
// It returns nil if any test might be affected.
func (f *Finder) AffectedTests(ctx context.Context, changed []string) ([]string, error) {
	var affected []string
	for _, name := range changed {
		found := false
		for _, t := range []*tree{f.base, f.working} {
			if !t.has(name) {
				continue
			}
			tests, known, err := t.testsReaching(ctx, name)
			if err != nil || !known {
				return nil, err
			}
			found = found || len(tests) > 0
			affected = append(affected, tests...)
		}
		if !found {
			return nil, nil // something that zl does not see may load it
		}
	}
	slices.Sort(affected)
	return slices.Compact(affected), nil
}

// Readers lists the source files, of tests or of the product, that are seen to read a data file. Source has none.
func (f *Finder) Readers(ctx context.Context, name string) ([]string, error) {
	if familyOf(name) != data {
		return nil, nil
	}
	reference := newDataReference(name)
	readers, err := f.working.find(ctx, search{
		among:  f.working.files,
		wanted: func(user string) bool { return familyOf(user) != data },
		matches: func(user, content string) bool {
			return reference.byName(user, content) || reference.byFolder(user, content)
		},
	})
	return append(readers, f.working.ownersOf(name)...), err
}

// LoadedByRunner lists those of the files that a runner's settings or a test command load for tests that do not name them.
func (f *Finder) LoadedByRunner(ctx context.Context, names []string) ([]string, error) {
	var loaded []string
	for _, name := range names {
		found, err := f.working.loadedAs(ctx, name)
		if err != nil {
			return nil, err
		}
		if found != noSign || inFolder(name, "__mocks__") {
			loaded = append(loaded, name)
		}
	}
	return loaded, nil
}
