package variant

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// prepare puts the variant into the replay folder, and builds it.
func (r *Runner) prepare(ctx context.Context, variant Variant, command string) error {
	if r.folder == nil {
		if err := r.openFolder(ctx); err != nil {
			return err
		}
	}
	if err := r.folder.Update(ctx, variant.Swaps); err != nil {
		return err
	}
	for _, step := range r.replay.BuildSteps {
		failure := Inconclusive("the setup command failed in the replay folder for " + variant.Label)
		if err := r.build(ctx, "setup", r.folder.Dir, step, failure); err != nil {
			return err
		}
	}
	for _, build := range r.replay.Builds {
		if build.InCheck && command == r.settings().Run {
			continue
		}
		failure := Inconclusive("the build (" + build.Command + ") failed in the replay folder for " + variant.Label +
			"; checks.<name>.setup can take its place")
		if err := r.build(ctx, "build", r.folder.Top, build.Command, failure); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) build(ctx context.Context, label, dir, line string, failure Inconclusive) error {
	result, err := r.execute(ctx, execute.Command{Label: label, Check: planning.Check{Timeout: r.settings().Timeout}, Line: line, Dir: dir})
	if err != nil {
		return err
	}
	if result.ExitCode != 0 || result.Stopped != "" {
		return failure
	}
	return nil
}

func (r *Runner) execute(ctx context.Context, command execute.Command) (execute.Result, error) {
	command.Label = r.Check + ", " + command.Label
	command.Line = r.folder.Redirect(command.Line)
	command.Env = r.replay.Env
	return r.Executor.Run(ctx, command)
}

func (r *Runner) openFolder(ctx context.Context) error {
	folder, err := replayfolder.Open(ctx, r.Repo, r.Executor.Project.Files, r.Executor.CacheDir)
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
		Prefix:   r.Repo.Prefix,
		Listed:   folder.Listed,
		CacheDir: r.Executor.CacheDir,
		Env:      r.redirectEnv(r.Env(ctx)).With("GIT_CEILING_DIRECTORIES", filepath.Dir(folder.Top)),
	}
	if check.Setup != "" {
		replay.BuildSteps = []string{check.Setup}
	}
	r.replay = toolchain.PrepareReplay(ctx, replay)
	for _, build := range r.replay.Builds {
		folder.Rebuilt = append(folder.Rebuilt, build.Outputs...)
	}
	return nil
}

func (r *Runner) redirectEnv(env toolchain.Env) toolchain.Env {
	if strings.Contains(r.Executor.CacheDir, r.Repo.Top) {
		return env // the temporary folder itself is in the tree, so such a path need not mean the project
	}
	return r.folder.RedirectEnv(env)
}
