package drive

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain"
)

// furnish works out how the tests run in the worktree, so that they test its code and not the user's.
// A new worktree also gets a copy of the dependencies.
func (w *workplace) furnish(ctx context.Context, isNew bool) error {
	twin, err := w.readHome(ctx)
	if err != nil {
		return err
	}
	if !isNew {
		return nil
	}
	var rebuilt []string
	for _, build := range w.builds {
		rebuilt = append(rebuilt, build.Outputs...)
	}
	return twin.CopyIgnored(ctx, rebuilt)
}

func (w *workplace) readHome(ctx context.Context) (replayfolder.Twin, error) {
	w.arranging.Lock()
	defer w.arranging.Unlock()
	home := w.home
	twin, err := replayfolder.NewTwin(ctx, home.Repo, w.lane.Worktree)
	if err != nil {
		return twin, err
	}
	files, err := home.TreeAt(ctx, w.lane.Base)
	if err != nil {
		return twin, err
	}
	w.policy = home.PresentPolicy(files)
	w.env = twin.RedirectEnv(ownEnvironment())
	w.builds = nil
	for _, name := range w.policy.CheckNames() {
		w.prepareCheck(ctx, name, toolchain.Replay{
			Project: toolchain.Project{Dir: home.Root(), Files: files},
			Top:     home.Repo.Top,
			CopyTop: w.lane.Worktree,
			Prefix:  home.Repo.Prefix,
			Listed:  twin.Listed(),
			ForWork: true,
		})
	}
	return twin, nil
}

// prepareCheck adds the variables and the builds with which one check is replayed.
func (w *workplace) prepareCheck(ctx context.Context, name string, replay toolchain.Replay) {
	declared := w.policy.Checks[name]
	replay.Command = declared.Run
	replay.Env = w.env
	if declared.Setup != "" {
		replay.BuildSteps = []string{declared.Setup}
	}
	replay = toolchain.PrepareReplay(ctx, replay)
	w.env = replay.Env
	for _, step := range replay.BuildSteps {
		replay.Builds = append(replay.Builds, toolchain.Build{Command: "cd " + shell.Quote("./"+replay.Prefix) + " && " + step})
	}
	for _, build := range replay.Builds {
		if !slices.ContainsFunc(w.builds, func(other toolchain.Build) bool { return other.Command == build.Command }) {
			w.builds = append(w.builds, build)
		}
	}
}

// ownEnvironment is this process's, with this zl on PATH, and without the marks of an agent that may have started it.
func ownEnvironment() toolchain.Env {
	marks := slices.Concat(runtimes.AgentVariables(), runtimes.SessionVariables())
	env := toolchain.Env(slices.DeleteFunc(git.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(marks, name)
	}))
	self, err := os.Executable()
	if err != nil || slices.Contains(filepath.SplitList(env.Get("PATH")), filepath.Dir(self)) {
		return env
	}
	return env.Prepend("PATH", filepath.Dir(self))
}

// build makes the ignored output that the tests use. One that fails leaves none, so that no test passes on old output.
func (w *workplace) build(ctx context.Context) error {
	for _, build := range w.builds {
		if build.InCheck {
			continue
		}
		for _, output := range build.Outputs {
			if err := os.RemoveAll(filepath.Join(w.lane.Worktree, output)); err != nil {
				return err
			}
		}
		var printed tail
		job := process.Job{Dir: w.lane.Worktree, Command: build.Command, Env: w.env, Limit: w.book.Terms.RoundTime}
		job.Stdout = &printed
		job.Stderr = &printed
		exit, err := process.Run(ctx, job)
		if err != nil {
			return err
		}
		if exit.Code != 0 {
			w.warnings = append(w.warnings, "The build ("+build.Command+") failed:\n"+lastLines(secret.Mask(string(printed))))
		}
	}
	return ctx.Err()
}
