package newcode

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// edit is one file's change, by lines of code.
type edit struct {
	file           File
	added, removed []codeLine
}

// codeLine is a line without its layout and comments.
type codeLine struct {
	number int
	code   string
}

func compare(name, before, after string) edit {
	e := edit{file: File{File: syntax.Parse(name, after, syntax.ProductCode), Content: after, replaced: map[int]*replaced{}}}
	if syntax.IsGenerated(after, func() string { return before }) {
		return e
	}
	old := syntax.Scan(lexer.LanguageOf(name), before)
	oldCode := codeByLine(old)
	newCode := codeByLine(e.file.Code)
	var added, removed []codeLine
	endHunk := func() {
		was := &replaced{old: old, lines: removed, code: joined(removed)}
		for _, line := range added {
			e.file.replaced[line.number] = was
		}
		if joined(added) != was.code { // otherwise it was only formatted
			e.added = append(e.added, added...)
			e.removed = append(e.removed, removed...)
		}
		added, removed = nil, nil
	}
	for _, line := range text.Compare(before, after) {
		switch {
		case line.Op == ' ':
			endHunk()
		case line.Op == '+' && newCode[line.New] != "":
			added = append(added, codeLine{number: line.New, code: newCode[line.New]})
		case line.Op == '-' && oldCode[line.Old] != "":
			removed = append(removed, codeLine{number: line.Old, code: oldCode[line.Old]})
		}
	}
	endHunk()
	return e
}

// comparableToken is empty for what a formatter may add or take away.
func comparableToken(code syntax.Code, i int) string {
	if code.Is(i, ";", ",", "(", ")") {
		return ""
	}
	return code.Text(syntax.Span{From: i, To: i + 1}) + " "
}

func codeByLine(code syntax.Code) map[int]string {
	lines := map[int]*strings.Builder{}
	for i, token := range code.Tokens {
		written := comparableToken(code, i)
		if written == "" {
			continue
		}
		if lines[token.Line] == nil {
			lines[token.Line] = &strings.Builder{}
		}
		lines[token.Line].WriteString(written)
	}
	byLine := make(map[int]string, len(lines))
	for number, line := range lines {
		byLine[number] = line.String()
	}
	return byLine
}

func joined(lines []codeLine) string {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(line.code)
	}
	return all.String()
}

// removals knows the lines that a change took away, by file, and in pairs for the whole change.
type removals struct {
	inFile map[[2]string]int
	pairs  map[[2]string]bool
}

func removedLines(edits []edit) removals {
	r := removals{inFile: map[[2]string]int{}, pairs: map[[2]string]bool{}}
	for _, e := range edits {
		for i, line := range e.removed {
			r.inFile[[2]string{e.file.Path, line.code}]++
			if i > 0 {
				r.pairs[[2]string{e.removed[i-1].code, line.code}] = true
			}
		}
	}
	return r
}

// withoutMoved returns the added lines that say something and came from nowhere else. One line from another file may be
// alike by chance, and so may a plain `return false` from another hunk, so there it takes two in a row.
func (r removals) withoutMoved(e edit) []int {
	inPair := func(i int) bool {
		return i > 0 && i < len(e.added) && r.pairs[[2]string{e.added[i-1].code, e.added[i].code}]
	}
	var numbers []int
	for i, line := range e.added {
		key := [2]string{e.file.Path, line.code}
		mayBeChance := isPlainJump(line.code) && !e.file.replaced[line.number].hasLine(line.code)
		switch {
		case r.inFile[key] > 0 && !mayBeChance:
			r.inFile[key]--
		case !inPair(i) && !inPair(i+1) && !onlyStructure(line.code):
			numbers = append(numbers, line.number)
		}
	}
	return numbers
}

// isPlainJump reports whether a line only leaves its block, with at most one name or constant, or with nil beside it.
func isPlainJump(code string) bool {
	words := slices.DeleteFunc(strings.Fields(code), func(word string) bool { return word == "nil" })
	jumps := []string{"return", "break", "continue", "pass", "raise", "throw"}
	return len(words) > 0 && len(words) <= 2 && slices.Contains(jumps, words[0])
}

func onlyStructure(code string) bool {
	if code == "{ } " || code == "[ ] " { // an empty value, as an argument on a line of its own
		return false
	}
	structure := []string{"{", "}", "[", "]", ":", "else", "try", "finally", "do", "default", "end", "fi", "done"}
	return !slices.ContainsFunc(strings.Fields(code), func(word string) bool { return !slices.Contains(structure, word) })
}
