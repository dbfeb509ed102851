package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// output prints a command's results, or collects them for the JSON envelope.
type output struct {
	stdout, stderr     *os.File
	json, quiet, color bool
	// command and data go into the envelope.
	command string
	data    any
	// reported is a failure that the results have already spelled out.
	reported error

	mutex   sync.Mutex
	results []string
	notes   []string
}

func newOutput(stdout, stderr *os.File, args []string) *output {
	given := func(flag string) bool {
		return slices.Contains(options(args), flag) || slices.Contains(options(args), flag+"=true")
	}
	o := &output{stdout: stdout, stderr: stderr, json: given("--json"), quiet: given("--quiet"), results: []string{}, notes: []string{}}
	o.color = o.onScreen() && !given("--no-color") && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return o
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// onScreen reports whether a person is reading the results.
func (o *output) onScreen() bool { return !o.json && isTerminal(o.stdout) }

// say prints one line of results. Whatever text goes into it stays on that line.
func (o *output) say(format string, args ...any) { o.print(text.Line(fmt.Sprintf(format, args...))) }

// print prints results that zl itself laid out.
func (o *output) print(s string) {
	if o.json {
		o.results = append(o.results, s)
	} else if !o.quiet {
		fmt.Fprintln(o.stdout, s)
	}
}

// quote prints someone else's lines behind a bar, so that none can pass for zl's
// own or for a command to a CI runner.
func (o *output) quote(lines string, most int) {
	all := strings.Split(strings.TrimRight(lines, " \r\n"), "\n")
	for _, line := range all[:min(len(all), most)] {
		line = text.Clip(plain(line), 300)
		o.print("    | " + o.paint(map[string]string{"+": green, "-": red}[line[:min(len(line), 1)]], line))
	}
	if len(all) > most {
		o.print(fmt.Sprintf("    | (%s)", text.Count(len(all)-most, "more line")))
	}
}

// plain removes colours and other control characters, but not indentation.
func plain(line string) string {
	var b strings.Builder
	inEscape := false
	for _, r := range line {
		switch {
		case r == '\x1b':
			inEscape = true
		case inEscape:
			inEscape = !unicode.IsLetter(r)
		case r == '\t' || !unicode.IsControl(r):
			b.WriteRune(r)
		}
	}
	return b.String()
}

// note prints a diagnostic.
func (o *output) note(format string, args ...any) {
	line := text.Line(fmt.Sprintf(format, args...))
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.json {
		o.notes = append(o.notes, line)
	} else {
		fmt.Fprintln(o.stderr, line)
	}
}

const (
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (o *output) paint(color, s string) string {
	if !o.color || color == "" {
		return s
	}
	return "\x1b[" + color + "m" + s + "\x1b[0m"
}

// failed ends a command whose results have said what is wrong.
func (o *output) failed(err *fault.Error) error {
	if o.reported = err; err.Next != "" {
		o.say("next: %s", err.Next)
	}
	return err
}

type envelope struct {
	SchemaVersion string         `json:"schemaVersion"`
	Command       string         `json:"command"`
	Status        string         `json:"status"`
	ExitCode      int            `json:"exitCode"`
	Stdout        []string       `json:"stdout"`
	Stderr        []string       `json:"stderr"`
	Data          any            `json:"data"`
	Error         *envelopeError `json:"error,omitempty"`
}

type envelopeError struct {
	Code      string `json:"code"`
	Message   string `json:"message"`
	Next      string `json:"next"`
	Retryable bool   `json:"retryable"`
}

// finish is the one place where an error becomes output and an exit code.
func (o *output) finish(err error) int {
	result := envelope{SchemaVersion: "zhulong-cli-output.v1", Command: o.command, Status: "ok", Data: o.data}
	if o.data == nil {
		result.Data = struct{}{}
	}
	if refusal := explainOrNil(err); refusal != nil {
		result.Status, result.ExitCode = "error", int(refusal.Kind)
		result.Error = &envelopeError{refusal.Code, refusal.Message, refusal.Next, refusal.Retryable}
		if o.reported == nil || o.quiet && !o.json {
			for line := range strings.Lines(refusal.Message) {
				o.note("error: %s", line)
			}
			if refusal.Next != "" {
				o.note("next: %s", refusal.Next)
			}
		}
	}
	if o.json {
		result.Stdout, result.Stderr = o.results, o.notes
		encoder := json.NewEncoder(o.stdout)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(result) != nil {
			return max(result.ExitCode, int(fault.KindEnvironment))
		}
	}
	return result.ExitCode
}
