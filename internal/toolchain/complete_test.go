package toolchain

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zl/zl/internal/toolchain/report"
)

// endingCase is a command with what its run must show. An empty flaw or unexplained means that there is none.
type endingCase struct {
	needs       string
	command     string
	tests       string
	flaw        string
	unexplained string
}

func openProject(t *testing.T, name, needs string) sample {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	archive.Comment = []byte("{}")
	s := writeSample(t, archive)
	if out, err := s.shell(t, needs); err != nil {
		t.Skipf("needs %q to succeed: %v %s", needs, err, out)
	}
	return s
}

// summary lists each test's name with its outcome and marks.
func (r finishedRun) summary() string {
	if r.report == nil {
		return "no report"
	}
	var tests []string
	for _, test := range r.report.Tests {
		state := string(test.Outcome)
		switch {
		case test.Hung:
			state = "hung"
		case test.Unfinished:
			state = "unfinished"
		case test.Unloaded:
			state = "unloaded"
		}
		tests = append(tests, test.Name+":"+state)
	}
	slices.Sort(tests)
	return strings.Join(tests, " ")
}

func checkEndings(t *testing.T, s sample, cases []endingCase) {
	for _, c := range cases {
		t.Run(c.command, func(t *testing.T) {
			if _, err := s.shell(t, c.needs); err != nil {
				t.Skipf("needs %q to succeed", c.needs)
			}
			run := runPlan(t, All(), testRequest(t, s.project, c.command))
			if got := run.summary(); got != c.tests {
				t.Fatalf("tests %q, want %q\n%s", got, c.tests, run.output)
			}
			if run.report == nil {
				return
			}
			if flaw := run.report.Flaw(); !saysOrIsEmpty(flaw, c.flaw) {
				t.Errorf("flaw %q, want %q\n%s", flaw, c.flaw, run.output)
			}
			if !saysOrIsEmpty(run.unexplained, c.unexplained) {
				t.Errorf("unexplained %q, want %q", run.unexplained, c.unexplained)
			}
		})
	}
}

func saysOrIsEmpty(got, want string) bool {
	return strings.Contains(got, want) && (got == "") == (want == "")
}

func TestHowPythonRunsEnd(t *testing.T) {
	slow(t)
	t.Parallel()
	const (
		pytest = "python3 -m pytest "
		xdist  = "python3 -c 'import xdist'"
		bad    = "test_after:passed test_bad:failed"
		good   = "test_good:passed"
	)
	checkEndings(t, openProject(t, "hidden-python", pytest+"--version && make --version"), []endingCase{
		{command: "make test", tests: bad + " " + good},
		{command: "make reversed", tests: bad + " " + good},
		{command: "make both", tests: bad, unexplained: "stopped before `python3 -m pytest test_good.py`"},
		{command: "env A=1 make parts", tests: bad, unexplained: "stopped before"},
		{command: "python3 driver.py", tests: bad, unexplained: "`python3 driver.py` may stop at a failure"},
		{command: "PYTHONPATH=own " + pytest + "test_site.py", tests: "test_site:passed"},
		{command: "python3 -m doctest guide.txt shop.py", tests: "guide.txt:failed", flaw: "1 of its 2 files"},
		{command: "make lint", tests: "no report"},
		{command: "sh then_lint.sh", tests: bad, unexplained: "`grep -q tidy shop.py` comes after the tests"},
		{command: pytest + "test_bad.py && " + pytest + "test_good.py", tests: bad, unexplained: "stopped before"},
		{command: pytest + "--version && " + pytest + "test_bad.py && echo done", tests: bad},
		{command: pytest + "-x test_bad.py", tests: "test_bad:failed", flaw: "1 of its 2 tests not run"},
		{command: pytest + "test_exit.py", tests: "test_exits:unfinished test_first:passed", flaw: "ended early"},
		{command: pytest + "test_quit.py", tests: "test_quits:unfinished", flaw: "stopped early"},
		{command: pytest + "test_nested.py", tests: "test_nested:passed"},
		{command: pytest + "--doctest-modules shop.py", tests: "shop.fee:passed"},
		{command: pytest + "test_unit.py::Sub", tests: "test_sub:failed"},
		{
			command: pytest + "test_names.py",
			tests:   "test_attribute:unloaded test_fault_in_code:failed test_keyword:unloaded test_module:unloaded test_none:failed",
		},
		{needs: xdist, command: pytest + "-n 1 test_good.py test_bad.py", tests: bad + " " + good},
		{needs: "uv --version", command: "uv run --no-project --offline --no-cache pytest test_good.py", tests: good},
		{needs: "tox --version", command: "tox", tests: good},
		{command: "python3 -m unittest test_unit.Unit", tests: "test_a:failed test_b:unfinished", flaw: "ended early"},
		{command: "python3 -m unittest -f test_unit.Unit", tests: "test_a:failed", flaw: "did not run 1 of its 2 tests"},
		{command: "python3 -m unittest exits_on_import", flaw: "while it loaded"},
	})
}

