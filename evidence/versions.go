package evidence

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/inline"
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/rename"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
)

// versions holds both sides of a change as texts, with the renames that lead from one to the other.
type versions struct {
	repo    *git.Repo
	renames rename.Set
	// code and tests hold the changed files as they were and are.
	code  []rename.File
	tests []rename.File
	// renamed holds the test files, and the source files with edited tests inside, with the renames applied to the old side.
	renamed []testedit.File
	// harness holds the harness files whose old side differs in more than dependencies and renames.
	harness []testedit.File
	// oldTests puts the old tests and harness on the new code.
	oldTests []replayfolder.Swap
	// lost lists the test files whose old version cannot be had.
	lost  []TestChange
	edits *testedit.Change
}

// readVersions needs the present result to tell a test file that moved from one that was put where it does not run.
func (p *Replays) readVersions(ctx context.Context, present *observe.Result) (*versions, error) {
	v := &versions{repo: p.runner.Repo}
	for _, change := range p.subject.code {
		if layout.Language(change.Path) != "" || isSettings(change.Path) {
			v.code = append(v.code, p.readSides(ctx, change))
		}
	}
	swaps, err := p.restoreTests(ctx, v)
	if err != nil {
		return nil, err
	}
	if len(v.tests)+len(p.subject.harness) > 0 || slices.ContainsFunc(v.code, changesInlineTests) {
		v.findRenames(present)
	}
	v.addTests(swaps)
	v.addInlineTests()
	if err := p.addHarness(ctx, v); err != nil {
		return nil, err
	}
	v.edits = testedit.NewChange(slices.Concat(v.renamed, p.goNeighbours(v)), v.harness)
	return v, nil
}

