package toolchain

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

type ctest struct{}

func (ctest) Name() string { return "ctest" }

const cmakeLists = "CMakeLists.txt"

func (ctest) Conventions() Conventions {
	return Conventions{
		Harness: Paths{Names: []string{cmakeLists, "CMakePresets.json", "CTestCustom.cmake"}},
		Output:  Paths{Extensions: []string{".o"}},
		Messages: report.Dialect{
			BuildErrors: []string{
				"undefined reference to", "cc1: fatal error", "cc: error", "clang: error", "compilation terminated", "CMake Error",
			},
		},
	}
}

var cmakeEnablesTests = text.Pattern(`(?im)^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))`)

// Detection gives way to a Makefile, which knows how the project is to be configured.
func (ctest) Detection() Detection {
	return Detection{Label: "ctest", Fallback: true, Command: func(folder Folder) string {
		if !cmakeEnablesTests().MatchString(folder.read(cmakeLists)) || makeTestCommand(folder) != "" {
			return ""
		}
		return "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure"
	}}
}

// CleanEnv drops the filters of the frameworks that CTest usually starts.
func (ctest) CleanEnv(_ context.Context, _ Project, env Env) Env {
	return withoutVariables(env, "GTEST_FILTER", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_FAIL_FAST", "GTEST_LIST_TESTS",
		"TESTBRIDGE_TEST_ONLY", "BOOST_TEST_RUN_FILTERS")
}

func (c ctest) Prepare(plan *Plan) error {
	if !plan.mayReach(Paths{Names: []string{cmakeLists}}, "ctest") {
		return nil
	}
	scratch, err := plan.Scratch(c)
	if err != nil {
		return err
	}
	plan.readCalls(scratch, readCTestCall)
	return plan.wrap(scratch, "ctest.sh", "ctest")
}

// ctestList is what ctest --show-only says.
type ctestList struct {
	Tests []struct {
		Name      string
		Command   []string
		Backtrace *int
	}
	BacktraceGraph struct {
		Files []string
		Nodes []struct{ File, Line int }
	}
}

type ctestCase struct {
	Name    string `xml:"name,attr"`
	Status  string `xml:"status,attr"`
	Output  string `xml:"system-out"`
	Skipped struct {
		Reason string `xml:"message,attr"`
	} `xml:"skipped"`
}

func readCTestCall(into *report.Report, call *recordedCall) error {
	var list ctestList
	// A list that cannot be read costs only the places of the tests, and the count below.
	_, listed, _ := strings.Cut(call.text("list.json"), "{")
	_ = json.Unmarshal([]byte("{"+listed), &list)
	if !call.has("report.xml") && call.has("exit") && len(list.Tests) == 0 {
		return nil
	}
	var suite struct {
		Cases []ctestCase `xml:"testcase"`
	}
	if err := xml.Unmarshal([]byte(call.output("report.xml")), &suite); err != nil {
		return fmt.Errorf("CTest ended early, without a whole report: %w", err)
	}
	places := list.places(call.project)
	for _, c := range suite.Cases {
		into.Add(c.test(into, places[c.Name]))
	}
	if len(suite.Cases) < len(list.Tests) {
		return fmt.Errorf("CTest ran %d of its %d tests", len(suite.Cases), len(list.Tests))
	}
	return nil
}

// test completes what is known of a test before it runs.
func (c ctestCase) test(into *report.Report, test report.Test) report.Test {
	test.ID = c.Name
	test.Name = c.Name
	test.Outcome = report.Failed
	test.Message = strings.TrimSpace(c.Skipped.Reason + "\n" + c.Output)
	switch {
	case c.Status == "run":
		test.Outcome = report.Passed
	case c.Status == "disabled" || strings.HasPrefix(c.Skipped.Reason, "SKIP_"):
		test.Outcome = report.Skipped
	case c.Status == "notrun":
		// The report calls it skipped, but CTest fails a test that it cannot start.
		test.Unloaded = !strings.Contains(c.Skipped.Reason, "Fixture")
	default:
		_, line := into.Locate(c.Output, path.Base(test.File))
		if line > 0 {
			test.Line = line
		}
	}
	return test
}

// places gives each test the source that is named after its program, or else the line that adds it.
func (l ctestList) places(project Project) map[string]report.Test {
	sources := map[string]string{}
	for _, file := range project.Files {
		if Language(file.Path) != "" && BelongsToTests(file.Path) {
			sources[stemOf(file.Path)] = file.Path
		}
	}
	places := map[string]report.Test{}
	graph := l.BacktraceGraph
	for _, test := range l.Tests {
		var place report.Test
		if test.Backtrace != nil && uint(*test.Backtrace) < uint(len(graph.Nodes)) {
			node := graph.Nodes[*test.Backtrace]
			if uint(node.File) < uint(len(graph.Files)) {
				place = report.Test{File: project.nameOf(graph.Files[node.File]), Line: node.Line}
			}
		}
		if len(test.Command) > 0 && sources[stemOf(test.Command[0])] != "" {
			place = report.Test{File: sources[stemOf(test.Command[0])]}
		}
		places[test.Name] = place
	}
	return places
}

// Select goes by names alone, since only the build knows which tests a file belongs to.
func (ctest) Select(project Project, command string) (Selection, bool) {
	isOwn := func(args []string) bool { return isProgram(args, "ctest") }
	return composeSelection(project, command, isOwn, func(m member, _, names []string) string {
		if len(names) == 0 || containsAnyWord(m.call.Args(), "-R", "--tests-regex") {
			return m.text
		}
		return m.with("-R", anyOf("^", names, "$"))
	})
}

var cmakeChoice = text.Pattern(`(?m)^((?:CMAKE_BUILD_TYPE|CMAKE_(?:C|CXX)_(?:COMPILER|FLAGS|STANDARD)|CMAKE_TOOLCHAIN_FILE|` +
	`CMAKE_PREFIX_PATH):\w+|\w+:BOOL)=(.+?)\r?$`)

// PrepareReplay configures and builds what a check takes as built, with the choices of the user's build folder.
func (ctest) PrepareReplay(_ context.Context, replay *Replay) {
	steps := workingSteps(replay.Project.Dir, ".", replay.Command)
	at := slices.IndexFunc(steps, func(step Step) bool { return step.program() == "ctest" })
	configures := slices.ContainsFunc(steps, func(step Step) bool {
		return step.program() == "cmake" && !slices.Contains(step.Args, "--build")
	})
	if at < 0 || configures || len(replay.BuildSteps) > 0 {
		return
	}
	dir := steps[at].Dir
	option := slices.Index(steps[at].Args[:len(steps[at].Args)-1], "--test-dir")
	if option >= 0 {
		dir = path.Join(dir, steps[at].Args[option+1])
	}
	cache := readText(replay.Project.Dir, dir, "CMakeCache.txt")
	if cache == "" || !filepath.IsLocal(dir) {
		return
	}
	configure := []string{"cmake", "-S", ".", "-B", dir}
	for _, choice := range cmakeChoice().FindAllStringSubmatch(cache, -1) {
		configure = append(configure, "-D"+choice[1]+"="+choice[2])
	}
	replay.BuildSteps = []string{shell.Join(configure), shell.Join([]string{"cmake", "--build", dir})}
}
