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
func GoJSON() Format {
	return Format{
		Name:     "go-json",
		Parse:    parseGoJSON,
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
	running     map[goKey]string // the output so far
	failedBelow map[goKey]bool
	buildOutput map[string]string
	otherOutput string
}

func parseGoJSON(into *Report, source io.Reader) error {
	parser := &goParser{
		report:      into,
		running:     map[goKey]string{},
		failedBelow: map[goKey]bool{},
		buildOutput: map[string]string{},
	}
	err := eachLine(source, func(line []byte) bool {
		parser.readLine(line)
		return true
	})
	if len(parser.running) > 0 {
		key := slices.MinFunc(slices.Collect(maps.Keys(parser.running)), compareGoKeys)
		return fmt.Errorf("the report is cut off: %s has no result", strings.TrimSuffix(key.pkg+"."+key.test, "."))
	}
	return err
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
	case "output":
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

func (p *goParser) end(key goKey, event goEvent, outcome Outcome) {
	if key.test != "" {
		p.endTest(key, outcome)
		return
	}
	output := p.running[key]
	delete(p.running, key)
	p.endUnfinishedTests(key.pkg, outcome)
	if outcome != Failed {
		return
	}
	if event.FailedBuild != "" || strings.Contains(output, " failed]") {
		p.report.Unbuilt = append(p.report.Unbuilt, cmp.Or(p.buildOutput[event.FailedBuild], output))
	} else if !p.failedBelow[key] {
		p.report.Add(Test{ID: key.pkg, Name: key.pkg, Outcome: Failed, Message: output})
	}
}

func (p *goParser) endTest(key goKey, outcome Outcome) {
	id := key.pkg + "." + key.test
	// The name is cut from the id, so that the two share their memory.
	test := Test{ID: id, Name: id[len(key.pkg)+1:], Outcome: outcome}
	if outcome == Failed {
		test.Message = p.running[key]
		if file, line := p.report.Locate(test.Message, "_test.go"); file != "" {
			test.File = key.pkg + "/" + path.Base(file)
			test.Line = line
		}
		test.Group = p.failedBelow[key] && !strings.Contains(test.Message, "_test.go:")
		for name := key.test; name != "." && name != "/"; name = path.Dir(name) {
			p.failedBelow[goKey{pkg: key.pkg, test: name}] = true
		}
		p.failedBelow[goKey{pkg: key.pkg}] = true
	}
	delete(p.running, key)
	p.report.Add(test)
}

// endUnfinishedTests fails the tests that were running when a package's binary timed out or exited.
func (p *goParser) endUnfinishedTests(pkg string, outcome Outcome) {
	var unfinished []goKey
	for key := range p.running {
		if key.pkg == pkg {
			unfinished = append(unfinished, key)
		}
	}
	slices.SortFunc(unfinished, compareGoKeys)
	for _, key := range slices.Backward(unfinished) { // subtests before their parents
		switch {
		case strings.HasPrefix(key.test, "Benchmark"): // it reports no result unless it fails
			delete(p.running, key)
		case outcome == Failed:
			p.endTest(key, Failed)
			p.report.MarkIncomplete("the tests of " + pkg + " ended early")
		}
	}
}

// goText turns go test -json back into the text that people know.
type goText struct {
	shown   io.Writer
	pending []byte
}

func (g *goText) Write(data []byte) (int, error) {
	g.pending = append(g.pending, data...)
	var plain []byte
	for line := g.nextLine(); len(line) > 0; line = g.nextLine() {
		event, ok := parseGoEvent(line)
		if !ok {
			plain = append(plain, line...)
		} else if !strings.HasPrefix(event.Output, "=== ") {
			plain = append(plain, event.Output...)
		}
	}
	_, err := g.shown.Write(plain)
	return len(data), err
}

// nextLine takes a whole line from the pending output, or all of it if it has grown too long to wait for.
func (g *goText) nextLine() []byte {
	const maxPending = 1 << 20
	end := bytes.IndexByte(g.pending, '\n') + 1
	if end == 0 && len(g.pending) > maxPending {
		end = len(g.pending)
	}
	line := g.pending[:end]
	g.pending = g.pending[end:]
	return line
}
