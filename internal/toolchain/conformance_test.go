package toolchain

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain/report"
	"github.com/zl/zl/planning"
)

// sample is the YAML at the top of testdata/samples/NAME.txtar, above the files of a small project.
type sample struct {
	// Needs is a command that succeeds if the runner is installed.
	Needs string `yaml:"needs"`
	// Setup runs once in the project.
	Setup string `yaml:"setup"`
	// Command must be the one that is detected. Wrapped lists other commands that run the same tests.
	Command string   `yaml:"command"`
	Wrapped []string `yaml:"wrapped"`
	// Results is empty for a toolchain that gives only an exit code.
	Results map[string]report.Outcome `yaml:"results"`
	// Failure describes the one failing test. Place is the end of FILE:LINE.
	Failure struct{ Place, Message string } `yaml:"failure"`
	// TestFiles and Harness list all files that have these roles.
	TestFiles []string `yaml:"test_files"`
	Harness   []string `yaml:"harness"`
	// Selections are required of a Selector, and Coverage of a Coverer.
	Selections []struct{ Files, Names, Runs []string } `yaml:"selections"`
	Coverage   map[string]map[int]bool                 `yaml:"coverage"`
	// Unloadable names a source file without whose code the tests cannot be built or imported.
	Unloadable string `yaml:"unloadable"`

	project Project
}

func TestConformance(t *testing.T) {
	for _, toolchain := range All() {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "samples", toolchain.Name()+".txtar"))
		_, prepares := toolchain.(Preparer)
		if os.IsNotExist(err) && !prepares {
			continue
		}
		t.Run(toolchain.Name(), func(t *testing.T) {
			if err != nil {
				t.Fatalf("a toolchain that prepares runs needs a sample project: %v", err)
			}
			t.Parallel()
			s := writeSample(t, archive)
			s.checkRoles(t)
			s.checkDetection(t)
			if toolchain.Name() != "go" {
				slow(t)
			}
			if out, err := s.shell(t, s.Needs); err != nil {
				t.Skipf("needs %q to succeed: %v %s", s.Needs, err, out)
			}
			if out, err := s.shell(t, s.Setup); err != nil {
				t.Fatalf("setup: %v\n%s", err, out)
			}
			for _, command := range append([]string{s.Command}, s.Wrapped...) {
				s.checkResults(t, command)
			}
			if selector, ok := toolchain.(Selector); ok {
				s.checkSelections(t, selector)
			}
			if _, ok := toolchain.(Coverer); ok || len(s.Coverage) > 0 {
				s.checkCoverage(t)
			}
			s.checkUnloadable(t)
		})
	}
}

func writeSample(t *testing.T, archive *txtar.Archive) sample {
	var s sample
	decoder := yaml.NewDecoder(bytes.NewReader(archive.Comment))
	decoder.KnownFields(true)
	if err := decoder.Decode(&s); err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	s.project.Dir = dir
	for _, file := range archive.Files {
		s.project.Files = s.project.Files.With([]git.File{{Path: file.Name, Blob: "1"}})
	}
	return s
}

func (s sample) shell(t *testing.T, command string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", command)
	cmd.Dir = s.project.Dir
	return cmd.CombinedOutput()
}

func (s sample) checkRoles(t *testing.T) {
	for _, name := range s.project.Files.Paths() {
		if got := Runnable(name); got != slices.Contains(s.TestFiles, name) {
			t.Errorf("%s: is a test file = %v", name, got)
		}
		if got := Known().Harness.Match(name); got != slices.Contains(s.Harness, name) {
			t.Errorf("%s: is harness = %v", name, got)
		}
	}
}

func (s sample) checkDetection(t *testing.T) {
	root := Folder{Files: s.project.Files, ReadFile: func(name string) string {
		data, _ := os.ReadFile(filepath.Join(s.project.Dir, name))
		return string(data)
	}}
	var detected []string
	for _, detection := range Detections() {
		detected = append(detected, detection.Command(root))
	}
	if !slices.Contains(detected, s.Command) {
		t.Errorf("detected %q, want %q", detected, s.Command)
	}
}

