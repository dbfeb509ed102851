package evidence

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
)

const (
	// mostTrialTargets keeps a command within what a shell takes.
	mostTrialTargets = 500
	// brokenSource is valid in no language.
	brokenSource = ") broken on purpose by zl doctor (\n"
)

// Trial says whether replays of a check can work here. It is no evidence.
type Trial struct {
	// Selects says that a replay can run only some of the tests.
	Selects bool
	// Inconclusive says why the unchanged tree does not pass in the replay folder as it does in the working tree.
	Inconclusive string
	// Log is where the output of that run is, if there was one.
	Log string
	// Passed counts the tests that passed in it.
	Passed int
	// Broken counts the source files that were then broken in the replay folder. Noticed says that the tests failed for it.
	Broken  int
	Noticed bool
}

// Try runs the unchanged tree in the replay folder, and then the same tests with the code there broken.
// Tests that still pass take their code from elsewhere, so that no replay would tell the truth.
func (p *Replays) Try(ctx context.Context) (Trial, error) {
	trial := Trial{Selects: p.variants.Selection.Template != ""}
	tests, sources := p.trialFiles()
	targets := p.variants.Selection.Holding(tests)
	if len(targets) > mostTrialTargets {
		targets = nil
	}

	control, err := p.variants.Rerun(ctx, variant.Variant{Label: "control", Targets: targets})
	if reason, ok := errors.AsType[variant.Inconclusive](err); ok {
		trial.Inconclusive = string(reason)
		return trial, ctx.Err()
	}
	if err != nil {
		return Trial{}, err
	}
	trial.Log = p.runner.logs().Path(control.ID)
	trial.Passed = countPassed(control)
	trial.Inconclusive = p.flawOfControl(control)
	if trial.Inconclusive != "" || len(sources) == 0 {
		return trial, nil
	}

	trial.Broken = len(sources)
	broken, err := p.variants.Rerun(ctx, variant.Variant{Label: "with the code broken", Swaps: breaking(sources), Targets: targets})
	if _, ok := errors.AsType[variant.Inconclusive](err); ok { // the build noticed
		trial.Noticed = true
		return trial, ctx.Err()
	}
	trial.Noticed = broken.ExitCode != 0 && (control.ExitCode == 0 || countPassed(broken) < trial.Passed)
	return trial, err
}

func countPassed(result execute.Result) int {
	if result.Report == nil {
		return 0
	}
	return result.Report.Count(report.Passed)
}

// trialFiles lists the check's test files, and the source files that it is meant to test.
func (p *Replays) trialFiles() (tests, sources []string) {
	policy := p.runner.Policy
	check := policy.Checks[p.subject.Check]
	scope := toolchain.ScopeOf(p.runner.project(), check.Run)
	scripts := toolchain.Scripts(p.runner.Repo.Dir, check.Run)
	for _, file := range p.runner.Files {
		name := file.Path
		switch {
		case !glob.Match(check.Paths, name) || layout.Harness(policy, name) || slices.Contains(scripts, name):
		case layout.Test(policy, name):
			if layout.Runnable(name) && scope.Holds(name) {
				tests = append(tests, name)
			}
		case layout.Language(name) != "" && scope.Speaks(name) && !file.Blob.Link():
			sources = append(sources, name)
		}
	}
	return tests, sources
}

func (p *Replays) flawOfControl(control execute.Result) string {
	var extra []string
	for _, test := range control.Failing() {
		failsAnyway := slices.ContainsFunc(p.run.Failures, func(failure Failure) bool { return failure.ID == test.ID })
		if !failsAnyway && p.run.MoreFailures == 0 && !p.runner.knownToFail(test) {
			extra = append(extra, secret.Mask(test.ID))
		}
	}
	switch {
	case len(extra) > 0:
		return "only in the replay folder, these fail: " + text.Some(extra)
	case control.ExitCode != 0 && (p.run.ExitCode == 0 || !control.ListsTests()):
		return "the command fails in the replay folder"
	case p.run.Passed > 0 && countPassed(control) == 0:
		return "no test passes in the replay folder"
	}
	return ""
}

func breaking(sources []string) []replayfolder.Swap {
	write := func(_ context.Context, to io.Writer) error {
		_, err := io.WriteString(to, brokenSource)
		return err
	}
	blob := git.Blob(text.Digest(brokenSource))
	swaps := make([]replayfolder.Swap, len(sources))
	for i, name := range sources {
		swaps[i] = replayfolder.Swap{File: git.File{Path: name, Blob: blob}, Write: write}
	}
	return swaps
}
