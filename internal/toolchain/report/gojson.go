package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// GoJSON is the format of go test -json.
func GoJSON() Format { return GoJSONWith(GoOptions{}) }

// GoOptions is what the events do not say of a run.
type GoOptions struct {
	// FailFast says that no test starts after a failure.
	FailFast bool
	// Package reads the tests of a package. It is asked once for each, and may be nil.
	Package func(importPath string) GoPackage
}

// GoPackage is what the sources of a package say of its tests.
type GoPackage struct {
	// Folder is relative to the project, and empty if it is not known.
	Folder string
	// Tests says where each test, example and fuzz target is declared.
	Tests map[string]Place
	// MayOptOut says that TestMain can choose to run none of them.
	MayOptOut bool
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// GoJSONWith is GoJSON for a run of which more is known.
func GoJSONWith(options GoOptions) Format {
	return Format{
		Name:     "go-json",
		Parse:    func(into *Report, source io.Reader) error { return parseGoJSON(into, source, options) },
		Readable: func(shown io.Writer) io.Writer { return &goText{shown: shown} },
	}
}

type goEvent struct {
	Action      string
	Package     string
	Test        string
	Output      string
	ImportPath  string
	FailedBuild string
}

// parseGoEvent reports false for a line of other output.
func parseGoEvent(line []byte) (goEvent, bool) {
	var event goEvent
	if !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, &event) != nil {
		return goEvent{}, false
	}
	return event, event.Action != ""
}

// goKey names a test, or a package if test is empty.
type goKey struct{ pkg, test string }

func compareGoKeys(a, b goKey) int {
	return cmp.Or(strings.Compare(a.pkg, b.pkg), strings.Compare(a.test, b.test))
}

type goParser struct {
	report      *Report
	options     GoOptions
	running     map[goKey]string // the output so far
	paused      map[goKey]bool
	failedBelow map[goKey]bool
	packages    map[string]goProgress
	sources     map[string]GoPackage
	buildOutput map[string]string
	otherOutput string
}

// goProgress is how far a package's test binary has come.
type goProgress struct {
	startedTest bool
	// concluded says that the binary printed PASS or FAIL, which it does only after its last test.
	concluded bool
	// summarised says that go test printed its line for a binary that it ran.
	summarised   bool
	timedOut     bool
	testPanicked bool
}

func parseGoJSON(into *Report, source io.Reader, options GoOptions) error {
	parser := &goParser{
		report:      into,
		options:     options,
		running:     map[goKey]string{},
		paused:      map[goKey]bool{},
		failedBelow: map[goKey]bool{},
		packages:    map[string]goProgress{},
		sources:     map[string]GoPackage{},
		buildOutput: map[string]string{},
	}
	err := eachLine(source, func(line []byte) bool {
		parser.readLine(line)
		return true
	})
	if len(parser.running) == 0 {
		return err
	}
	open := slices.SortedFunc(maps.Keys(parser.running), compareGoKeys)
	for _, key := range open {
		parser.endUnfinishedTests(key.pkg)
	}
	return fmt.Errorf("the report is cut off: %s has no result", strings.TrimSuffix(open[0].pkg+"."+open[0].test, "."))
}

func (p *goParser) readLine(line []byte) {
	if event, ok := parseGoEvent(line); ok {
		p.apply(event)
		return
	}
	// Before Go 1.24, build errors were not JSON.
	p.otherOutput = extend(p.otherOutput, string(line)+"\n")
	if bytes.HasSuffix(line, []byte(" failed]")) {
		p.report.Unbuilt = append(p.report.Unbuilt, p.otherOutput)
		p.otherOutput = ""
	}
}

func (p *goParser) apply(event goEvent) {
	key := goKey{pkg: event.Package, test: event.Test}
	switch event.Action {
	case "build-output":
		p.buildOutput[event.ImportPath] = extend(p.buildOutput[event.ImportPath], event.Output)
	case "start", "run":
		p.running[key] = ""
		p.noteProgress(event)
	case "failfast": // written by the shim for a hidden go test
		p.options.FailFast = true
	case "pause":
		p.paused[key] = true
	case "cont":
		delete(p.paused, key)
	case "output":
		p.noteProgress(event)
		trimmed := strings.TrimSpace(event.Output)
		isProgress := strings.HasPrefix(trimmed, "=== ") || strings.HasPrefix(trimmed, "--- ")
		if output, open := p.running[key]; open && !isProgress {
			p.running[key] = extend(output, event.Output)
		}
	case "pass":
		p.end(key, event, Passed)
	case "fail":
		p.end(key, event, Failed)
	case "skip":
		p.end(key, event, Skipped)
	}
}

