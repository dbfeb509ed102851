package lexer

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

const (
	// maxLookahead bounds the search for the end of something that may prove not to be a string.
	maxLookahead = 500
	maxNesting   = 8
)

// quoting says how one string is written.
type quoting struct {
	closer    string
	raw       bool
	multiline bool
	// hole opens code inside the string.
	hole string
}

// stringAt measures the string that starts here. Its length is 0 if none does.
func (s *scanner) stringAt(rest string) (length int, holes []Range) {
	switch rest[0] {
	case '/':
		return s.patternLength(rest), nil
	case '<':
		return s.heredocLength(rest), nil
	}
	prefix := s.stringPrefix(rest)
	body := rest[len(prefix):]
	if body == "" || !strings.Contains("\"'`", body[:1]) {
		return 0, nil
	}
	if s.language == Rust && body[0] == '\'' && isLifetime(body) {
		return 0, nil
	}
	opener, style := s.quotingOf(prefix, body)
	end, holes := s.stringEnd(s.at+len(prefix)+len(opener), style, 0)
	return end - s.at, holes
}

func (s *scanner) stringPrefix(rest string) string {
	var letters string
	switch s.language {
	case Python:
		letters = "rbfuRBFU"
	case CSharp:
		letters = "@$"
	case Rust:
		letters = "br#"
	default:
		return ""
	}
	const longest = 6
	head := rest[:min(len(rest), longest)]
	return head[:len(head)-len(strings.TrimLeft(head, letters))]
}

func isLifetime(body string) bool {
	return len(body) > 2 && body[1] < 0x80 && isLetter(body[1]) && body[2] != '\''
}

func (s *scanner) quotingOf(prefix, body string) (opener string, style quoting) {
	opener = body[:1]
	hasTriples := slices.Contains([]Language{Python, Java, Kotlin, CSharp}, s.language)
	if triple := strings.Repeat(opener, 3); hasTriples && strings.HasPrefix(body, triple) {
		opener = triple
	}
	style = quoting{closer: opener, multiline: len(opener) == 3 || opener == "`"}
	switch s.language {
	case Go:
		style.raw = opener == "`"
	case Python:
		if strings.ContainsAny(prefix, "fF") {
			style.hole = "{"
		}
	case JavaScript:
		if opener == "`" {
			style.hole = "${"
		}
	case Rust:
		style.multiline = opener == `"`
		style.raw = strings.Contains(prefix, "r")
		style.closer += strings.Repeat("#", strings.Count(prefix, "#"))
	case Kotlin:
		style.raw = len(opener) == 3
		style.hole = "${"
	case CSharp:
		style.raw = len(opener) == 3 || strings.Contains(prefix, "@")
		style.multiline = style.raw
	case Ruby:
		if opener == `"` {
			style.hole = "#{"
		}
	case PHP:
		style.multiline = true
	}
	return opener, style
}

// stringEnd reads from after a string's opening quote. A string that is not closed ends with its line or the text.
func (s *scanner) stringEnd(at int, style quoting, depth int) (end int, holes []Range) {
	for at < len(s.source) {
		rest := s.source[at:]
		switch {
		case strings.HasPrefix(rest, style.closer):
			return at + len(style.closer), holes
		case rest[0] == '\n' && !style.multiline:
			return at, holes
		case rest[0] == '\\' && !style.raw, style.hole == "{" && strings.HasPrefix(rest, "{{"):
			at += 2
		case style.hole != "" && depth < maxNesting && strings.HasPrefix(rest, style.hole):
			start := at + len(style.hole)
			at = s.holeEnd(start, style, depth)
			holes = append(holes, Range{Start: start, End: at})
		default:
			at++
		}
	}
	return len(s.source), holes
}

func (s *scanner) holeEnd(at int, outer quoting, depth int) int {
	open := 0
	for at < len(s.source) {
		c := s.source[at]
		switch {
		case c == '}' && open == 0, c == '\n' && !outer.multiline:
			return at
		case c == '}':
			open--
		case c == '{':
			open++
		case c == '`' && s.language == JavaScript:
			at, _ = s.stringEnd(at+1, outer, depth+1)
			continue
		}
		at++
	}
	return at
}

// patternLength measures a regular expression between slashes, where a division cannot stand.
func (s *scanner) patternLength(rest string) int {
	if s.language != JavaScript && s.language != Ruby {
		return 0
	}
	last := s.tokens.At(len(s.tokens) - 1)
	afterOperator := last.Kind == Punct && !last.Closes() && last.Text != "<"
	if !afterOperator && last.Text != "return" && !strings.HasSuffix(last.Text, "match") {
		return 0
	}
	inClass := false
	for i := 1; i < min(len(rest), maxLookahead) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return 0
}

var heredocOpener = text.Pattern(`^<<[<~-]['"]?([A-Za-z_]\w*)['"]?`)

// heredocLength measures a here document. One that is followed by more code on its first line is left as code.
func (s *scanner) heredocLength(rest string) int {
	if s.language != Ruby && s.language != PHP {
		return 0
	}
	found := heredocOpener().FindStringSubmatch(rest[:min(len(rest), maxLookahead)])
	if found == nil {
		return 0
	}
	length := lineLength(rest)
	if strings.TrimSpace(rest[len(found[0]):length]) != "" {
		return 0
	}
	for line := range strings.Lines(rest[length:]) {
		if words := strings.TrimLeft(line, " \t"); strings.HasPrefix(words, found[1]) {
			return length + len(line) - len(words) + len(found[1])
		}
		length += len(line)
	}
	return length
}
