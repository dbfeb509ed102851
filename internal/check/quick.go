package check

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/toolchain"
)

// QuickResult is what the tests that are tied to a change said. It is no evidence.
type QuickResult struct {
	// Changed lists the changed files, less the documents.
	Changed []string
	Runs    []QuickRun
}

// QuickRun is a run of some of a check's tests.
type QuickRun struct {
	Outcome
	// Tests lists the test files that were asked for. If the whole check ran instead, WholeBecause says why.
	Tests        []string
	WholeBecause string
}

// Quick runs the tests that the code map ties to the change. It records nothing, and replays nothing.
// Its result can come with an error, to show what had run by then.
func Quick(ctx context.Context, p *project.Project, options Options) (*QuickResult, error) {
	s, err := openUnrecorded(ctx, p, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	settings := s.latest.Facts.Policy.Policy
	if err := judge.KnownChecks(settings, options.Only); err != nil {
		return nil, err
	}
	ties, err := findTies(ctx, p, s.latest)
	if err != nil {
		return nil, err
	}

	result := &QuickResult{Changed: ties.changed}
	tree := toolchain.Project{Dir: p.Repo.Dir, Files: s.latest.View.Files}
	for _, name := range settings.CheckNames() {
		declared := settings.Checks[name]
		asked := len(options.Only) == 0 || slices.Contains(options.Only, name)
		due := slices.ContainsFunc(ties.changed, func(file string) bool { return glob.Match(declared.Paths, file) })
		if !declared.Tests || !asked || !due {
			continue
		}
		planned, command := ties.plan(tree, declared)
		if command == "" {
			continue
		}
		declared.Run = command
		run, err := s.runner.Run(ctx, name, declared)
		if err != nil {
			return result, err
		}
		planned.Outcome = outcomeOf(s.runner, run)
		result.Runs = append(result.Runs, planned)
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
	}
	return result, nil
}

// Failed names the checks whose tests did not pass.
func (r *QuickResult) Failed() []string {
	var names []string
	for _, run := range r.Runs {
		if !run.OK() {
			names = append(names, run.Check)
		}
	}
	return names
}

// QuickReport is a QuickResult as programs read it.
type QuickReport struct {
	// Recorded is always false. It tells this report from a verdict.
	Recorded bool              `json:"recorded"`
	Changed  []string          `json:"changed"`
	Runs     []QuickRunSummary `json:"ran"`
}

// QuickRunSummary is one run of a QuickReport.
type QuickRunSummary struct {
	judge.RunSummary
	Tests        []string `json:"tests,omitempty"`
	WholeBecause string   `json:"wholeBecause,omitempty"`
}

// Report returns the result for programs.
func (r *QuickResult) Report() QuickReport {
	report := QuickReport{Changed: r.Changed, Runs: []QuickRunSummary{}}
	for _, run := range r.Runs {
		summary := judge.RunSummary{
			Check:    run.Check,
			Command:  run.Command,
			OK:       run.OK(),
			ExitCode: run.ExitCode,
			Passed:   run.Passed,
			Failed:   run.Failed,
			Skipped:  run.Skipped,
		}
		report.Runs = append(report.Runs, QuickRunSummary{RunSummary: summary, Tests: run.Tests, WholeBecause: run.WholeBecause})
	}
	return report
}