func (s sample) checkResults(t *testing.T, command string) {
	run := runPlan(t, All(), testRequest(t, s.project, command))
	if run.exitCode == 0 {
		t.Errorf("%s: the failing test left the exit code at 0", command)
	}
	if got := run.outcomes(); fmt.Sprint(got) != fmt.Sprint(s.Results) {
		t.Fatalf("%s: results %v, want %v\n%s", command, got, s.Results, run.output)
	}
	if run.report == nil {
		if s.Failure.Message == "" || !strings.Contains(run.output, s.Failure.Message) {
			t.Errorf("%s: the output lacks %q:\n%s", command, s.Failure.Message, run.output)
		}
		return
	}
	if flaw := run.report.Flaw(); flaw != "" {
		t.Errorf("%s: %s", command, flaw)
	}
	for _, test := range run.report.Tests {
		place := fmt.Sprintf("%s:%d", test.File, test.Line)
		described := strings.HasSuffix(place, s.Failure.Place) && strings.Contains(test.Message, s.Failure.Message)
		if test.Outcome == report.Failed && (!described || test.Unloaded) {
			t.Errorf("%s: failure %+v, want %+v", command, test, s.Failure)
		}
	}
}

func (s sample) checkSelections(t *testing.T, selector Selector) {
	selection, ok := selector.Select(s.project, s.Command)
	if !ok || len(s.Selections) == 0 {
		t.Fatal("a selector must select from its sample's command, and the sample must list selections")
	}
	for _, want := range s.Selections {
		command := selection.Command(selection.Holding(want.Files), want.Names...)
		got := runPlan(t, All(), testRequest(t, s.project, command)).outcomes()
		missing := slices.ContainsFunc(want.Runs, func(id string) bool { return got[id] != s.Results[id] })
		if missing || len(got) != len(want.Runs) {
			t.Errorf("%s: results %v, want those of %v", command, got, want.Runs)
		}
	}
}

func (s sample) checkCoverage(t *testing.T) {
	request := testRequest(t, s.project, s.Command)
	request.Coverage.Lines = map[string][]int{}
	for file, lines := range s.Coverage {
		request.Coverage.Lines[file] = slices.Sorted(maps.Keys(lines))
	}
	run := runPlan(t, All(), request)
	if got := run.outcomes(); fmt.Sprint(got) != fmt.Sprint(s.Results) {
		t.Errorf("coverage changed the results to %v", got)
	}
	coverage, err := run.plan.ReadCoverage()
	if err != nil || len(s.Coverage) == 0 {
		t.Fatalf("the sample lists coverage of %d files; error: %v", len(s.Coverage), err)
	}
	for file, lines := range s.Coverage {
		if coverage[file] == nil {
			t.Fatalf("%s was not measured", file)
		}
		for line, want := range lines {
			if ran, measured := coverage[file].Lines[line]; !measured || ran != want {
				t.Errorf("%s:%d: measured = %v, ran = %v", file, line, measured, ran)
			}
		}
	}
}

// checkUnloadable runs where an earlier run has left its reports and caches, which must not be taken for new results.
func (s sample) checkUnloadable(t *testing.T) {
	if err := os.Remove(filepath.Join(s.project.Dir, s.Unloadable)); err != nil {
		t.Fatal(err)
	}
	run := runPlan(t, All(), testRequest(t, s.project, s.Command))
	if !Known().Messages.LooksUnbuilt(run.output) {
		t.Errorf("no build error is recognised in:\n%s", run.output)
	}
	if run.report == nil {
		return
	}
	unloaded := slices.ContainsFunc(run.report.Tests, func(test report.Test) bool { return test.Unloaded })
	if run.report.Flaw() == "" && !unloaded {
		t.Errorf("tests that cannot load look like a whole run: %+v", run.report.Tests)
	}
}

func testRequest(t *testing.T, project Project, command string) Request {
	return Request{
		Project:  project,
		Check:    planning.Check{Run: command, Tests: true},
		Command:  command,
		Env:      CleanEnv(t.Context(), project, os.Environ()),
		TempDir:  t.TempDir(),
		CacheDir: t.TempDir(),
	}
}

type finishedRun struct {
	plan        *Plan
	report      *report.Report
	exitCode    int
	output      string
	unexplained string
}

func runPlan(t *testing.T, toolchains []Toolchain, request Request) finishedRun {
	plan, err := prepareWith(toolchains, request)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	results := plan.Collect(&stdout)
	exit, err := process.Run(t.Context(), process.Job{
		Dir:     request.Project.Dir,
		Command: plan.Command,
		Env:     plan.Env,
		Limit:   10 * time.Minute,
		Stdout:  results.Stdout,
		Stderr:  &stderr,
	})
	tests := results.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return finishedRun{
		plan:        plan,
		report:      tests,
		exitCode:    exit.Code,
		output:      stdout.String() + stderr.String(),
		unexplained: results.Unexplained(exit.Code),
	}
}

func (r finishedRun) outcomes() map[string]report.Outcome {
	outcomes := map[string]report.Outcome{}
	if r.report != nil {
		for _, test := range r.report.Tests {
			outcomes[test.ID] = test.Outcome
		}
	}
	return outcomes
}
