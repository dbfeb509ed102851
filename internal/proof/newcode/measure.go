package newcode

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// mostTests bounds a record. Where more test files reach a file, all are run.
const mostTests = 40

// CanMeasure reports whether a run of a check could tell which lines of a file ran.
func CanMeasure(check planning.Check, name string) bool {
	return check.Tests && glob.Match(check.Paths, name) && (check.Coverage != "" || toolchain.Measures(name))
}

// Request asks a check about the lines that it could measure.
func (c Change) Request(check planning.Check) toolchain.CoverageRequest {
	lines := map[string][]int{}
	for _, file := range c.Files {
		if CanMeasure(check, file.Path) {
			lines[file.Path] = file.Lines
		}
	}
	return toolchain.CoverageRequest{Lines: lines}
}

// Measured says what a run of a check showed of the new lines. problem, if any, says why it showed nothing.
func (c Change) Measured(check planning.Check, coverage toolchain.Coverage, problem string) []proof.MeasuredFile {
	var files []proof.MeasuredFile
	for _, name := range c.Unread {
		if CanMeasure(check, name) {
			files = append(files, proof.MeasuredFile{Path: name, Unmeasured: "the file or the change is too large"})
		}
	}
	for _, file := range c.Files {
		if !CanMeasure(check, file.Path) {
			continue
		}
		measured := file.measured(coverage[file.Path], secret.Mask(problem))
		if measured.Unmeasured != "" || len(measured.Run)+len(measured.NotRun) > 0 {
			files = append(files, measured)
		}
	}
	return files
}

func (f File) measured(seen *toolchain.FileCoverage, problem string) proof.MeasuredFile {
	measured := proof.MeasuredFile{Path: f.Path}
	switch {
	case seen != nil && seen.Problem == "" && seen.Lines != nil:
	case seen != nil && seen.Problem == "":
		measured.NotRun = proof.LinesOf(f.Executable())
		return measured
	case len(f.Executable()) == 0:
		return measured
	case seen != nil:
		measured.Unmeasured = seen.Problem
		return measured
	default:
		measured.Unmeasured = cmp.Or(problem, "the check starts no "+layout.Language(f.Path)+" runner that zl can measure")
		return measured
	}
	var run, notRun []int
	for _, line := range f.Lines {
		ran, isExecutable := seen.Lines[line]
		if ran {
			run = append(run, line)
		} else if isExecutable {
			notRun = append(notRun, line)
		}
	}
	measured.Run = proof.LinesOf(run)
	measured.NotRun = proof.LinesOf(notRun)
	measured.Tests = f.testsReaching(measured.Run, seen.Tests)
	return measured
}

// testsReaching returns nil unless the tests of every line inside a function are known.
func (f File) testsReaching(run proof.Lines, testsByLine map[int][]string) []string {
	tests := map[string]bool{}
	for i, token := range f.Tokens {
		if f.Around(i) == nil || !run.Has(token.Line) {
			continue
		}
		if len(testsByLine[token.Line]) == 0 {
			return nil
		}
		for _, test := range testsByLine[token.Line] {
			tests[test] = true
		}
	}
	if len(tests) > mostTests {
		return nil
	}
	return slices.Sorted(maps.Keys(tests))
}

// Merge joins what several checks measured. A line that one of them ran has run.
func Merge(measured []proof.MeasuredFile) []proof.MeasuredFile {
	byPath := map[string]proof.MeasuredFile{}
	for _, file := range measured {
		known, isKnown := byPath[file.Path]
		switch {
		case !isKnown || known.Unmeasured != "":
			byPath[file.Path] = file
		case file.Unmeasured == "":
			run := proof.LinesOf(slices.Concat(known.Run.Numbers(), file.Run.Numbers()))
			// A check that did not load the file could only guess which lines are executable.
			notRun := slices.DeleteFunc(known.NotRun.Numbers(), func(line int) bool { return !file.NotRun.Has(line) })
			byPath[file.Path] = proof.MeasuredFile{Path: file.Path, Run: run, NotRun: proof.LinesOf(notRun)}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b proof.MeasuredFile) int { return cmp.Compare(a.Path, b.Path) })
}

// Gaps groups a file's lines that were not run. content is empty if the file is no longer as it was.
func Gaps(file proof.MeasuredFile, content string) []proof.Gap {
	// Between two statements there may be a blank line and a comment, or the end of a block.
	const longestBreak = 3
	var gaps []proof.Gap
	for _, stretch := range file.NotRun {
		last := len(gaps) - 1
		continues := last >= 0 && stretch[0]-gaps[last].Last <= longestBreak+1
		for line := stretch[0] - 1; continues && line > gaps[last].Last; line-- {
			continues = !file.Run.Has(line)
		}
		if continues {
			gaps[last].Last = stretch[1]
		} else {
			gaps = append(gaps, proof.Gap{Path: file.Path, First: stretch[0], Last: stretch[1]})
		}
	}
	lines := strings.Split(content, "\n")
	for i, gap := range gaps {
		if content != "" && gap.First >= 1 && gap.First <= gap.Last && gap.Last <= len(lines) {
			gaps[i].Text = excerpt(lines[gap.First-1 : gap.Last])
		}
	}
	return gaps
}

func excerpt(lines []string) string {
	const mostLines, longestLine = 30, 200
	var shown []string
	for _, line := range lines[:min(len(lines), mostLines)] {
		shown = append(shown, "+"+text.Clip(line, longestLine))
	}
	return secret.Mask(strings.Join(shown, "\n"))
}
