package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
	"github.com/zl/zl/planning"
)

// noReport is the report format by which a check asks to be judged by its exit code alone.
const noReport = "none"

// Request is a command that is about to run.
type Request struct {
	Project Project
	// Check says whether the command runs tests, and which report it declares.
	Check   planning.Check
	Command string
	Env     Env
	// TempDir is an empty folder that is removed after the run. CacheDir outlasts it.
	TempDir  string
	CacheDir string
	Coverage CoverageRequest
	// StopsAtFailure asks the runner to start no test after one has failed. Not every runner can.
	StopsAtFailure bool
}

// Plan is a request as the toolchains have changed it.
type Plan struct {
	Request
	// Sources lists where the results will be. With none, only the exit code is known.
	Sources []Source

	// written is the command without what zl adds for its reports. A toolchain that drops a part of it says so here.
	written  string
	coverage []CoverageReader
	ending   ending
}

// Source is a place where one runner reports its tests.
type Source struct {
	Format report.Format
	// Glob names the report files below Dir. If it is empty, the report comes on standard output.
	Dir  string
	Glob string
	// Optional says that the runner may turn out not to run. Otherwise a missing report makes the run incomplete.
	// It applies to report files only.
	Optional bool
}

// Prepare lets each toolchain add to a command what makes it report its tests and ignore cached results.
func Prepare(request Request) (*Plan, error) {
	return prepareWith(All(), request)
}

func prepareWith(toolchains []Toolchain, request Request) (*Plan, error) {
	plan := &Plan{Request: request, written: request.Command}
	// zl itself may be running in a test.
	plan.Env = withoutVariables(plan.Env, InRunnerVariable)
	for _, toolchain := range toolchains {
		if err := plan.involve(toolchain); err != nil {
			return nil, fmt.Errorf("preparing the run for %s: %w", toolchain.Name(), err)
		}
	}
	if err := plan.addDeclaredSource(); err != nil {
		return nil, err
	}
	if len(plan.Coverage.Lines) > 0 && plan.Check.Coverage != "" {
		plan.coverage = append(plan.coverage, plan.declaredCoverage())
	}
	if err := plan.skipHiddenLinters(); err != nil {
		return nil, fmt.Errorf("leaving the linters out of the run: %w", err)
	}
	if len(plan.Sources) > 0 {
		plan.watchEnding(plan.written)
	}
	return plan, nil
}

func (p *Plan) involve(toolchain Toolchain) error {
	if preparer, ok := toolchain.(Preparer); ok {
		if err := preparer.Prepare(p); err != nil {
			return err
		}
	}
	coverer, ok := toolchain.(Coverer)
	// A check that names its own coverage report, or asks to be left as it is, gets no addition.
	if !ok || len(p.Coverage.Lines) == 0 || p.Check.Coverage != "" || p.Check.Report.Format == noReport {
		return nil
	}
	reader, err := coverer.Cover(p)
	if err != nil {
		return err
	}
	if reader != nil {
		p.coverage = append(p.coverage, reader)
	}
	return nil
}

// addDeclaredSource adds the report that the check names, unless a toolchain has promised to supply it.
func (p *Plan) addDeclaredSource() error {
	declared := p.Check.Report
	supplied := slices.ContainsFunc(p.Sources, func(source Source) bool { return !source.Optional })
	if declared.Format == "" || declared.Format == noReport || supplied {
		return nil
	}
	format, found := report.Named(declared.Format)
	if !found {
		return fmt.Errorf("there is no report format %q", declared.Format)
	}
	p.Sources = append(p.Sources, Source{Format: format, Dir: p.Project.Dir, Glob: declared.Path})
	return nil
}

// Wants reports whether a toolchain should arrange for a report in this format. It should if the check runs tests
// and declares no report, or declares this format without saying where.
func (p *Plan) Wants(format report.Format) bool {
	declared := p.Check.Report
	if declared.Format == "" {
		return p.Check.Tests
	}
	return declared.Format == format.Name && declared.Path == ""
}

// wantsHiddenRunners is false if the check declares a report, which a hidden runner's results would repeat.
func (p *Plan) wantsHiddenRunners() bool { return p.Check.Tests && p.Check.Report.Format == "" }

// Scratch returns the toolchain's own folder for this run's reports, preloads and shims.
func (p *Plan) Scratch(owner Toolchain) (string, error) {
	dir := filepath.Join(p.TempDir, owner.Name())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, nil
}

// Calls lists the command's calls if it is a plain && list, to which words can safely be added. Otherwise it is nil.
func (p *Plan) Calls() []shell.Call { return shell.Plain(p.Command) }

// Insert adds arguments after a word of the command. Words further left keep their places, so work from the right.
func (p *Plan) Insert(after shell.Word, args ...string) {
	p.Command = insertAfter(p.Command, after, args...)
}

// insertBefore adds shell text, which is not quoted, in front of a word.
func (p *Plan) insertBefore(word shell.Word, code string) {
	p.Command = p.Command[:word.Start] + code + " " + p.Command[word.Start:]
}

func insertAfter(command string, word shell.Word, args ...string) string {
	return command[:word.End] + " " + shell.Join(args) + command[word.End:]
}
