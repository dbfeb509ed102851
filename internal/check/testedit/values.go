package testedit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/text"
)

const maxValueLength = 60

var comparisons = []string{"==", "===", "is", "!=", "!=="}

// values returns the old and the new expected value, if one value was replaced and nothing else but messages and names.
func (d difference) values() (was, now string) {
	if d.oldText != d.newText {
		return wholeValue(d.oldText, d.newText)
	}
	if len(d.before.texts) == 0 || len(d.after.texts) == 0 {
		return "", ""
	}
	if before := d.before.doc.examples[d.before.indexes[0]]; before != nil {
		return d.exampleValues(before, d.after.doc.examples[d.after.indexes[0]])
	}
	for _, hunk := range lexer.Hunks(d.before.texts, d.after.texts) {
		oldAt := d.before.indexes[min(hunk.Old.Start, len(d.before.indexes)-1)]
		newAt := d.after.indexes[min(hunk.New.Start, len(d.after.indexes)-1)]
		if d.before.doc.isWording(oldAt) && d.after.doc.isWording(newAt) {
			continue
		}
		oldValue := d.before.expectedValue(oldAt, hunk.Old)
		newValue := d.after.expectedValue(newAt, hunk.New)
		isAnother := was != "" && (was != oldValue || now != newValue)
		if oldValue == "" || newValue == "" || oldValue == newValue || isAnother {
			return "", ""
		}
		was = oldValue
		now = newValue
	}
	return was, now
}

// wholeValue takes a data file of one short line for a value.
func wholeValue(before, after string) (was, now string) {
	was = strings.TrimSpace(before)
	now = strings.TrimSpace(after)
	isValue := func(s string) bool { return s != "" && len(s) <= maxValueLength && text.Line(s) == s }
	if !isValue(was) || !isValue(now) || was == now {
		return "", ""
	}
	return was, now
}

// isWording recognises a test's name and the message of a failure.
func (d *document) isWording(at int) bool {
	t := d.tokens
	callee := t[at].Parent - 1
	isTitle := t[at].Kind == lexer.String && t.Is(at-1, "(") && (t.Is(callee, testCalls...) || t.Is(callee, "Run"))
	isMessage := t.Is(callee, "Errorf", "Fatalf", "Error", "Fatal", "Logf", "fail") && t.Is(callee-1, ".")
	return isTitle || isMessage || t.Is(at-1, "def", "func", "fn", "void")
}

// expectedValue returns the literal around a hunk that starts at a token, if it stands where an expected value does.
func (p piece) expectedValue(at int, hunk lexer.Range) string {
	d := p.doc
	t := d.tokens
	if t[at].Kind == lexer.Directive && hunk.End == hunk.Start+1 {
		return text.Clip(strings.TrimSpace(strings.TrimPrefix(strings.Trim(t[at].Text, "/ "), "Output:")), maxValueLength)
	}
	value := lexer.Range{Start: at, End: at + 1}
	if t.Is(at, "-") {
		value.End++
	} else if t.Is(at-1, "-") {
		value.Start--
	}
	// The value may be an element of a list or a map, which is then what is expected.
	for depth := 0; !d.isExpected(value); depth++ {
		open := t[value.Start].Parent
		isCollection := t.Is(open, "[", "{") || t.Is(open, "(") && !d.isCall(open)
		if !isCollection || t[open].Pair < 0 || depth == maxDepth {
			return ""
		}
		value = lexer.Range{Start: open, End: t.Skip(open)}
	}
	if value.End > len(t) || hunk.End > hunk.Start && p.indexes[hunk.End-1] >= value.End || !d.isLiteral(value) {
		return ""
	}
	literal := strings.Join(strings.Fields(d.source[t[value.Start].Start:t[value.End-1].End]), " ")
	if len(literal) > maxValueLength {
		return ""
	}
	return literal
}

