// Package variant runs a check on variants of the working tree, in which some files have their old version.
// It owns the cache of these runs, and makes a replay folder only when the cache has no answer.
package variant

import (
	"context"
	"os"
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
}

// TimedOut says that the tests did not end in time. It wraps an Inconclusive, and comes with what the run had reported.
type TimedOut struct{ Limit time.Duration }

func (t TimedOut) Error() string { return "the replay timed out after " + t.Limit.String() }

func (t TimedOut) Unwrap() error { return Inconclusive(t.Error()) }

// Runner runs the variants of one check. They share a replay folder, which Close removes.
type Runner struct {
	Repo     *git.Repo
	Policy   planning.Policy
	Executor execute.Executor
	// Check is the check's name, and Terms is a digest of the settings that judge it.
	Check     string
	Terms     string
	Selection toolchain.Selection
	// Env returns the environment of a run in the working tree.
	Env func(context.Context) toolchain.Env
	// ResultsDir holds the cache. Force ignores what is in it.
	ResultsDir string
	Force      bool

	folder *replayfolder.Folder
	replay toolchain.Replay
}

// Close removes the replay folder.
func (r *Runner) Close() {
	if r.folder != nil {
		r.folder.Close()
	}
}

// Run returns the result of a variant, from the cache if it is there. It is empty if the variant has none of its targets.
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
	if command == "" {
		return execute.Result{}, nil
	}
	cacheFile := r.cacheFile(command, tree, swapped)
	if useCache {
		if cached, found := execute.Load(cacheFile); found {
			return cached, nil
		}
	}
	if err := r.prepare(ctx, variant); err != nil {
		return execute.Result{}, err
	}
	check := r.settings()
	if variant.Limit > 0 && (check.Limit() == 0 || variant.Limit < check.Limit()) {
		check.Timeout = variant.Limit.String()
	}
	result, err := r.execute(ctx, variant.Label, check, command)
	if err != nil {
		return execute.Result{}, err
	}
	result.NewDependencies = r.newDependencies(swapped)
	if result.Stopped != "" {
		if ctx.Err() == nil && result.DurationMS >= check.Limit().Milliseconds() {
			return result, TimedOut{Limit: check.Limit()}
		}
		return execute.Result{}, Inconclusive("the replay " + result.Stopped)
	}
	execute.Prune(r.ResultsDir, keptResults)
	return result, result.Save(cacheFile)
}

// command returns what runs the targets' tests in tree, or "" if it has none of them.
func (r *Runner) command(tree git.Tree, variant Variant) string {
	if variant.Targets == nil {
		return r.settings().Run
	}
	holdsTests := map[string]bool{}
	for _, file := range tree {
		if layout.Runnable(file.Path) {
			holdsTests[file.Path] = true
			holdsTests[path.Dir(file.Path)] = true
		}
	}
	targets := slices.DeleteFunc(slices.Clone(variant.Targets), func(target string) bool { return !holdsTests[target] })
	if len(targets) == 0 {
		return ""
	}
	return r.Selection.Command(targets, variant.Names...)
}

// newDependencies names the swapped files that list dependencies, which stay installed as the working tree has them.
func (r *Runner) newDependencies(swapped []git.File) []string {
	var lists []string
	for _, file := range swapped {
		for _, list := range toolchain.Known().DependencyLists {
			if path.Base(file.Path) == list.File {
				lists = append(lists, file.Path)
			}
		}
	}
	return lists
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
	key := text.Digest(command, check.Setup, r.Terms, r.Repo.Fingerprint(inputs))
	return filepath.Join(r.ResultsDir, key+".json")
}

// prepare puts the variant into the replay folder, and builds it.
func (r *Runner) prepare(ctx context.Context, variant Variant) error {
	if r.folder == nil {
		if err := r.openFolder(ctx); err != nil {
			return err
		}
	}
	if err := r.folder.Update(ctx, variant.Swaps); err != nil {
		return err
	}
	for _, step := range r.replay.BuildSteps {
		result, err := r.execute(ctx, "setup", planning.Check{Timeout: r.settings().Timeout}, step)
		if err != nil {
			return err
		}
		if result.ExitCode != 0 {
			return Inconclusive("the setup command failed in the replay folder for " + variant.Label)
		}
	}
	return nil
}

func (r *Runner) execute(ctx context.Context, label string, check planning.Check, line string) (execute.Result, error) {
	return r.Executor.Run(ctx, execute.Command{
		Label: r.Check + ", " + label,
		Check: check,
		Line:  r.folder.Redirect(line),
		Dir:   r.folder.Dir,
		Env:   r.replay.Env,
	})
}

func (r *Runner) openFolder(ctx context.Context) error {
	folder, err := replayfolder.Open(ctx, r.Repo, r.Executor.CacheDir)
	if err != nil {
		return err
	}
	r.folder = folder
	check := r.settings()
	replay := toolchain.Replay{
		Project:  r.Executor.Project,
		Command:  check.Run,
		Top:      r.Repo.Top,
		CopyTop:  folder.Top,
		CacheDir: r.Executor.CacheDir,
		Env:      r.redirectEnv(r.Env(ctx)).With("GIT_CEILING_DIRECTORIES", filepath.Dir(folder.Top)),
	}
	if check.Setup != "" {
		replay.BuildSteps = []string{check.Setup}
	}
	r.replay = toolchain.PrepareReplay(ctx, replay)
	return nil
}

// redirectEnv points the variables that name the user's tree at the copy.
func (r *Runner) redirectEnv(env toolchain.Env) toolchain.Env {
	if strings.Contains(r.Executor.CacheDir, r.Repo.Top) {
		return env // the temporary folder itself is in the tree, so such a path need not mean the project
	}
	redirected := make(toolchain.Env, len(env))
	for i, entry := range env {
		redirected[i] = r.redirectVariable(entry)
	}
	return redirected
}

func (r *Runner) redirectVariable(entry string) string {
	name, value, _ := strings.Cut(entry, "=")
	if name == "HOME" {
		return entry
	}
	redirected := r.folder.Redirect(entry)
	// The copy lacks large ignored folders, so PATH keeps the original entries behind it.
	if name == "PATH" && redirected != entry {
		return redirected + string(os.PathListSeparator) + value
	}
	return redirected
}