func TestHowGoRunsEnd(t *testing.T) {
	t.Parallel()
	const bad = "TestBad/part:failed TestBad:failed"
	checkEndings(t, openProject(t, "hidden-go", "awk 'BEGIN {}'"), []endingCase{
		{command: "go test ./panics", tests: "TestPanics:failed", flaw: "ended early"},
		{command: "go test -timeout 100ms ./hangs", tests: "TestHangs:hung", flaw: "ended early"},
		{command: "go test ./exits ./good", tests: "TestGood:passed", flaw: "m/exits ended early"},
		{command: "go test ./optional ./good", tests: "TestGood:passed TestNeedsDatabase:skipped"},
		{command: "go test ./never ./good", tests: "TestGood:passed", flaw: "m/never ended early"},
		{command: "go test -failfast ./bad", tests: bad, flaw: "-failfast"},
		{command: "sh -c 'go test -failfast ./bad'", tests: bad, flaw: "-failfast"},
		{command: "sh -c 'go test ./good; go vet ./vet'", tests: "TestGood:passed", unexplained: "`go vet ./vet` comes after"},
		{command: "sh -c 'go test -list . ./good'", tests: "no report"},
	})
}

func TestEachTestHasAStableIDAndAPlace(t *testing.T) {
	t.Parallel()
	const pytest = "python3 -m pytest "
	for _, test := range []struct{ project, needs, command, want string }{
		{
			project: "hidden-go", command: "go test ./places",
			want: "m/places.Example places/a_test.go:14, m/places.TestFiles places/a_test.go:9, " +
				"m/places.TestFiles/places/a.txt places/a_test.go:9",
		},
		{
			project: "hidden-python", needs: pytest + "--version", command: "cd sub && " + pytest,
			want: "test_paths.py::test_path[<object object>] sub/test_paths.py:2, " +
				"test_paths.py::test_path[sub/test_paths.py] sub/test_paths.py:2",
		},
		{project: "hidden-python", needs: "python3 -V", command: "python3 -m unittest test_doctests", want: "shop.fee shop.py:2"},
		{
			project: "hidden-python", needs: "python3 -V", command: "python3 -m doctest shop.py guide.txt",
			want: "guide.txt guide.txt:1, shop.fee shop.py:2",
		},
	} {
		t.Run(test.command, func(t *testing.T) {
			s := openProject(t, test.project, test.needs)
			run := runPlan(t, All(), testRequest(t, s.project, test.command))
			var placed []string
			for _, result := range run.report.Tests {
				placed = append(placed, fmt.Sprintf("%s %s:%d", result.ID, result.File, result.Line))
			}
			slices.Sort(placed)
			if got := strings.Join(placed, ", "); got != test.want {
				t.Errorf("got %s, want %s\n%s", got, test.want, run.output)
			}
		})
	}
}

func TestGoSelectsBehindARecipeThatCannotBeOpened(t *testing.T) {
	t.Parallel()
	s := openProject(t, "hidden-go", "make --version && awk 'BEGIN {}'")
	selection, _ := goTest{}.Select(s.project, "make test")
	// Both vet and gofmt would object to the package vet.
	run := runPlan(t, All(), testRequest(t, s.project, selection.Command([]string{"good"})))
	if got := run.summary(); got != "TestGood:passed" || run.exitCode != 0 {
		t.Errorf("tests %q and exit code %d\n%s", got, run.exitCode, run.output)
	}
}

func TestBytecodeLastsAsLongAsTheContentOfItsSource(t *testing.T) {
	t.Parallel()
	s := openProject(t, "hidden-python", "python3 -V")
	cache := t.TempDir()
	run := func(value string) string {
		_, err := s.shell(t, "echo 'V = "+value+"' >value.py && touch -t 202001010000 value.py")
		if err != nil {
			t.Fatal(err)
		}
		request := testRequest(t, s.project, "python3 -v -c 'import value; print(\"value is\", value.V)'")
		request.CacheDir = cache
		return runPlan(t, All(), request).output
	}
	reused := regexp.MustCompile(`matches .*value\.py`)
	run("1")
	run("1")
	if !reused.MatchString(run("1")) {
		t.Error("an unchanged module was compiled again")
	}
	if !strings.Contains(run("2"), "value is 2") {
		t.Error("an edit that kept the size and the mtime was missed")
	}
}

func TestAHiddenGoTestPrintsWhatItWouldWithoutZl(t *testing.T) {
	t.Parallel()
	s := openProject(t, "hidden-go", "awk 'BEGIN {}'")
	durations := regexp.MustCompile(`\d+\.\d+s`)
	lines := func(output string) []string {
		return slices.Sorted(strings.Lines(durations.ReplaceAllString(output, "")))
	}
	for _, flags := range []string{"", "-v"} {
		command := fmt.Sprintf("sh -c 'go test -count=1 %s ./good ./bad'", flags)
		want, _ := s.shell(t, command) // a test fails
		run := runPlan(t, All(), testRequest(t, s.project, command))
		if !slices.Equal(lines(run.output), lines(string(want))) || run.exitCode != 1 || run.report.Count(report.Failed) != 2 {
			t.Errorf("%s exits %d with\n%s\nwant\n%s", command, run.exitCode, run.output, want)
		}
	}
}

