package cli

import (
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
	stdout *os.File
	stderr *os.File
	json   bool
	quiet  bool
	color  bool
	brief  bool
	// verbose passes on the output of the commands that zl runs.
	verbose bool

	// command and data go into the envelope.
	command string
	data    any
	// failureShown says that the results have already spelled the failure out.
	failureShown bool

	results    []string
	notesMutex sync.Mutex
	notes      []string
}

func newOutput(stdout, stderr *os.File, args []string) *output {
	flags := beforeDashes(args)
	given := func(flag string) bool {
		return slices.Contains(flags, flag) || slices.Contains(flags, flag+"=true")
	}
	o := &output{stdout: stdout, stderr: stderr, json: given("--json"), quiet: given("--quiet"), brief: given("--brief")}
	colorRefused := given("--no-color") || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
	o.color = o.onScreen() && !colorRefused
	return o
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// onScreen reports whether a person is reading the results.
func (o *output) onScreen() bool { return !o.json && isTerminal(o.stdout) }

// say prints one line of results. Whatever text goes into it stays on that line.
func (o *output) say(format string, args ...any) {
	o.print(text.Line(fmt.Sprintf(format, args...)))
}

// print prints results that zl itself laid out.
func (o *output) print(s string) {
	if o.json {
		o.results = append(o.results, s)
	} else if !o.quiet {
		fmt.Fprintln(o.stdout, s)
	}
}

// printText is print for a text that may end in a line break.
func (o *output) printText(s string) { o.print(strings.TrimSuffix(s, "\n")) }

// note prints a diagnostic.
func (o *output) note(format string, args ...any) {
	line := text.Line(fmt.Sprintf(format, args...))
	o.notesMutex.Lock()
	defer o.notesMutex.Unlock()
	if o.json {
		o.notes = append(o.notes, line)
	} else {
		fmt.Fprintln(o.stderr, line)
	}
}

// quote prints someone else's lines behind a bar, so that none can pass for zl's own or for a command to a CI runner.
func (o *output) quote(lines string, most int) {
	all := strings.Split(strings.TrimRight(lines, " \r\n"), "\n")
	for _, line := range firstN(all, most) {
		line = text.Clip(withoutControls(line), 300)
		switch {
		case strings.HasPrefix(line, "+"):
			line = o.paint(green, line)
		case strings.HasPrefix(line, "-"):
			line = o.paint(red, line)
		}
		o.print("    | " + line)
	}
	if len(all) > most {
		o.print(fmt.Sprintf("    | (%s)", text.Count(len(all)-most, "more line")))
	}
}

// withoutControls removes colours and other control characters, but not indentation.
func withoutControls(line string) string {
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

const (
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (o *output) paint(color, s string) string {
	if !o.color {
		return s
	}
	return "\x1b[" + color + "m" + s + "\x1b[0m"
}

// failed ends a command whose results have said what is wrong. A nil failure ends it well.
func (o *output) failed(failure *fault.Error) error {
	if failure == nil {
		return nil
	}
	o.failureShown = true
	if failure.Next != "" {
		o.say("next: %s", failure.Next)
	}
	return failure
}