// isSettings recognises the files from which code may read a switch.
func isSettings(name string) bool {
	return slices.Contains([]string{".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".env"}, path.Ext(name)) && !deps.Decides(name)
}

// readSides lets the id of a content that is too large or out of reach stand for it.
func (p *Replays) readSides(ctx context.Context, change git.Change) rename.File {
	before, after, err := p.runner.Repo.Sides(ctx, change, observe.MaxText)
	if err != nil {
		return rename.File{Path: change.Path, Old: string(change.Old), New: string(change.New)}
	}
	return rename.File{Path: change.Path, Old: text.Decode(before), New: text.Decode(after)}
}

// restoreTests returns the swaps that bring back the old tests. A file that cannot be restored voids only itself.
func (p *Replays) restoreTests(ctx context.Context, v *versions) ([]replayfolder.Swap, error) {
	swaps, unrestored, err := variant.RestoreSome(ctx, p.runner.Repo, p.subject.tests)
	if err != nil {
		return nil, err
	}
	for _, change := range p.subject.tests {
		at := slices.IndexFunc(unrestored, func(file variant.Unrestored) bool { return file.Path == change.Path })
		if at >= 0 {
			v.lost = append(v.lost, lostFile(change, string(unrestored[at].Reason)))
		} else {
			v.tests = append(v.tests, p.readSides(ctx, change))
		}
	}
	return swaps, nil
}

func lostFile(change git.Change, reason string) TestChange {
	return TestChange{
		Failure: Failure{ID: change.Path, File: change.Path},
		Kind:    Unjudged,
		Detail:  reason,
		Edit:    shortDigest(string(change.Old), string(change.New)),
		Causes:  []string{change.Path},
	}
}

func shortDigest(parts ...string) string { return text.Digest(parts...)[:16] }

func changesInlineTests(file rename.File) bool { return inline.Changed(file.Path, file.Old, file.New) }

// findRenames takes no move of test data, which tests name in their own way, and none that keeps a file's tests from running.
func (v *versions) findRenames(present *observe.Result) {
	tests := slices.DeleteFunc(slices.Clone(v.tests), func(file rename.File) bool {
		if lexer.LanguageOf(file.Path) == lexer.Unknown || strings.Contains("/"+file.Path, "/testdata/") {
			return true
		}
		if file.Old != "" {
			return false
		}
		declared := testedit.Declarations(file.Path, file.New)
		runs := func(test testedit.Declared) bool { return slices.ContainsFunc(present.Of(test), executed) }
		return len(declared) > 0 && !slices.ContainsFunc(declared, runs)
	})
	v.renames = rename.Find(v.code, tests)
}

func (v *versions) addTests(swaps []replayfolder.Swap) {
	now := map[string]string{}
	isDestination := map[string]bool{}
	for _, file := range v.tests {
		now[file.Path] = file.New
		if moved := v.renames.Path(file.Path); moved != file.Path {
			isDestination[moved] = true
		}
	}
	v.oldTests = slices.DeleteFunc(swaps, func(swap replayfolder.Swap) bool { return isDestination[swap.Path] })
	for _, file := range v.tests {
		if isDestination[file.Path] {
			continue
		}
		moved := v.renames.Path(file.Path)
		old := v.renames.Text(file.Path, file.Old)
		v.renamed = append(v.renamed, testedit.File{Path: moved, Old: old, New: now[moved]})
		at := slices.IndexFunc(v.oldTests, func(swap replayfolder.Swap) bool { return swap.Path == file.Path })
		if at < 0 {
			continue
		}
		v.oldTests[at].Path = moved
		if old != file.Old {
			v.oldTests[at] = v.overlay(v.oldTests[at].File, old)
		}
	}
}

func (v *versions) overlay(file git.File, content string) replayfolder.Swap {
	return variant.Overlay(v.repo, file, []byte(content))
}

// addInlineTests gives the new code of each source file the tests that were inside it.
func (v *versions) addInlineTests() {
	for _, file := range v.code {
		moved := v.renames.Path(file.Path)
		if !inline.MayHold(file.Path) || file.Old == "" {
			continue
		}
		present := sideOf(v.code, moved).New
		old := v.renames.Inline(file.Path, file.Old)
		if present == "" || !inline.Edited(moved, old, present) {
			continue
		}
		oldOnNew := inline.Transplant(moved, old, present)
		v.renamed = append(v.renamed, testedit.File{Path: moved, Old: oldOnNew, New: present})
		v.oldTests = append(v.oldTests, v.overlay(git.File{Path: moved}, oldOnNew))
	}
}

func sideOf(files []rename.File, name string) rename.File {
	at := slices.IndexFunc(files, func(file rename.File) bool { return file.Path == name })
	if at < 0 {
		return rename.File{}
	}
	return files[at]
}

func (p *Replays) addHarness(ctx context.Context, v *versions) error {
	swaps, err := variant.RestoreHarness(ctx, p.runner.Repo, p.subject.harness)
	if err != nil {
		return err
	}
	own := toolchain.ScopeOf(p.runner.project(), p.runner.Policy.Checks[p.subject.Check].Run)
	for _, swap := range swaps {
		content, err := variant.Content(ctx, swap)
		if err != nil {
			return err
		}
		old := text.Decode(content)
		file := testedit.File{Path: swap.Path, Old: v.renames.Text(swap.Path, old), New: p.places.Text(swap.Path)}
		if file.Old != old {
			swap = v.overlay(swap.File, file.Old)
		}
		v.oldTests = append(v.oldTests, swap)
		isHeeded := own.Heeds(toolchain.SettingsFile{Name: path.Base(file.Path), Old: file.Old, New: file.New})
		if isHeeded && (file.Old == "" || file.New == "" || !testedit.OnlyAdds(file)) {
			v.harness = append(v.harness, file)
		}
	}
	return nil
}

// goNeighbours returns the unchanged test files beside an edited Go test file, since they share its helpers.
func (p *Replays) goNeighbours(v *versions) []testedit.File {
	folders := map[string]bool{}
	changed := map[string]bool{}
	for _, file := range v.renamed {
		changed[file.Path] = true
		if isGoTest(file.Path) && !testedit.OnlyAdds(file) {
			folders[path.Dir(file.Path)] = true
		}
	}
	if len(folders) == 0 {
		return nil
	}
	var neighbours []testedit.File
	for _, file := range p.runner.Files {
		if isGoTest(file.Path) && folders[path.Dir(file.Path)] && !changed[file.Path] {
			source := p.places.Text(file.Path)
			neighbours = append(neighbours, testedit.File{Path: file.Path, Old: source, New: source})
		}
	}
	return neighbours
}

func isGoTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// onOldCode returns the swaps that put the present tests on the old code, with the renames undone.
func (p *Replays) onOldCode(ctx context.Context, v *versions) ([]replayfolder.Swap, error) {
	swaps, err := variant.Restore(ctx, p.runner.Repo, p.subject.code)
	if err != nil {
		return nil, err
	}
	back := v.renames.Reverse()
	for _, swap := range swaps {
		old := sideOf(v.code, swap.Path).Old
		present := sideOf(v.code, v.renames.Path(swap.Path))
		if old == "" || present.New == "" || !inline.MayHold(swap.Path) {
			continue
		}
		if tests := back.Inline(present.Path, present.New); inline.Changed(swap.Path, old, tests) {
			swaps = append(swaps, v.overlay(swap.File, inline.Transplant(swap.Path, tests, old)))
		}
	}
	if back.Empty() {
		return swaps, nil
	}
	for _, change := range slices.Concat(p.subject.tests, p.subject.harness) {
		present := p.places.Text(change.Path)
		moved := back.Path(change.Path)
		undone := back.Text(change.Path, present)
		if present == "" || moved == change.Path && undone == present {
			continue
		}
		swaps = append(swaps, v.overlay(git.File{Path: moved, Blob: change.New}, undone))
		if moved != change.Path {
			swaps = append(swaps, replayfolder.Swap{File: git.File{Path: change.Path}})
		}
	}
	return swaps, nil
}