func (p *goParser) noteProgress(event goEvent) {
	progress := p.packages[event.Package]
	switch {
	case event.Action == "run":
		progress.startedTest = true
	case event.Test == "" && (strings.HasSuffix(event.Output, "PASS\n") || strings.HasSuffix(event.Output, "FAIL\n")):
		progress.concluded = true
	case strings.HasPrefix(event.Output, "ok  \t"+event.Package) || strings.HasPrefix(event.Output, "FAIL\t"+event.Package+"\t"):
		progress.summarised = true
	case strings.HasPrefix(event.Output, "panic: test timed out"):
		progress.timedOut = true
	case strings.HasPrefix(event.Output, "panic: ") && strings.Contains(event.Output, "[recovered"):
		progress.testPanicked = true
	}
	p.packages[event.Package] = progress
}

func (p *goParser) end(key goKey, event goEvent, outcome Outcome) {
	if key.test != "" {
		p.report.Add(p.endTest(key, outcome))
		return
	}
	output := p.running[key]
	delete(p.running, key)
	unfinished := p.endUnfinishedTests(key.pkg)
	exitedEarly := p.exitedEarly(key.pkg)
	if exitedEarly && outcome == Passed && !p.packages[key.pkg].startedTest {
		exitedEarly = !p.optOut(key.pkg)
	}
	delete(p.packages, key.pkg)
	if outcome == Failed && (event.FailedBuild != "" || strings.Contains(output, " failed]")) {
		p.report.Unbuilt = append(p.report.Unbuilt, cmp.Or(p.buildOutput[event.FailedBuild], output))
		return
	}
	switch {
	case unfinished || exitedEarly:
		p.report.MarkIncomplete("the tests of " + key.pkg + " ended early")
	case outcome == Failed && p.options.FailFast:
		p.report.MarkIncomplete("-failfast stopped the tests of " + key.pkg + " at the first failure")
	}
	if outcome == Failed && !p.failedBelow[key] {
		p.report.Add(Test{ID: key.pkg, Name: key.pkg, Outcome: Failed, Message: output})
	}
}

func (p *goParser) exitedEarly(pkg string) bool {
	progress := p.packages[pkg]
	return progress.summarised && !progress.concluded
}

// optOut reports whether a package may end well without a test, and lists its tests as skipped if so.
func (p *goParser) optOut(pkg string) bool {
	source := p.source(pkg)
	if !source.MayOptOut {
		return p.options.Package == nil
	}
	for _, name := range slices.Sorted(maps.Keys(source.Tests)) {
		if strings.HasPrefix(name, "Test") {
			p.report.Add(p.endTest(goKey{pkg: pkg, test: name}, Skipped))
		}
	}
	return true
}

func (p *goParser) source(pkg string) GoPackage {
	source, known := p.sources[pkg]
	if !known && p.options.Package != nil {
		source = p.options.Package(pkg)
		p.sources[pkg] = source
	}
	return source
}

func (p *goParser) endTest(key goKey, outcome Outcome) Test {
	id := key.pkg + "." + key.test
	// The name is cut from the id, so that the two share their memory.
	test := Test{ID: id, Name: id[len(key.pkg)+1:], Outcome: outcome}
	source := p.source(key.pkg)
	function, _, _ := strings.Cut(key.test, "/")
	test.File = source.Tests[function].File
	test.Line = source.Tests[function].Line
	if outcome == Failed {
		test.Message = p.running[key]
		if file, line := p.report.Locate(test.Message, "_test.go"); file != "" {
			test.File = path.Join(cmp.Or(source.Folder, key.pkg), path.Base(file))
			test.Line = line
		}
		test.Group = p.failedBelow[key] && !strings.Contains(test.Message, "_test.go:")
		for name := key.test; name != "." && name != "/"; name = path.Dir(name) {
			p.failedBelow[goKey{pkg: key.pkg, test: name}] = true
		}
		p.failedBelow[goKey{pkg: key.pkg}] = true
	}
	delete(p.running, key)
	delete(p.paused, key)
	return test
}

// endUnfinishedTests fails the tests that were running when a package's binary timed out or exited.
// Those that only waited, or that ran beside one that panicked, get no result. It reports whether there were any.
func (p *goParser) endUnfinishedTests(pkg string) bool {
	var unfinished []goKey
	for key := range p.running {
		// A benchmark reports no result unless it fails.
		if key.pkg == pkg && strings.HasPrefix(key.test, "Benchmark") {
			delete(p.running, key)
		} else if key.pkg == pkg && key.test != "" {
			unfinished = append(unfinished, key)
		}
	}
	progress := p.packages[pkg]
	slices.SortFunc(unfinished, compareGoKeys)
	for _, key := range slices.Backward(unfinished) { // subtests before their parents
		if p.paused[key] || progress.testPanicked && p.failedBelow[goKey{pkg: pkg}] {
			delete(p.running, key)
			continue
		}
		test := p.endTest(key, Failed)
		test.Hung = progress.timedOut
		p.report.AddUnfinished(test)
	}
	return len(unfinished) > 0
}
