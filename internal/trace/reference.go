package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zl/zl/internal/text"
)

// Reference names lines of a document. Without a Line it names all of it.
type Reference struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
}

// String writes the reference as path, path:line or path:first-last.
func (r Reference) String() string {
	switch {
	case r.EndLine > r.Line:
		return fmt.Sprintf("%s:%d-%d", r.Path, r.Line, r.EndLine)
	case r.Line > 0:
		return fmt.Sprintf("%s:%d", r.Path, r.Line)
	}
	return r.Path
}

const (
	extension = `\.(?i:md|markdown|mdx|rst|adoc|txt|csv|docx|xlsx|pdf)`
	// lineRange captures the first and the last line of :3, :3-5 or #L3-L5.
	lineRange = `(?:(?:[:：]|#L)(\d+)(?:-L?(\d+))?)?`
)

// These three capture a path, a first line and a last line.
var (
	wholeReference  = text.Pattern(`^(.+` + extension + `)` + lineRange + `$`)
	quotedReference = text.Pattern("[`\\[]([^`\\[\\]\\n]+?" + extension + ")" + lineRange + "[`\\]]")
	bareReference   = text.Pattern(`([^\s` + "`" + `\[\]()（）「」<>"'，、。；;,:：]+` + extension + `)\b` + lineRange)
)

var (
	webAddress   = text.Pattern(`\w+://\S+`)
	linkLabel    = text.Pattern(`\[[^\]\n]*` + extension + lineRange + `\]\(`)
	twoLines     = text.Pattern(`([^\s(（]+` + extension + `):(\d+),(\d+)`)
	referenceEnd = text.Pattern(`(` + extension + `)\b` + lineRange)
)

func referenceFrom(groups []string) Reference {
	path := strings.ReplaceAll(groups[1], `\`, "/")
	line, _ := strconv.Atoi(groups[2]) // an absent number is 0
	endLine, _ := strconv.Atoi(groups[3])
	return Reference{Path: strings.TrimPrefix(path, "./"), Line: line, EndLine: endLine}
}

// ParseReference reads path, path:line or path:first-last.
func ParseReference(s string) (Reference, bool) {
	groups := wholeReference().FindStringSubmatch(strings.TrimSpace(s))
	if groups == nil || strings.Contains(s, "://") {
		return Reference{}, false
	}
	return referenceFrom(groups), true
}

// References finds the references in a text, and returns the text without them.
// exists tells where a path begins if it has spaces, or if the text has none.
func References(text string, exists func(path string) bool) (found []Reference, rest string) {
	rest = webAddress().ReplaceAllString(text, " ")
	rest = linkLabel().ReplaceAllString(rest, "(") // a link's label only repeats its target
	rest = twoLines().ReplaceAllString(rest, "$1:$2 $1:$3")
	rest = quoteExisting(rest, exists)
	for _, form := range []*regexp.Regexp{quotedReference(), bareReference()} {
		rest = form.ReplaceAllStringFunc(rest, func(match string) string {
			reference := referenceFrom(form.FindStringSubmatch(match))
			start := pathStart(reference.Path, exists)
			wordsBefore := reference.Path[:start]
			reference.Path = reference.Path[start:]
			if !slices.Contains(found, reference) {
				found = append(found, reference)
			}
			return wordsBefore + " "
		})
	}
	return found, rest
}

// pathStart returns the offset at which an existing path begins, when words have run into it. It is 0 if none does.
func pathStart(candidate string, exists func(path string) bool) int {
	for i := range candidate {
		mayBegin := i == 0 || candidate[i-1] >= utf8.RuneSelf || candidate[i-1] == ' '
		if mayBegin && exists(candidate[i:]) {
			return i
		}
	}
	return 0
}

// quoteExisting puts backticks around the references to files whose names hold spaces or brackets.
func quoteExisting(text string, exists func(path string) bool) string {
	const longestPath = 200
	var quoted strings.Builder
	copied := 0
	for _, at := range referenceEnd().FindAllStringSubmatchIndex(text, -1) {
		extensionStart := at[0]
		pathEnd := at[3]
		end := at[1]
		for start := max(copied, extensionStart-longestPath); start < extensionStart; start++ {
			path := text[start:pathEnd]
			if needsQuotes(path) && exists(path) {
				quoted.WriteString(text[copied:start] + "`" + text[start:end] + "`")
				copied = end
				break
			}
		}
	}
	return quoted.String() + text[copied:]
}

func needsQuotes(path string) bool {
	canBeQuoted := !strings.ContainsAny(path, "\n`") && path[0] != '/'
	return canBeQuoted && strings.ContainsAny(path, " ()（）「」，、,")
}
