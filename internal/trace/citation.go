// Package trace ties work to documents: citations that notice when their text
// changes, golden questions, audits of answers and wording, and the matrix from
// requirements to tests.
package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/text"
)

// Reference names lines of a document. Without a Line it names all of it.
type Reference struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"endLine,omitempty"`
}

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
	extensions = `\.(?i:md|markdown|mdx|rst|adoc|txt|csv|docx|xlsx|pdf)`
	lineRange  = `(?:(?:[:：]|#L)(\d+)(?:-L?(\d+))?)?`
)

func reference(found []string) Reference {
	r := Reference{Path: strings.TrimPrefix(strings.ReplaceAll(found[1], `\`, "/"), "./")}
	r.Line, _ = strconv.Atoi(found[2])
	r.EndLine, _ = strconv.Atoi(found[3])
	return r
}

// ParseReference reads path, path:line or path:first-last.
func ParseReference(s string) (Reference, bool) {
	found := regexp.MustCompile(`^(.+` + extensions + `)` + lineRange + `$`).FindStringSubmatch(strings.TrimSpace(s))
	if found == nil || strings.Contains(s, "://") {
		return Reference{}, false
	}
	return reference(found), true
}

// References finds the references in prose, and returns the prose without them.
// exists tells where a path begins if it has spaces, or if the text has none.
func References(prose string, exists func(path string) bool) (found []Reference, rest string) {
	quoted := "[`\\[]([^`\\[\\]\\n]+?" + extensions + ")" + lineRange + "[`\\]]"
	bare := `([^\s` + "`" + `\[\]()（）「」<>"'，、。；;,:：]+` + extensions + `)\b` + lineRange
	rest = regexp.MustCompile(`\w+://\S+`).ReplaceAllString(prose, " ")
	rest = regexp.MustCompile(`\[[^\]\n]*`+extensions+lineRange+`\]\(`).ReplaceAllString(rest, "(") // a link's label repeats its target
	rest = regexp.MustCompile(`([^\s(（]+`+extensions+`):(\d+),(\d+)`).ReplaceAllString(rest, "$1:$2 $1:$3")
	rest = quoteExisting(rest, exists)
	for _, pattern := range []*regexp.Regexp{regexp.MustCompile(quoted), regexp.MustCompile(bare)} {
		rest = pattern.ReplaceAllStringFunc(rest, func(match string) string {
			r := reference(pattern.FindStringSubmatch(match))
			lead := ""
			for i := range r.Path {
				if (i == 0 || r.Path[i-1] >= 0x80 || r.Path[i-1] == ' ') && exists(r.Path[i:]) {
					lead, r.Path = r.Path[:i], r.Path[i:]
					break
				}
			}
			if !slices.Contains(found, r) {
				found = append(found, r)
			}
			return lead + " "
		})
	}
	return found, rest
}

// quoteExisting puts backticks around the references to files whose names hold spaces or brackets.
func quoteExisting(prose string, exists func(path string) bool) string {
	const longest = 200
	var b strings.Builder
	done := 0
	for _, at := range regexp.MustCompile(`(`+extensions+`)\b`+lineRange).FindAllStringSubmatchIndex(prose, -1) {
		for start := max(done, at[0]-longest); start < at[0]; start++ {
			if name := prose[start:at[3]]; strings.ContainsAny(name, " ()（）「」，、,") && !strings.ContainsAny(name, "\n`") && name[0] != '/' && exists(name) {
				b.WriteString(prose[done:start] + "`" + prose[start:at[1]] + "`")
				done = at[1]
				break
			}
		}
	}
	return b.String() + prose[done:]
}

// Citation pins a reference by what it says: the whole sentences that its lines touch. It holds none of their text.
type Citation struct {
	Reference
	Sentences int    `json:"sentences"`
	Digest    string `json:"digest"`
}

func (r Reference) touched(lines []extract.Line) []extract.Sentence {
	return slices.DeleteFunc(extract.Sentences(lines), func(s extract.Sentence) bool {
		return r.Line > 0 && (s.Last < r.Line || s.First > max(r.Line, r.EndLine))
	})
}

func said(sentences []extract.Sentence) string {
	parts := make([]string, len(sentences))
	for i, sentence := range sentences {
		parts[i] = sentence.Text
	}
	return strings.Join(parts, " ")
}

func essences(sentences []extract.Sentence) []string {
	parts := make([]string, len(sentences))
	for i, sentence := range sentences {
		parts[i] = text.Essence(sentence.Text)
	}
	return parts
}

// Pin cites a reference, and returns the text that it pinned.
func Pin(r Reference, lines []extract.Line) (Citation, string, error) {
	sentences := r.touched(lines)
	if len(sentences) == 0 {
		return Citation{}, "", fmt.Errorf("%s has no text", r)
	}
	return Citation{r, len(sentences), text.Digest(essences(sentences)...)}, said(sentences), nil
}

// Follow returns the line at which the cited text stands now, the nearest if there are several, or 0.
func (c Citation) Follow(lines []extract.Line) (line int) {
	sentences := extract.Sentences(lines)
	parts := essences(sentences)
	distance := func(n int) int { return max(n-c.Line, c.Line-n) }
	for i := 0; c.Sentences > 0 && i+c.Sentences <= len(parts) && (c.Line > 0 || c.Sentences == len(parts)); i++ {
		if text.Digest(parts[i:i+c.Sentences]...) == c.Digest && (line == 0 || distance(sentences[i].First) < distance(line)) {
			line = sentences[i].First
		}
	}
	return line
}

// Successor returns the text that has most likely taken the place of what was cited, given that text if it is known.
func (c Citation) Successor(lines []extract.Line, before string) (after string, line int) {
	sentences := extract.Sentences(lines)
	best := 0.5
	for i := 0; before != "" && c.Line > 0 && i < len(sentences); i++ {
		candidate := said(sentences[i:min(i+c.Sentences, len(sentences))])
		if likeness := text.Likeness(before, candidate); likeness > best {
			best, after, line = likeness, candidate, sentences[i].First
		}
	}
	if after == "" && (before == "" || c.Line == 0) {
		return said(c.touched(lines)), c.Line
	}
	return after, line
}

// Standing is what has become of a citation.
type Standing struct {
	Citation
	// Now is where the text, or its successor, stands.
	Now Reference `json:"now"`
	// Problem is empty while the text still says what it said.
	Problem string `json:"problem,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
}
