package lexer

import (
	"slices"
	"strings"
)

type scanner struct {
	language Language
	source   string
	tokens   Tokens

	at        int
	line      int
	lineStart int
	// lastLine is the line on which the last token ended.
	lastLine int
	// inOutput says that the comments here are the expected output of a Go example.
	inOutput bool
}

func (s *scanner) step() {
	rest := s.source[s.at:]
	switch c := rest[0]; {
	case c <= ' ':
		s.advance(1)
	case strings.HasPrefix(rest, "\ufeff"):
		s.advance(len("\ufeff"))
		s.lineStart = s.at
	case s.startsLineComment(rest):
		s.comment(lineLength(rest))
	case strings.HasPrefix(rest, "/*") && s.language != Python && s.language != Ruby:
		s.comment(2 + lengthThrough(rest[2:], "*/"))
	default:
		s.code(rest)
	}
}

func (s *scanner) code(rest string) {
	s.inOutput = false
	if length, holes := s.stringAt(rest); length > 0 {
		s.emit(String, length)
		s.tokens[len(s.tokens)-1].Holes = holes
		return
	}
	switch c := rest[0]; {
	case isDigit(c):
		s.emit(Number, numberLength(rest))
	case s.inWord(c):
		s.emit(Word, s.wordLength(rest))
	default:
		s.emit(Punct, punctLength(rest))
	}
}

func (s *scanner) startsLineComment(rest string) bool {
	switch s.language {
	case Python, Ruby:
		return rest[0] == '#'
	case PHP:
		if rest[0] == '#' {
			return !strings.HasPrefix(rest, "#[")
		}
	}
	return strings.HasPrefix(rest, "//")
}

var directiveMarks = []string{
	"//go:", "// +build", "@vitest-environment", "@jest-environment", "@ts-expect-error", "@ts-nocheck",
	"@test", "@dataProvider", "@requires", "@group", "@depends",
}

func (s *scanner) comment(length int) {
	comment := s.source[s.at : s.at+length]
	if s.language == Go {
		words := strings.ToLower(strings.TrimLeft(comment, "/* \t\r\n"))
		s.inOutput = s.inOutput || strings.HasPrefix(words, "output:") || strings.HasPrefix(words, "unordered output:")
	}
	marked := slices.ContainsFunc(directiveMarks, func(mark string) bool { return strings.Contains(comment, mark) })
	if marked || s.inOutput {
		s.emit(Directive, length)
		return
	}
	s.advance(length)
}

func (s *scanner) emit(kind Kind, length int) {
	token := Token{
		Range:  Range{Start: s.at, End: s.at + length},
		Kind:   kind,
		Text:   s.source[s.at : s.at+length],
		Line:   s.line,
		Indent: -1,
		Pair:   -1,
	}
	if s.line > s.lastLine {
		token.Indent = s.at - s.lineStart
	}
	s.tokens = append(s.tokens, token)
	s.advance(length)
	s.lastLine = s.line
}

func (s *scanner) advance(length int) {
	passed := s.source[s.at : s.at+length]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.line += strings.Count(passed, "\n")
		s.lineStart = s.at + last + 1
	}
	s.at += length
}

func (s *scanner) inWord(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '$' && s.language == JavaScript
}

func (s *scanner) wordLength(rest string) int {
	length := 0
	for length < len(rest) && s.inWord(rest[length]) {
		length++
	}
	return length
}

func isLetter(c byte) bool { return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func numberLength(rest string) int {
	length := 1
	for length < len(rest) {
		c := rest[length]
		isPoint := c == '.' && length+1 < len(rest) && isDigit(rest[length+1])
		if !isLetter(c) && !isDigit(c) && !isPoint {
			break
		}
		length++
	}
	return length
}

var operators = []string{"===", "!==", "...", "==", "!=", "<=", ">=", "=>", "->", "::", ":=", "&&", "||", "++", "--", "?."}

func punctLength(rest string) int {
	for _, operator := range operators {
		if strings.HasPrefix(rest, operator) {
			return len(operator)
		}
	}
	return 1
}

func lineLength(rest string) int {
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		return end
	}
	return len(rest)
}

// lengthThrough measures a text through the first closer, or to its end.
func lengthThrough(rest, closer string) int {
	if end := strings.Index(rest, closer); end >= 0 {
		return end + len(closer)
	}
	return len(rest)
}
