package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
	"github.com/zl/zl/planning"
)

// shimmedRunner stands for a runner behind a script, which is reached through PATH and reports one passing test.
type shimmedRunner struct {
	name     string
	optional bool
}

func (s shimmedRunner) Name() string { return s.name }

func (shimmedRunner) Conventions() Conventions { return Conventions{} }

func (s shimmedRunner) Prepare(plan *Plan) error {
	scratch, err := plan.Scratch(s)
	if err != nil {
		return err
	}
	plan.Env = plan.Env.Prepend("PATH", scratch)
	plan.Sources = append(plan.Sources, Source{Format: report.TAP(), Dir: scratch, Glob: "*.tap", Optional: s.optional})
	shim := fmt.Sprintf("#!/bin/sh\nprintf '1..1\\nok 1 - %s\\n' > %s/$$.tap\n", s.name, shell.Quote(scratch))
	return os.WriteFile(filepath.Join(scratch, s.name), []byte(shim), 0o700)
}

func TestReportsOfSeveralRunnersAreMerged(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for _, test := range []struct {
		command  string
		required bool
		declared planning.Report
		want     string
	}{
		{command: "sh -c 'first; second'", want: "map[first:passed second:passed] "},
		{command: "second", want: "map[second:passed] "},
		{command: "true", want: "no report"},
		{command: "second", required: true, want: "map[second:passed] the run wrote no test report"},
		{command: "echo 1..1; echo not ok 1 - own; second", declared: planning.Report{Format: "tap"}, want: "map[own:failed second:passed] "},
	} {
		request := testRequest(t, Project{Dir: t.TempDir()}, test.command)
		request.Check.Report = test.declared
		run := runPlan(t, []Toolchain{
			shimmedRunner{name: "first", optional: !test.required},
			shimmedRunner{name: "second", optional: true},
		}, request)
		got := "no report"
		if run.report != nil {
			got = fmt.Sprint(run.outcomes(), " ", run.report.Flaw())
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.command, got, test.want)
		}
	}
}

func TestWhichReportsACommandGets(t *testing.T) {
	for _, test := range []struct {
		command  string
		declared planning.Report
		want     string
	}{
		{command: "go vet ./... && go test ./...", want: "[go-json]"},
		{command: "go test ./... && pytest", want: "[go-json python-journal]"},
		{command: "go test ./... | tee log", want: "[]"},
		{command: "node --test --test-reporter=dot", want: "[node-events]"},
		{command: "pytest", declared: planning.Report{Format: "none"}, want: "[]"},
		{command: "pytest", declared: planning.Report{Format: "junit"}, want: "[python-journal]"},
		{command: "go test ./...", declared: planning.Report{Format: "tap", Path: "*.tap"}, want: "[tap]"},
	} {
		request := testRequest(t, Project{Dir: t.TempDir()}, test.command)
		request.Check.Report = test.declared
		plan, err := Prepare(request)
		if err != nil {
			t.Fatal(err)
		}
		var formats []string
		for _, source := range plan.Sources {
			formats = append(formats, source.Format.Name)
		}
		if got := fmt.Sprint(formats); got != test.want {
			t.Errorf("%s with %+v: got %s, want %s", test.command, test.declared, got, test.want)
		}
	}
}

func TestToolchainNamesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, toolchain := range All() {
		if seen[toolchain.Name()] {
			t.Errorf("two toolchains are named %s", toolchain.Name())
		}
		seen[toolchain.Name()] = true
	}
}

func TestPytestCasesKeepTheirOwnIDs(t *testing.T) {
	test := report.Test{Line: 3}
	fixPytestCase(report.JUnitCase{Class: "t.test_a.K", Name: "test_b", File: "t/test_a.py", Line: "3"}, &test)
	if test.ID != "t/test_a.py::K::test_b" || test.Line != 4 {
		t.Errorf("got %+v", test)
	}
}
