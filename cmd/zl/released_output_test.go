//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// commandPrefix starts the line that names a command in a recording.
const commandPrefix = "$ "

// answer is what one zl command of a session gave, as lines to compare.
type answer struct {
	command string
	lines   []string
}

// outcome is how a program ended, and what it printed.
type outcome struct {
	exitCode int
	stdout   string
	stderr   string
}

func TestReleasedPipedOutputRemains(t *testing.T) {
	replaySessions(t, ".piped", pipedLines)
}

func TestReleasedJSONFieldsRemain(t *testing.T) {
	replaySessions(t, ".fields", jsonLines)
}

// replaySessions plays each session, and compares what observe makes of its zl commands with the recording.
func replaySessions(t *testing.T, extension string, observe func(r repository, command string) []string) {
	t.Parallel()
	for _, session := range glob(t, releasedDir+"/sessions/*.txtar") {
		stem := strings.TrimSuffix(session, ".txtar")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			answers := playSession(t, session, observe)
			if recording(t) {
				writePin(t, stem+extension, formatAnswers(answers))
				return
			}
			compareAnswers(t, parseAnswers(readPin(t, stem+extension)), answers)
		})
	}
}

// playSession runs a session's lines in the shell project, to which the session's files are added.
func playSession(t *testing.T, path string, observe func(r repository, command string) []string) []answer {
	session, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r := newFolder(t)
	// With fixed dates, commits have the same ids in every run.
	r.env = append(r.env, "GIT_AUTHOR_DATE=2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	r.copyProject("shell")
	if err := txtar.Write(session, r.dir); err != nil {
		t.Fatal(err)
	}
	r.sh("git init -q -b main && git add -A && git commit -qm start")

	var answers []answer
	for line := range strings.Lines(string(session.Comment)) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case strings.HasPrefix(line, "zl "):
			answers = append(answers, answer{command: line, lines: observe(r, line)})
		default:
			r.sh(line)
		}
	}
	return answers
}

func runPiped(r repository, command string) outcome {
	r.Helper()
	var stdout, stderr strings.Builder
	cmd := r.command(command)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		r.Fatalf("%s: %v", command, err)
	}
	return outcome{exitCode: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
}

// pipedLines gives a command's exit code, its results and its error. Progress is left out, since it is no promise.
func pipedLines(r repository, command string) []string {
	result := runPiped(r, command)
	observed := []string{fmt.Sprint("exit ", result.exitCode)}
	for line := range strings.Lines(normalize(r, result.stdout)) {
		observed = append(observed, strings.TrimSpace("out "+line))
	}
	for line := range strings.Lines(normalize(r, result.stderr)) {
		if strings.HasPrefix(line, "error:") || strings.HasPrefix(line, "next:") {
			observed = append(observed, strings.TrimSpace("err "+line))
		}
	}
	return observed
}

// placeholder stands for text that differs between runs or between releases.
type placeholder struct {
	pattern *regexp.Regexp
	text    string
}

var placeholders = sync.OnceValue(func() []placeholder {
	return []placeholder{
		{pattern: regexp.MustCompile(`\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:[\d.]+)?(Z|[+-]\d\d:\d\d| UTC)?)?`), text: "<time>"},
		{pattern: regexp.MustCompile(`\d{8}T\d{6}\.\d{3}-[a-z0-9]{4}`), text: "<run>"},
		{pattern: regexp.MustCompile(`\S+/zl-[0-9a-f]{16}/`), text: "<private folder>/"},
		{pattern: regexp.MustCompile(`\b(\d+[hm])*[\d.]+(ms|µs|s)\b`), text: "<duration>"},
		// The sessions end the text of each memory with "yen", and zl adds six random characters to make its id.
		{pattern: regexp.MustCompile(`-yen-[a-z0-9]{6}\b`), text: "-yen-<random>"},
		{pattern: regexp.MustCompile(`(?m)^zl \S*\d\.\d\S*$`), text: "zl <version>"},
		// A list of choices grows with each new command or runtime.
		{pattern: regexp.MustCompile(`(use|needs) one of: .*`), text: "$1 one of: <choices>"},
	}
})

func normalize(r repository, output string) string {
	r.Helper()
	parent := filepath.Dir(r.dir)
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil {
		r.Fatal(err)
	}
	output = strings.NewReplacer(resolved, "<work>", parent, "<work>").Replace(output)
	for _, p := range placeholders() {
		output = p.pattern.ReplaceAllString(output, p.text)
	}
	return output
}

