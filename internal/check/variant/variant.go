// Package variant runs a check on variants of the working tree, in which some files have their old version.
// It owns the cache of these runs, and makes a replay folder only when the cache has no answer.
package variant

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

const keptResults = 200

// Inconclusive says why a replay cannot go on. It is a result, and not a fault.
type Inconclusive string

func (i Inconclusive) Error() string { return string(i) }

// Variant is the working tree with some files swapped.
type Variant struct {
	Label string
	Swaps []replayfolder.Swap
	// Targets lists the packages or files to test. Nil means all.
	Targets []string
	// Names narrows the run to the tests in Targets with these names, where the runner can. Others may run too.
	Names []string
	// Limit shortens the check's time limit for the tests, and not for the build before them. Zero leaves it as it is.
	Limit time.Duration
	// StopsAtFailure ends the run at the first failing test, where the runner can.
	StopsAtFailure bool
	// Command runs in place of the check's command, and is judged by its exit code alone.
	Command string
	// ExactDependencies makes a dependency that was only added count among the result's NewDependencies too.
	ExactDependencies bool
}

// TimedOut says that the tests did not end in time. It wraps an Inconclusive, and comes with what the run had reported.
type TimedOut struct{ Limit time.Duration }

func (t TimedOut) Error() string { return "the replay timed out after " + t.Limit.String() }

func (t TimedOut) Unwrap() error { return Inconclusive(t.Error()) }

// Runner runs the variants of one check. They share a replay folder, which Close releases.
type Runner struct {
	Repo     *git.Repo
	Policy   planning.Policy
	Executor execute.Executor
	// Check is the check's name, and Terms is a digest of the settings that judge it.
	Check     string
	Terms     string
	Selection toolchain.Selection
	// Change is the change less its tests. It tells which variants have old code, and whether dependencies changed.
	Change []git.Change
	// Env returns the environment of a run in the working tree.
	Env func(context.Context) toolchain.Env
	// ResultsDir holds the cache. Force ignores what is in it.
	ResultsDir string
	Force      bool

	folder *replayfolder.Folder
	replay toolchain.Replay
	// above is the fingerprint of what lies above the project, once it is known.
	above string
}

// Close releases the replay folder.
func (r *Runner) Close() {
	if r.folder != nil {
		r.folder.Close()
	}
}

// Run returns the result of a variant, from the cache if it is there. It is empty if the variant has no tests to run.
func (r *Runner) Run(ctx context.Context, variant Variant) (execute.Result, error) {
	return r.run(ctx, variant, !r.Force)
}

// Rerun is Run without the cache.
func (r *Runner) Rerun(ctx context.Context, variant Variant) (execute.Result, error) {
	return r.run(ctx, variant, false)
}

func (r *Runner) settings() planning.Check { return r.Policy.Checks[r.Check] }

func (r *Runner) run(ctx context.Context, variant Variant, useCache bool) (execute.Result, error) {
	swapped := make([]git.File, len(variant.Swaps))
	for i, swap := range variant.Swaps {
		swapped[i] = swap.File
	}
	tree := r.Executor.Project.Files.With(swapped)
	command := r.command(tree, variant)
	untested := lacksTestFiles(variant, tree)
	if command == "" || untested && r.onlyRemovesTests(variant) {
		return execute.Result{}, nil
	}
	if err := r.scanAbove(ctx); err != nil {
		return execute.Result{}, err
	}
	asked := command + "\x00" + variant.Command
	if variant.StopsAtFailure {
		asked += "\x00until a failure"
	}
	cacheFile := r.cacheFile(asked, tree, swapped)
	if useCache {
		if cached, found := execute.Load(cacheFile); found {
			cached.NewDependencies = r.newDependencies(ctx, variant)
			return cached, nil
		}
	}
	if err := r.prepare(ctx, variant, command); err != nil {
		return execute.Result{}, err
	}
	check := r.termsFor(variant)
	result, err := r.execute(ctx, execute.Command{
		Label:          variant.Label,
		Check:          check,
		Line:           command,
		Dir:            r.folder.Dir,
		StopsAtFailure: variant.StopsAtFailure,
	})
	if err != nil {
		return execute.Result{}, err
	}
	result.NewDependencies = r.newDependencies(ctx, variant)
	if result.Stopped != "" {
		if ctx.Err() == nil && result.DurationMS >= check.Limit().Milliseconds() {
			return result, TimedOut{Limit: check.Limit()}
		}
		return execute.Result{}, Inconclusive("the replay " + result.Stopped)
	}
	if untested && foundNoTests(result) {
		result = execute.Result{}
	}
	execute.Prune(r.ResultsDir, keptResults)
	return result, result.Save(cacheFile)
}

func (r *Runner) scanAbove(ctx context.Context) error {
	if r.above != "" {
		return nil
	}
	files, err := r.Repo.ScanAbove(ctx, func(name string) bool { return layout.Language(name) != "" })
	if err != nil {
		return err
	}
	r.above = r.Repo.Fingerprint(files)
	return nil
}

// termsFor returns the check's settings as they hold for one variant.
func (r *Runner) termsFor(variant Variant) planning.Check {
	check := r.settings()
	if variant.Command != "" {
		check = planning.Check{Timeout: check.Timeout}
	}
	if variant.Limit > 0 && (check.Limit() == 0 || variant.Limit < check.Limit()) {
		check.Timeout = variant.Limit.String()
	}
	return check
}

// command returns what runs the targets' tests in tree, or "" if it has none of them.
func (r *Runner) command(tree git.Tree, variant Variant) string {
	if variant.Command != "" {
		return variant.Command
	}
	if variant.Targets == nil {
		// The selection was made from the present harness, so only the check's own command can follow an old one.
		if r.Selection.All == "" || r.swapsHarness(variant) && !r.Selection.AllFollowsHarness {
			return r.settings().Run
		}
		return r.Selection.All
	}
	targets := slices.DeleteFunc(slices.Clone(variant.Targets), func(target string) bool { return !holdsTests(tree, target) })
	if len(targets) == 0 {
		return ""
	}
	return r.Selection.Command(targets, variant.Names...)
}

func (r *Runner) swapsHarness(variant Variant) bool {
	scripts := toolchain.Scripts(r.Repo.Dir, r.settings().Run)
	return slices.ContainsFunc(variant.Swaps, func(swap replayfolder.Swap) bool {
		return swap.SettingsOnly || layout.Harness(r.Policy, swap.Path) || slices.Contains(scripts, swap.Path)
	})
}

// holdsTests reports whether target is a test file, or a folder with one directly in it.
func holdsTests(tree git.Tree, target string) bool {
	if tree.Get(target) != "" {
		return layout.Runnable(target)
	}
	return slices.ContainsFunc(tree, func(file git.File) bool {
		mayBeInside := target == "." || strings.HasPrefix(file.Path, target)
		return mayBeInside && path.Dir(file.Path) == target && layout.Runnable(file.Path)
	})
}

// cacheFile is named by a digest of everything that the result depends on.
func (r *Runner) cacheFile(command string, tree git.Tree, swapped []git.File) string {
	check := r.settings()
	isSwapped := map[string]bool{}
	for _, file := range swapped {
		isSwapped[file.Path] = true
	}
	inputs := tree.Filter(func(file git.File) bool {
		return glob.Match(check.Paths, file.Path) ||
			layout.Test(r.Policy, file.Path) ||
			layout.Harness(r.Policy, file.Path) ||
			isSwapped[file.Path]
	})
	key := text.Digest(command, check.Setup, r.Terms, r.above, r.Repo.Fingerprint(inputs))
	return filepath.Join(r.ResultsDir, key+".json")
}
