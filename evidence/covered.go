package evidence

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

var errFailsWhenMeasured = errors.New("the check failed while its lines were measured, and passed without that; it may be flaky")

// RunMeasured is Run that also says which of some lines ran. To measure never fails a check:
// a failure that it may have caused is tried again without it.
func (r *Runner) RunMeasured(
	ctx context.Context, name string, check planning.Check, request toolchain.CoverageRequest,
) (Run, execute.Coverage, error) {
	command := r.command(ctx, name, check)
	command.Coverage = request
	run, result, err := r.record(ctx, name, command)
	if err != nil || run.OK() || !result.Coverage.Instrumented || result.Stopped != "" {
		return run, result.Coverage, err
	}
	failsAnyway, err := r.failsUnmeasured(ctx, name, check, result)
	if err != nil || failsAnyway {
		return run, result.Coverage, err
	}
	plain, err := r.Run(ctx, name, check)
	if plain.OK() {
		return plain, execute.Coverage{Err: errFailsWhenMeasured}, err
	}
	return plain, result.Coverage, err
}

// failsUnmeasured runs only the tests that failed. It reports false if they pass, or cannot be run alone.
func (r *Runner) failsUnmeasured(ctx context.Context, name string, check planning.Check, measured execute.Result) (bool, error) {
	var files, names []string
	for _, test := range measured.Failing() {
		if !r.excused(test) {
			files = append(files, resolve(r.Files, test.File))
			names = append(names, test.Name)
		}
	}
	selection := toolchain.Select(r.project(), check)
	targets := selection.Holding(files)
	if targets == nil {
		return false, nil
	}
	command := r.command(ctx, name+", failing tests again", check)
	command.Line = selection.Command(targets, names...)
	again, err := r.executor().Run(ctx, command)
	if err != nil {
		return false, err
	}
	for _, test := range again.Failing() {
		if !r.excused(test) {
			return true, nil
		}
	}
	return false, nil
}

// Variants returns what runs a check in the replay folder with some files swapped. The caller closes it.
func (r *Runner) Variants(subject Subject) *variant.Runner {
	return &variant.Runner{
		Repo:       r.Repo,
		Policy:     r.Policy,
		Executor:   r.executor(),
		Check:      subject.Check,
		Terms:      Terms(r.Policy, subject.Check),
		Selection:  toolchain.Select(r.project(), r.Policy.Checks[subject.Check]),
		Change:     slices.Concat(subject.code, subject.harness),
		Env:        r.environment,
		ResultsDir: filepath.Join(r.Dir, "replays"),
		Force:      r.Force,
	}
}