// jsonLines runs a command with --json, and gives its exit code and its fields in alphabetical order.
func jsonLines(r repository, command string) []string {
	result := runPiped(r, "zl --json "+strings.TrimPrefix(command, "zl "))
	var envelope any
	if err := json.Unmarshal([]byte(result.stdout), &envelope); err != nil {
		r.Fatalf("%s printed no JSON: %v\n%s%s", command, err, result.stdout, result.stderr)
	}
	fields := describeJSON("", envelope)
	slices.Sort(fields)
	return append([]string{fmt.Sprint("exit ", result.exitCode)}, slices.Compact(fields)...)
}

// describeJSON gives the path and type of each field below path, or its value where scripts branch on that.
func describeJSON(path string, value any) []string {
	switch path {
	case ".schemaVersion", ".command", ".status", ".error.code", ".error.retryable", ".data.eligible", ".data.gates[].id":
		return []string{fmt.Sprintf("%s = %v", path, value)}
	case ".stdout[]", ".stderr[]":
		return nil // the piped recording has the text
	}
	var fields []string
	switch value := value.(type) {
	case map[string]any:
		if path != "" {
			fields = append(fields, path+" object")
		}
		for name, field := range value {
			fields = append(fields, describeJSON(path+"."+name, field)...)
		}
	case []any:
		fields = append(fields, path+" array")
		for _, item := range value {
			fields = append(fields, describeJSON(path+"[]", item)...)
		}
	case string:
		fields = append(fields, path+" string")
	case float64:
		fields = append(fields, path+" number")
	case bool:
		fields = append(fields, path+" boolean")
	case nil:
		fields = append(fields, path+" null")
	}
	return fields
}

func formatAnswers(answers []answer) []string {
	var formatted []string
	for _, a := range answers {
		formatted = append(formatted, commandPrefix+a.command)
		formatted = append(formatted, a.lines...)
		formatted = append(formatted, "")
	}
	return formatted[:len(formatted)-1]
}

func parseAnswers(recorded []string) []answer {
	var answers []answer
	for _, line := range recorded {
		if command, found := strings.CutPrefix(line, commandPrefix); found {
			answers = append(answers, answer{command: command})
		} else if line != "" {
			last := &answers[len(answers)-1]
			last.lines = append(last.lines, line)
		}
	}
	return answers
}

func compareAnswers(t *testing.T, released, present []answer) {
	t.Helper()
	sameCommand := func(a, b answer) bool { return a.command == b.command }
	if !slices.EqualFunc(released, present, sameCommand) {
		t.Fatalf("the session differs from its recording; see %s/README.md", releasedDir)
	}
	for i, want := range released {
		missing := missingInOrder(want.lines, present[i].lines)
		if len(missing) > 0 {
			const indent = "\n    "
			t.Errorf("%s\ngone, changed or out of order:%s\nit now gives:%s",
				want.command, indent+strings.Join(missing, indent), indent+strings.Join(present[i].lines, indent))
		}
	}
}

// missingInOrder returns the released lines that present lacks, or has only before an earlier released line.
func missingInOrder(released, present []string) []string {
	var missing []string
	for _, line := range released {
		at := slices.Index(present, line)
		if at < 0 {
			missing = append(missing, line)
			continue
		}
		present = present[at+1:]
	}
	return missing
}

func TestARecordingAllowsOnlyAdditions(t *testing.T) {
	released := []string{"a", "b", "b"}
	tests := []struct {
		name    string
		present []string
		missing []string
	}{
		{name: "the same", present: []string{"a", "b", "b"}},
		{name: "added", present: []string{"x", "a", "y", "b", "b", "z"}},
		{name: "changed", present: []string{"a!", "b", "b"}, missing: []string{"a"}},
		{name: "reordered", present: []string{"b", "a", "b"}, missing: []string{"b"}},
		{name: "printed once", present: []string{"a", "b"}, missing: []string{"b"}},
	}
	for _, test := range tests {
		if got := missingInOrder(released, test.present); !slices.Equal(got, test.missing) {
			t.Errorf("%s: missing %q, want %q", test.name, got, test.missing)
		}
	}
}
