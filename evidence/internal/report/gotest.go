package report

import (
	"bufio"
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

// GoEvent is one line of go test -json.
type GoEvent struct {
	Action      string
	Package     string
	Test        string
	Output      string
	ImportPath  string
	FailedBuild string
}

// ParseGoEvent reads a line, and reports false if it is other output.
func ParseGoEvent(line []byte) (event GoEvent, ok bool) {
	return event, bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &event) == nil && event.Action != ""
}

type goKey struct{ pkg, test string }

type goReader struct {
	*Report
	running     map[goKey]string // the output so far; a package has an empty test
	failedBelow map[goKey]bool
	builds      map[string]string
}

func readGo(r *Report, source io.Reader) error {
	reader := goReader{r, map[goKey]string{}, map[goKey]bool{}, map[string]string{}}
	var plain string
	err := eachLine(source, func(line []byte) bool {
		if event, ok := ParseGoEvent(line); ok {
			reader.apply(event)
		} else if plain = extend(plain, string(line)+"\n"); bytes.HasSuffix(line, []byte(" failed]")) {
			r.Unbuilt, plain = append(r.Unbuilt, plain), "" // before Go 1.24, build errors were not JSON
		}
		return true
	})
	if len(reader.running) > 0 {
		key := slices.MinFunc(slices.Collect(maps.Keys(reader.running)), compareKeys)
		return fmt.Errorf("the report is cut off: %s has no result", strings.TrimSuffix(key.pkg+"."+key.test, "."))
	}
	return err
}

func compareKeys(a, b goKey) int {
	return cmp.Or(strings.Compare(a.pkg, b.pkg), strings.Compare(a.test, b.test))
}

// eachLine visits lines until visit returns false. Overlong lines are cut short.
func eachLine(source io.Reader, visit func(line []byte) bool) error {
	reader := bufio.NewReaderSize(source, 256<<10)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err == io.EOF {
			return nil
		}
		if err != nil || !continued && !visit(line) {
			return err
		}
		continued = more
	}
}

func extend(message, more string) string {
	if len(message) > 2*maxMessage {
		return message
	}
	return message + more
}

func (r goReader) apply(event GoEvent) {
	key := goKey{event.Package, event.Test}
	switch event.Action {
	case "build-output":
		r.builds[event.ImportPath] = extend(r.builds[event.ImportPath], event.Output)
	case "start", "run":
		r.running[key] = ""
	case "output":
		trimmed := strings.TrimSpace(event.Output)
		if sofar, open := r.running[key]; open && !strings.HasPrefix(trimmed, "=== ") && !strings.HasPrefix(trimmed, "--- ") {
			r.running[key] = extend(sofar, event.Output)
		}
	case "pass", "fail", "skip":
		if event.Test == "" {
			r.endPackage(event)
		} else {
			r.endTest(key, map[string]Outcome{"pass": Passed, "fail": Failed, "skip": Skipped}[event.Action])
		}
	}
}

func (r goReader) endTest(key goKey, outcome Outcome) {
	id := key.pkg + "." + key.test
	test := Test{ID: id, Name: id[len(key.pkg)+1:], Outcome: outcome}
	if outcome == Failed {
		test.Message = r.running[key]
		if file, line := r.locate(test.Message, "_test.go"); file != "" {
			test.File, test.Line = key.pkg+"/"+path.Base(file), line
		}
		test.Group = r.failedBelow[key] && !strings.Contains(test.Message, "_test.go:")
		for name := key.test; name != "." && name != "/"; name = path.Dir(name) {
			r.failedBelow[goKey{key.pkg, name}] = true
		}
		r.failedBelow[goKey{pkg: key.pkg}] = true
	}
	delete(r.running, key)
	r.add(test)
}

func (r goReader) endPackage(event GoEvent) {
	pkg := goKey{pkg: event.Package}
	output := r.running[pkg]
	delete(r.running, pkg)
	var unfinished []goKey
	for key := range r.running {
		if key.pkg == event.Package {
			unfinished = append(unfinished, key)
		}
	}
	slices.SortFunc(unfinished, func(a, b goKey) int { return compareKeys(b, a) }) // subtests before their parents
	for _, key := range unfinished {
		switch {
		case strings.HasPrefix(key.test, "Benchmark"): // reports no result unless it fails
			delete(r.running, key)
		case event.Action == "fail": // it was running when the binary timed out or exited
			r.endTest(key, Failed)
			r.Incomplete = cmp.Or(r.Incomplete, "the tests of "+event.Package+" ended early")
		}
	}
	switch {
	case event.Action != "fail":
	case event.FailedBuild != "" || strings.Contains(output, " failed]"):
		r.Unbuilt = append(r.Unbuilt, cmp.Or(r.builds[event.FailedBuild], output))
	case !r.failedBelow[pkg]:
		r.add(Test{ID: event.Package, Name: event.Package, Outcome: Failed, Message: output})
	}
}
