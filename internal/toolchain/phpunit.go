package toolchain

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

type phpUnit struct{}

func (phpUnit) Name() string { return "phpunit" }

func phpUnitSettings() []string {
	return []string{"phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"}
}

func (phpUnit) Conventions() Conventions {
	return Conventions{
		TestNames: testClassNames("PHP"),
		Harness:   Paths{Names: phpUnitSettings()},
		Artefacts: Paths{Names: []string{".phpunit.result.cache"}, Folders: []string{".phpunit.cache"}},
		Messages:  report.Dialect{BuildErrors: []string{"Failed opening required", "PHP Parse error", "PHP Fatal error"}},
	}
}

func (phpUnit) Detection() Detection {
	return Detection{
		Label:   "phpunit",
		Markers: phpUnitSettings(),
		Command: func(folder Folder) string {
			packages := folder.read("composer.json")
			switch {
			case !folder.has(phpUnitSettings()...) || strings.Contains(packages, `"pestphp/pest"`):
				return ""
			case strings.Contains(packages, `"phpunit/phpunit"`):
				return "vendor/bin/phpunit"
			}
			return "phpunit"
		},
	}
}

// Script returns the commands of a Composer script.
func (phpUnit) Script(root string, step Step) string {
	names := slices.DeleteFunc(step.operands(), func(name string) bool { return name == "run" || name == "run-script" })
	if step.program() != "composer" || len(names) == 0 {
		return ""
	}
	var manifest struct{ Scripts map[string]json.RawMessage }
	if json.Unmarshal([]byte(readText(root, step.Dir, "composer.json")), &manifest) != nil {
		return ""
	}
	lines := []string{""}
	script := manifest.Scripts[names[0]]
	if json.Unmarshal(script, &lines[0]) != nil && json.Unmarshal(script, &lines) != nil {
		return ""
	}
	// "@" starts the name of another script, but for these. A line without a space that holds "::" calls a PHP method.
	references := strings.NewReplacer("@php ", "php ", "@composer ", "composer ", "@putenv ", ": ", "@", "composer ")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "::") && !strings.Contains(line, " ") })
	for i, line := range lines {
		first, rest, _ := strings.Cut(line, " ")
		lines[i] = references.Replace(first+" ") + rest
	}
	return strings.Join(lines, " && ")
}

// Prepare has PHP load a file before each script, since PHPUnit takes no options from the environment.
func (p phpUnit) Prepare(plan *Plan) error {
	if !plan.mayReach(Paths{Names: append(phpUnitSettings(), "composer.json")}, "phpunit") {
		return nil
	}
	scratch, err := plan.Scratch(p)
	if err != nil {
		return err
	}
	prepended, err := copyListener(scratch, "phpunit.php")
	if err != nil {
		return err
	}
	// An empty entry stands for the folder that PHP scans by default.
	plan.Env = plan.Env.With("PHP_INI_SCAN_DIR", plan.Env.Get("PHP_INI_SCAN_DIR")+string(os.PathListSeparator)+scratch)
	plan.readCalls(scratch, readPHPUnitCall)
	return os.WriteFile(filepath.Join(scratch, "zl.ini"), []byte("auto_prepend_file='"+prepended+"'\n"), 0o600)
}

type phpUnitSuite struct {
	Suites []phpUnitSuite `xml:"testsuite"`
	Cases  []phpUnitCase  `xml:"testcase"`
	Name   string         `xml:"name,attr"`
}

type phpUnitCase struct {
	Name     string           `xml:"name,attr"`
	Class    string           `xml:"class,attr"`
	File     string           `xml:"file,attr"`
	Line     int              `xml:"line,attr"`
	Failures []phpUnitProblem `xml:"failure"`
	Errors   []phpUnitProblem `xml:"error"`
	Warnings []phpUnitProblem `xml:"warning"`
	Skipped  []struct{}       `xml:"skipped"`
}

type phpUnitProblem struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

var (
	phpUnitStopsAtFailure = text.Pattern(`--stop-on-(defect|error|failure)|stopOn(Defect|Error|Failure)\s*=\s*["'](true|1)`)
	phpUnitStopsAtSkip    = text.Pattern(`--stop-on-(skipped|incomplete)|stopOn(Skipped|Incomplete)\s*=\s*["'](true|1)`)
	phpMissingName        = text.Pattern(`Error: (Call to undefined (method|function)|Class "[^"]+" not found|Undefined constant)`)
	phpFrame              = text.Pattern(`(?m)^(/.+\.php):(\d+)$`)
)

