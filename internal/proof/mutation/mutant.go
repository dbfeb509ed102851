// Package mutation makes small faults in the new code of a change, and finds out whether the tests notice them.
package mutation

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// mutant is a file with one piece of its text replaced.
type mutant struct {
	file *newcode.File
	lexer.Range
	replacement string
	line        int
	// change completes "no test notices if".
	change string
	// function is the one that the mutant is in, if any. returns is set if the mutant empties it, and says what is left of it.
	function *syntax.Function
	returns  string
	// skips is the block that the mutant keeps from running, if any.
	skips lexer.Range
	// rank says how early a line's mutant is tried. It is the place of its operator in the list.
	rank int
}

// hides reports whether the survival of m says all that another mutant's could.
func (m mutant) hides(other mutant) bool {
	if m.empties() {
		return other.function == m.function && !other.empties()
	}
	return other.file == m.file && m.skips.Start <= other.Start && other.Start < m.skips.End
}

func (m mutant) empties() bool { return m.returns != "" }

// edited is the file as the user is shown it.
func (m mutant) edited() string {
	return m.file.Content[:m.Start] + m.replacement + m.file.Content[m.End:]
}

// content is the file as the tests get it.
func (m mutant) content() string {
	content := m.edited()
	for _, start := range slices.Backward(m.orphanedImports()) {
		content = content[:start] + "_ " + content[start:]
	}
	return content
}

func (m mutant) survivor() proof.Survivor {
	return proof.Survivor{Path: m.file.Path, Line: m.line, Change: secret.Mask(m.change), Diff: secret.Mask(m.diff())}
}

func (m mutant) diff() string {
	removed := linesAround(m.file.Content, m.Range)
	added := linesAround(m.edited(), lexer.Range{Start: m.Start, End: m.Start + len(m.replacement)})
	if m.empties() {
		body := m.file.Statements(m.function)
		removed = linesAround(m.file.Content, lexer.Range{Start: m.file.At(body.From).Start, End: m.file.At(body.To - 1).End})
		indent := removed[0][:len(removed[0])-len(strings.TrimLeft(removed[0], " \t"))]
		added = []string{indent + m.returns}
	}
	if strings.TrimSpace(strings.Join(added, "")) == "" {
		added = nil
	}
	return strings.Join(slices.Concat(marked("-", removed), marked("+", added)), "\n")
}

// linesAround returns the whole lines in which a part of a text lies.
func linesAround(content string, part lexer.Range) []string {
	start := strings.LastIndexByte(content[:part.Start], '\n') + 1
	rest, _, _ := strings.Cut(content[part.End:], "\n")
	return strings.Split(content[start:part.End]+rest, "\n")
}

func marked(mark string, lines []string) []string {
	const mostLines, longestLine = 6, 200
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1:mostLines-1], " ...")
	}
	var shown []string
	for _, line := range lines {
		shown = append(shown, mark+text.Clip(line, longestLine))
	}
	return shown
}

// mutantsOf returns those that empty the functions around the lines that ran, and at most one for each new line
// that may have run.
func mutantsOf(file *source) (emptied, onLines []mutant) {
	if !syntax.Knows(file.Path) {
		return nil, nil
	}
	arid := aridTokens(file)
	code := proof.LinesOf(file.WithoutDeclarations())
	var functions []*syntax.Function
	for from := 0; from < len(file.Tokens); {
		line := syntax.Span{From: from, To: from + 1}
		for line.To < len(file.Tokens) && file.At(line.To).Line == file.At(from).Line {
			line.To++
		}
		from = line.To
		number := file.At(line.From).Line
		if !code.Has(number) || file.notRun.Has(number) || !file.InProduct(line.From) {
			continue
		}
		for i := line.From; i < line.To && file.run.Has(number); i++ {
			if f := file.Named(i); f != nil && !arid[i] && !slices.Contains(functions, f) {
				functions = append(functions, f)
			}
		}
		if m, found := mutantOn(file, line, arid); found {
			onLines = append(onLines, m)
		}
	}
	for _, f := range functions {
		if m, found := emptying(file.File, f); found {
			emptied = append(emptied, m)
		}
	}
	return emptied, onLines
}
