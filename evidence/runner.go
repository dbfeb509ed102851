package evidence

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
	"github.com/zl/zl/planning"
)

// RunningIn is the variable that tells a check's processes which project is being checked.
const RunningIn = execute.RunningIn

// maxProblem bounds the length of what a record says about its report.
const maxProblem = 200

// Runner runs the checks of one project.
type Runner struct {
	Repo   *git.Repo
	Policy planning.Policy
	// Files is the working tree, against which the paths in reports are resolved.
	Files git.Tree
	Dir   string // for logs and caches
	Temp  string // for the replay folder
	Force bool   // ignore cached replays
	// Watch is told of each command, gets its output, and is told when it has ended.
	Watch func(label, command string) (output io.Writer, done func())
	// Now is the clock by which runs are named. If it is nil, the system's is used.
	Now func() time.Time
	// Environ, if set, takes the place of this process's environment.
	Environ []string

	env toolchain.Env
}

// Run executes a check in the working tree. The caller fills in Content and Leftovers.
func (r *Runner) Run(ctx context.Context, name string, check planning.Check) (Run, error) {
	run, _, err := r.record(ctx, name, r.command(ctx, cmp.Or(name, "command"), check))
	return run, err
}

func (r *Runner) command(ctx context.Context, label string, check planning.Check) execute.Command {
	return execute.Command{Label: label, Check: check, Line: check.Run, Dir: r.Repo.Dir, Env: r.environment(ctx)}
}

// record executes a check's command, and keeps its log.
func (r *Runner) record(ctx context.Context, name string, command execute.Command) (Run, execute.Result, error) {
	result, err := r.executor().Run(ctx, command)
	if err != nil {
		return Run{}, execute.Result{}, err
	}
	run := Run{
		ID:           result.ID,
		Check:        name,
		Command:      secret.Mask(command.Line),
		Terms:        Terms(r.Policy, name),
		ExitCode:     result.ExitCode,
		DurationMS:   result.DurationMS,
		OutputDigest: result.Digest,
		Problem:      problem(result),
	}
	if result.Report != nil {
		r.addTests(&run, result)
	}
	return run, result, r.logs().Save(result)
}

func (r *Runner) addTests(run *Run, result execute.Result) {
	run.Reported = true
	run.Passed = result.Report.Count(report.Passed)
	run.Failed = result.Report.Count(report.Failed)
	run.Skipped = result.Report.Count(report.Skipped)
	var unexpected []report.Test
	for _, test := range result.Failing() {
		if !r.excused(test) {
			unexpected = append(unexpected, test)
		} else if len(run.Known) < maxListed {
			run.Known = append(run.Known, secret.Mask(test.ID))
		}
	}
	run.Failures = listFailures(r.Files, unexpected)
	run.MoreFailures = len(unexpected) - len(run.Failures)
	if run.OK() && result.Unexplained != "" {
		run.Problem = "tests.known_failing does not explain how the run ended: " + text.Clip(text.Line(result.Unexplained), maxProblem)
	}
}

// excused reports whether a failure is known. That of a suite which did not load never is, since it hides its tests.
func (r *Runner) excused(test report.Test) bool {
	hidesTests := test.Unloaded && test.ID == test.Name
	return !hidesTests && r.knownToFail(test)
}

// problem says why a run did not pass, if failing tests are not the whole reason.
func problem(result execute.Result) string {
	if result.Stopped != "" {
		return result.Stopped + whileRunning(result)
	}
	flaw := ""
	exitExplained := result.ExitCode == 0
	if tests := result.Report; tests != nil {
		flaw = secret.Mask(text.Clip(text.Line(tests.Flaw()), maxProblem))
		exitExplained = exitExplained || tests.Count(report.Failed) > 0 || len(tests.Unbuilt) > 0
	}
	switch {
	case exitExplained:
		return flaw
	case flaw == "":
		return fmt.Sprintf("exit code %d", result.ExitCode)
	}
	return fmt.Sprintf("exit code %d; %s", result.ExitCode, flaw)
}

// whileRunning names the tests that had not ended when the time ran out.
func whileRunning(result execute.Result) string {
	var names []string
	for _, test := range result.Failing() {
		if test.Hung {
			names = append(names, test.ID)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ", in " + secret.Mask(text.Clip(text.Line(text.Some(names)), maxProblem))
}

// Excerpt is the part of a run's output that explains its failure.
type Excerpt struct {
	Test    string // empty for output that belongs to no test
	Message string
}

// Explain returns what a failed run said, and where its whole log is.
func (r *Runner) Explain(run Run) (excerpts []Excerpt, log string) {
	result, found := r.logs().Load(run.ID)
	if !found {
		return nil, ""
	}
	if result.Report != nil {
		for _, message := range result.Report.Unbuilt {
			excerpts = append(excerpts, Excerpt{Message: secret.Mask(message)})
		}
	}
	for _, test := range slices.DeleteFunc(result.Failing(), r.excused) {
		excerpts = append(excerpts, Excerpt{Test: test.ID, Message: secret.Mask(test.Message)})
	}
	if len(excerpts) == 0 {
		excerpts = []Excerpt{{Message: result.Tail}}
	}
	return excerpts, r.logs().Path(run.ID)
}

func (r *Runner) project() toolchain.Project {
	return toolchain.Project{Dir: r.Repo.Dir, Files: r.Files}
}

func (r *Runner) logs() execute.Logs { return execute.Logs{Dir: filepath.Join(r.Dir, "logs")} }

func (r *Runner) executor() execute.Executor {
	now := r.Now
	if now == nil {
		now = time.Now
	}
	return execute.Executor{Project: r.project(), Logs: r.logs(), CacheDir: r.Temp, Watch: r.Watch, Now: now}
}

// environment is what a check in the working tree gets.
func (r *Runner) environment(ctx context.Context) toolchain.Env {
	if r.env == nil {
		inherited := r.Environ
		if inherited == nil {
			inherited = git.Environ()
		}
		r.env = toolchain.CleanEnv(ctx, r.project(), inherited)
	}
	return r.env
}
