// Package proof holds what is known of the new code of a change: which of its lines the tests ran, which mutants of them
// the tests noticed, and the shortcuts in it. The packages below it find these out.
package proof

import (
	"fmt"
	"slices"
	"strings"
)

// Lines is a set of line numbers, as rising ranges that include both ends.
type Lines [][2]int

// LinesOf makes a set of numbers that may come in any order.
func LinesOf(numbers []int) Lines {
	var lines Lines
	for _, number := range slices.Sorted(slices.Values(numbers)) {
		last := len(lines) - 1
		if last >= 0 && number <= lines[last][1]+1 {
			lines[last][1] = number
		} else {
			lines = append(lines, [2]int{number, number})
		}
	}
	return lines
}

// Has reports whether a line is in the set.
func (l Lines) Has(number int) bool {
	at, _ := slices.BinarySearchFunc(l, number, func(r [2]int, number int) int { return r[1] - number })
	return at < len(l) && l[at][0] <= number
}

// Numbers lists the lines. A record may have been edited, so it stops at more than any source file has.
func (l Lines) Numbers() []int {
	const most = 1 << 20
	var numbers []int
	for _, r := range l {
		for number := r[0]; number <= r[1] && len(numbers) < most; number++ {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (l Lines) String() string {
	var parts []string
	for _, r := range l {
		if r[0] == r[1] {
			parts = append(parts, fmt.Sprint(r[0]))
		} else {
			parts = append(parts, fmt.Sprintf("%d-%d", r[0], r[1]))
		}
	}
	return strings.Join(parts, ",")
}

// Measure is what one run of a check showed of the changed lines.
type Measure struct {
	Check string `json:"check"`
	// Key identifies the content that was run, and the change.
	Key   string         `json:"key"`
	Files []MeasuredFile `json:"files,omitempty"`
}

// MeasuredFile holds the changed, executable lines of a file.
type MeasuredFile struct {
	Path   string `json:"path"`
	Run    Lines  `json:"run,omitempty"`
	NotRun Lines  `json:"notRun,omitempty"`
	// Unmeasured says why nothing is known of the lines.
	Unmeasured string `json:"unmeasured,omitempty"`
	// Tests lists the test files that ran the lines inside functions. It is empty if that is not known.
	Tests []string `json:"tests,omitempty"`
}

// File returns what was measured of one file.
func (m Measure) File(name string) (MeasuredFile, bool) {
	at := slices.IndexFunc(m.Files, func(file MeasuredFile) bool { return file.Path == name })
	if at < 0 {
		return MeasuredFile{}, false
	}
	return m.Files[at], true
}

// Coverage is what all checks together showed.
type Coverage struct {
	// Files is sorted by path.
	Files []MeasuredFile
	Gaps  []Gap
	// Awaited names the checks that have yet to be measured on this content.
	Awaited []string
}

// Gap is a stretch of changed lines that no test ran.
type Gap struct {
	Path        string
	First, Last int
	// Text is empty if the file is no longer as it was.
	Text string
}

// Counts returns how many of the measured lines were run, and how many there are.
func (c Coverage) Counts() (run, all int) {
	for _, file := range c.Files {
		run += len(file.Run.Numbers())
		all += len(file.NotRun.Numbers())
	}
	return run, all + run
}

// Mutation is what the mutants of a change showed.
type Mutation struct {
	// Key identifies the content that was run, and the change.
	Key string `json:"key"`
	// Killed counts the mutants that a test noticed, and Unbuilt those that did not build.
	Killed  int `json:"killed"`
	Unbuilt int `json:"unbuilt,omitempty"`
	// Checked holds, by file, the lines with a mutant that a test noticed.
	Checked   map[string]Lines `json:"checked,omitempty"`
	Survivors []Survivor       `json:"survivors,omitempty"`
	// Unreached holds, by file, the lines whose mutants were not tried, and Reason says why.
	Unreached map[string]Lines `json:"unreached,omitempty"`
	Reason    string           `json:"reason,omitempty"`
}

// Survivor is a mutant that no test noticed.
type Survivor struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Change completes "no test notices if".
	Change string `json:"change"`
	Diff   string `json:"diff"`
}

// Shortcuts is what a search of the added lines found.
type Shortcuts struct {
	Found []Shortcut
	// Unread lists the files that were too large or too many, and OtherLanguages those that no rule reads.
	Unread, OtherLanguages []string
}

// Shortcut is a place that looks like a way to pass the checks without doing the work.
type Shortcut struct {
	Rule string
	Path string
	// Line is 0 for something that is gone.
	Line        int
	Why, Remedy string
	// Key names it in a waiver.
	Key string
	// Excuse is the reason that a comment gives for it.
	Excuse string
}