func readPHPUnitCall(into *report.Report, call *recordedCall) error {
	var root phpUnitSuite
	err := xml.Unmarshal([]byte(call.output("report.xml")), &root)
	fatal := call.text("fatal")
	switch {
	case err != nil && fatal != "":
		into.Unbuilt = append(into.Unbuilt, fatal)
		return nil
	case err != nil:
		return fmt.Errorf("PHPUnit ended early, without a whole report: %w", err)
	}
	root.addTo(into, call.project)
	settings := call.text("settings")
	stopped := into.Count(report.Failed) > 0 && phpUnitStopsAtFailure().MatchString(settings) ||
		into.Count(report.Skipped) > 0 && phpUnitStopsAtSkip().MatchString(settings)
	if stopped {
		return errors.New("PHPUnit is set to stop at the first such result, so tests may not have run")
	}
	return nil
}

func (s phpUnitSuite) addTo(into *report.Report, project Project) {
	for _, c := range s.Cases {
		into.Add(c.test(project, s.Name))
	}
	for _, suite := range s.Suites {
		suite.addTo(into, project)
	}
}

func (c phpUnitCase) test(project Project, suite string) report.Test {
	test := report.Test{
		ID:      cmp.Or(c.Class, suite) + "::" + c.Name,
		Name:    c.Name,
		Outcome: report.Passed,
		File:    project.nameOf(c.File),
		Line:    c.Line,
	}
	// PHPUnit 9 lists a risky test among the errors, though it passes.
	problems := slices.DeleteFunc(slices.Concat(c.Failures, c.Errors), func(problem phpUnitProblem) bool {
		return containsAny(problem.Type, []string{`Framework\Risky`, `Framework\OutputError`, `Framework\UnintentionallyCovered`})
	})
	switch {
	case len(problems) > 0:
		test.Outcome = report.Failed
		test.Message = strings.TrimSpace(problems[0].Text)
		c.placeFailure(&test)
	case len(c.Skipped) > 0, c.isStandIn() && len(c.Warnings) > 0:
		test.Outcome = report.Skipped
	}
	return test
}

// isStandIn recognises what PHPUnit 9 reports in place of tests that it could not make, as when a data provider fails.
func (c phpUnitCase) isStandIn() bool {
	return (c.Name == "Error" || c.Name == "Warning") && (c.Class == "" || strings.HasPrefix(c.Class, `PHPUnit\Framework\`))
}

func (c phpUnitCase) placeFailure(test *report.Test) {
	if c.isStandIn() {
		test.Name = test.ID
		test.Unloaded = true
		return
	}
	for i, frame := range phpFrame().FindAllStringSubmatch(test.Message, -1) {
		if frame[1] == c.File {
			test.Line, _ = strconv.Atoi(frame[2])
			test.Unloaded = i == 0 && phpMissingName().MatchString(test.Message)
			return
		}
	}
}

// Select filters by class, since PHPUnit takes several paths only from version 10, and a path overrides the suites.
func (phpUnit) Select(project Project, command string) (Selection, bool) {
	isOwn := func(args []string) bool {
		if isProgram(args, "php") {
			args = shell.AfterOptions(args[1:], "-d")
		}
		return isProgram(args, "phpunit", "phpunit.phar") && !containsAnyWord(args, "--filter")
	}
	return composeSelection(project, command, isOwn, func(m member, targets, names []string) string {
		classes := classesOf(project, targets)
		if classes == nil {
			return m.text
		}
		filter := anyOf(`\b`, classes, "::")
		methods := make([]string, len(names))
		for i, name := range names {
			methods[i], _, _ = strings.Cut(name, " with data set ")
		}
		// A test is skipped without the one that it depends on.
		depends := slices.ContainsFunc(targets, func(name string) bool {
			return strings.Contains(strings.ToLower(project.sourceText(name)), "depends")
		})
		if len(methods) > 0 && !depends && plainName().MatchString(strings.Join(methods, "")) {
			filter += anyOf("", methods, `\b`)
		}
		return m.with("--filter", "/"+filter+"/")
	})
}
