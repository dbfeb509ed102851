package shortcuts

import (
	"strings"
	"unicode"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// page is the new version of a file that has a hit.
type page struct {
	name, content string
	lines         []string
	// added and comments go by line number, and are filled in when they are first needed.
	added    map[int]bool
	comments map[int]string
}

func (s *search) page(name string) *page {
	if s.pages[name] == nil {
		content := s.present(name)
		s.pages[name] = &page{name: name, content: content, lines: strings.Split(content, "\n")}
	}
	return s.pages[name]
}

func (p *page) line(number int) string {
	if number < 1 || number > len(p.lines) {
		return ""
	}
	return p.lines[number-1]
}

const excuseMark = "zl:allow"

var (
	excuseForm = text.Pattern(excuseMark + `\s+([a-z,-]+)[\s:]+(.*)`)
	// preamble matches a line that may stand between an excuse and its code: a comment, a decorator or an attribute.
	preamble = text.Pattern(`^\s*(//|#|/?\*|@|<!--)`)
)

// excuse returns the reason that a comment on the line, or just above it, gives for a rule.
// For something that is gone, the comment may be anywhere in the file.
func (p *page) excuse(rule string, line int) string {
	if !strings.Contains(p.content, excuseMark) {
		return ""
	}
	if p.comments == nil {
		p.comments = commentsByLine(p.name, p.content)
	}
	first, last := line, line
	for first > 1 && preamble().MatchString(p.line(first-1)) {
		first--
	}
	if line == 0 {
		last = len(p.lines)
	}
	for number := last; number >= first; number-- {
		reason := reasonFor(rule, p.comments[number])
		if reason != "" {
			return reason
		}
	}
	return ""
}

func reasonFor(rule, comment string) string {
	parts := excuseForm().FindStringSubmatch(comment)
	if parts == nil || !oneOf(rule, strings.Split(parts[1], ",")...) {
		return ""
	}
	reason := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(parts[2]), "*/"), "-->")
	reason = strings.Trim(reason, " -")
	if !strings.ContainsFunc(reason, unicode.IsLetter) || reason == "REASON" {
		return ""
	}
	return reason
}

func commentsByLine(name, content string) map[int]string {
	byLine := map[int]string{}
	if !syntax.Knows(name) {
		for i, line := range strings.Split(content, "\n") {
			byLine[i+1] = line[len(withoutComment(line)):]
		}
		return byLine
	}
	for _, c := range syntax.Scan(lexer.LanguageOf(name), content).Comments {
		byLine[c.Line] = c.Text
	}
	return byLine
}