func TestPytestSelectsWithinTheProjectsOwnArguments(t *testing.T) {
	t.Parallel()
	s := openProject(t, "hidden-python", "python3 -m pytest --version && make --version")
	for _, test := range []struct {
		command      string
		files, names []string
		want         string
	}{
		{command: "make reversed", files: []string{"test_good.py"}, want: "test_good:passed"},
		{command: "python3 -m pytest", files: []string{"test_bad.py"}, names: []string{"test_after[1]"}, want: "test_after:passed"},
		{command: "python3 -m pytest --ignore test_bad.py", files: []string{"test_bad.py", "test_good.py"}, want: "test_good:passed"},
	} {
		selection, ok := python{}.Select(s.project, test.command)
		if !ok {
			t.Fatalf("%s has no selection", test.command)
		}
		run := runPlan(t, All(), testRequest(t, s.project, selection.Command(test.files, test.names...)))
		if got := run.summary(); got != test.want || run.exitCode != 0 {
			t.Errorf("%s: tests %q and exit code %d, want %q\n%s", test.command, got, run.exitCode, test.want, run.output)
		}
	}
}

func TestSelectionsLeaveOutLinters(t *testing.T) {
	const files = `ZL_TEST_FILES=$(printf '%s\n' {files}) `
	const packages = `ZL_TEST_PACKAGES=$(printf '%s\n' {packages}) `
	for _, test := range []struct{ command, makefile, want string }{
		{command: "go vet ./... && CGO_ENABLED=0 go test -race ./...", want: "CGO_ENABLED=0 go test -race {packages}"},
		{command: "go generate ./... && go test ./...", want: "go generate ./... && go test {packages}"},
		{command: "go test ./... && go test ./e2e"},
		{command: "go test ./... && pytest"},
		{command: "cd api && go test ./..."},
		{command: "uv run ruff check && uv run --with x pytest -q", want: files + "uv run --with x pytest -q"},
		{command: "make test", makefile: "GO ?= go\ntest: vet\n\t@$(GO) test ./...\nvet:\n\t$(GO) vet ./...\n", want: "go test {packages}"},
		{command: "make", makefile: "all:\n\t$(MAKE) unit\nunit:\n\tpytest\n", want: files + "pytest"},
		{command: "make test", makefile: "export MODE = ci\ntest:\n\tgo test ./...\n", want: packages + "make test"},
		{command: "make test", makefile: "test:\n\tcd api && true\n\tpytest\n", want: files + "make test"},
		{command: "make test", makefile: "test:\n\t-go test ./...\n", want: packages + "make test"},
		{command: "make test", makefile: "test:\n\tgo test ./...\n\tpytest\n"},
		{command: "coverage run -m pytest && coverage report --fail-under=90", want: files + "coverage run -m pytest"},
		{command: "poetry run mypy . && uv run -m tox -e py", want: files + "uv run -m tox -e py"},
		{command: "make test", makefile: "test:\n\tgo test $(shell go list ./...)\n"},
	} {
		s := writeSample(t, &txtar.Archive{Comment: []byte("{}"), Files: []txtar.File{{Name: "Makefile", Data: []byte(test.makefile)}}})
		got := ""
		for _, selector := range []Selector{goTest{}, python{}} {
			if selection, ok := selector.Select(s.project, test.command); ok {
				got = selection.Template
			}
		}
		if got != test.want {
			t.Errorf("%s with %q: got %q, want %q", test.command, test.makefile, got, test.want)
		}
	}
}

func FuzzMakeRules(f *testing.F) {
	f.Add("A = $(A) $(B)\ntest: a ; $(A)\na: test\n\t-@$(MAKE) $$x $(f $(g))\n")
	f.Fuzz(func(t *testing.T, source string) {
		rules := &makeRules{dir: t.TempDir(), variables: map[string]string{}, rules: map[string]*makeRule{}}
		rules.read(source, 0)
		if lines := rules.linesOf([]string{rules.first}, map[string]bool{}); slices.Contains(lines, "") {
			t.Errorf("an empty line in %q", lines)
		}
	})
}

func FuzzPythonJournal(f *testing.F) {
	f.Add(`{"event":"start","key":"a","name":"a"}` + "\n" + `{"event":"result","key":"a","name":"a","outcome":"passed"}`)
	f.Fuzz(func(t *testing.T, journal string) {
		tests := newReport()
		tests.Read(pythonJournal(), strings.NewReader(journal))
		if !strings.ContainsAny(journal, "d\\") && tests.Incomplete == "" {
			t.Errorf("a journal without an end is complete: %q", journal)
		}
	})
}

// slow skips a test unless the slow ones were asked for, as .ci/run does.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow; scripts/test.sh -short=false runs it")
	}
}