func (d *document) isLiteral(value lexer.Range) bool {
	t := d.tokens
	for at := value.Start; at < value.End; at++ {
		isConstant := slices.Contains([]string{"true", "false", "none", "nil", "null", "undefined"}, strings.ToLower(t[at].Text))
		if t[at].Kind == lexer.Word && !isConstant && !t.Is(at+1, ":") {
			return false
		}
	}
	return t[value.End-1].Kind != lexer.Punct || value.End > value.Start+1
}

// isExpected reports whether a whole operand or argument is what an assertion compares with.
func (d *document) isExpected(value lexer.Range) bool {
	t := d.tokens
	before := value.Start - 1
	line := d.lineBefore(value.Start)
	isLeftOperand := t.Is(before, "(", "assert", "if") && t.Is(value.End, comparisons...)
	if isLeftOperand {
		return d.demandsEquality(value.End, line)
	}
	next := t.At(value.End)
	if next.Kind == lexer.Punct && next.Indent < 0 && !next.Closes() && !t.Is(value.End, "", ",", ";", "{", "||") {
		return false
	}
	switch {
	case t.Is(before, comparisons...):
		return d.demandsEquality(before, line)
	case t.Is(before, "=", ":=", ":"):
		return isExpectationName(t.At(before-1).Content()) || d.isResultOfInput(value)
	case t.Is(before, "eq", "eql", "be", "assert_equal"):
		return !d.mentions(line, "not_to", "to_not")
	case !t.Is(before, "(", ",", "{", "["):
		return false
	}
	open := t[value.Start].Parent
	if t.Is(open, "(") && (d.isCall(open) || t.Is(open-1, "!")) {
		return d.isEqualityCall(open)
	}
	return d.isLastColumn(value)
}

// demandsEquality reports whether a test passes only if the two sides of a comparison are equal.
// An if is taken to lead to the test's failure.
func (d *document) demandsEquality(operator int, line lexer.Range) bool {
	if d.tokens.Is(operator, "!=", "!==") {
		return d.mentions(line, "if")
	}
	return !d.tokens.Is(operator+1, "not") && !d.mentions(line, "if", "not", "!")
}

func (d *document) lineBefore(at int) lexer.Range {
	const longest = 100
	start := at
	for start > max(0, at-longest) && d.tokens[start].Indent < 0 {
		start--
	}
	return lexer.Range{Start: start, End: at}
}

func isExpectationName(name string) bool {
	name = strings.ToLower(name)
	return containsAny(name, "want", "expect") || slices.Contains([]string{"exp", "out", "output"}, name)
}

func (d *document) isEqualityCall(open int) bool {
	callee := open - 1
	if d.tokens.Is(callee, "!") {
		callee--
	}
	name := strings.ToLower(d.tokens.At(callee).Text)
	if strings.Contains(name, "not") || d.tokens.Is(callee-2, "not") || d.tokens.Is(callee-4, "not") {
		return false
	}
	others := []string{"tobe", "eq", "eql", "is", "assert_eq", "assertsame", "assertis", "tomatchinlinesnapshot"}
	return strings.Contains(name, "equal") || slices.Contains(others, name)
}

// isResultOfInput recognises a value in a table that maps each input, as a string, to its result.
func (d *document) isResultOfInput(value lexer.Range) bool {
	t := d.tokens
	table := t[value.Start].Parent
	hasInput := t.Is(value.Start-1, ":") && t.At(value.Start-2).Kind == lexer.String
	looksLikeField := strings.IndexFunc(t.At(value.Start-2).Content(), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) < 0
	return hasInput && !looksLikeField && t.Is(table, "{") && t.Is(table-1, "=")
}

// isLastColumn recognises the last value in a row of a table of cases, where by custom the result stands.
func (d *document) isLastColumn(value lexer.Range) bool {
	t := d.tokens
	row := t[value.Start].Parent
	table := t.At(row).Parent
	if row < 0 || table < 0 || !t.Is(value.Start-1, ",") || t[row].Pair != value.End || !t.Is(row-1, ",", "(", "[", "{", ":") {
		return false
	}
	isGoTable := d.language == lexer.Go && t.Is(table-1, "}")
	return isGoTable || t.Is(t[table].Parent-1, "parametrize", "each") || t.Is(table-1, "=") && t[table].Parent < 0
}
