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
}

func (m mutant) empties() bool { return m.returns != "" }

func (m mutant) content() string {
	return m.file.Content[:m.Start] + m.replacement + m.file.Content[m.End:]
}

func (m mutant) survivor() proof.Survivor {
	return proof.Survivor{Path: m.file.Path, Line: m.line, Change: secret.Mask(m.change), Diff: secret.Mask(m.diff())}
}

func (m mutant) diff() string {
	const mostLines, longestLine = 6, 200
	before := strings.Split(m.file.Content, "\n")
	removed := []string{before[m.line-1]}
	added := strings.Split(m.content(), "\n")[m.line-1]
	if m.empties() {
		body := m.file.Statements(m.function)
		removed = before[m.file.At(body.From).Line-1 : m.file.At(body.To-1).EndLine()]
		indent := removed[0][:len(removed[0])-len(strings.TrimLeft(removed[0], " \t"))]
		added = indent + m.returns
	}
	if len(removed) > mostLines {
		removed = append(removed[:mostLines-1:mostLines-1], " ...")
	}
	var lines []string
	for _, line := range removed {
		lines = append(lines, "-"+text.Clip(line, longestLine))
	}
	return strings.Join(append(lines, "+"+text.Clip(added, longestLine)), "\n")
}

// mutantsOf returns those that empty the functions around some lines, and at most one for each of the lines.
func mutantsOf(file *newcode.File, lines proof.Lines) (emptied, onLines []mutant) {
	if !syntax.Knows(file.Path) {
		return nil, nil
	}
	arid := aridTokens(file.File)
	var functions []*syntax.Function
	for from := 0; from < len(file.Tokens); {
		line := syntax.Span{From: from, To: from + 1}
		for line.To < len(file.Tokens) && file.At(line.To).Line == file.At(from).Line {
			line.To++
		}
		from = line.To
		if !lines.Has(file.At(line.From).Line) || !file.InProduct(line.From) {
			continue
		}
		for i := line.From; i < line.To; i++ {
			if f := file.Named(i); f != nil && !arid[i] && !slices.Contains(functions, f) {
				functions = append(functions, f)
			}
		}
		if m, found := mutantOn(file, line, arid); found {
			onLines = append(onLines, m)
		}
	}
	for _, f := range functions {
		if m, found := emptying(file, f); found {
			emptied = append(emptied, m)
		}
	}
	return emptied, onLines
}
