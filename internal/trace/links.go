package trace

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Link is a place in code or tests that names a requirement.
type Link struct {
	Requirement string `json:"requirement"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	// Test is the test that the mention belongs to. It is empty in code.
	Test string `json:"test,omitempty"`
	// Orphan says that no requirement has this id, or that several have. Outdated says that it names another revision.
	Orphan   bool `json:"orphan,omitempty"`
	Outdated bool `json:"outdated,omitempty"`
}

// Linker finds mentions of a set of requirements.
type Linker struct {
	ids map[string][]string // the requirements that each spelling may mean
	// stems are what any mention begins with. Looking for them first spares most files a closer read.
	stems                      [][]byte
	token, id, named, declares *regexp.Regexp
}

// NewLinker prepares to find requirements, and the ids that match pattern and name none.
func NewLinker(requirements []Requirement, pattern string) *Linker {
	l := &Linker{ids: map[string][]string{}, token: regexp.MustCompile(`[\pL][\pL\w.-]*~[\pL\w.-]+~\d+|[\w./-]+`), id: regexp.MustCompile(`^(?:` + pattern + `)$`),
		named:    regexp.MustCompile(`Requirements?\s*[:：]\s*(.+)`),
		declares: regexp.MustCompile(`^\s*(?:func (Test\w*)\(|(?:async )?def (test\w*)\(|(?:(?:public|async|pub) )*(?:void|fn|fun) (\w+)\(|(?:await )?(?:t\.)?(?:test|it|describe)(?:\.\w+)?\(\s*["'` + "`" + `]((?:\\.|[^\\\n])+?)["'` + "`" + `]\s*,)`)}
	stems := map[string]bool{}
	for _, r := range requirements {
		spellings := []string{r.ID, r.Short()}
		stem, _, _ := strings.Cut(strings.TrimRight(r.Short(), "0123456789."), "~")
		switch r.Format {
		case "openspec", "kiro":
			spellings[1], stem, stems[r.ID[:len(r.ID)-len(r.Short())]] = "Requirement:"+r.Short(), "Requirement", true
		case "openfasttrace":
			spellings[1], stem = r.ID[:strings.LastIndexByte(r.ID, '~')+1], stem+"~"
		default:
			spellings = append(spellings, "test:"+fold(r.Short()))
		}
		for _, spelling := range slices.Compact(spellings) {
			l.ids[spelling] = append(l.ids[spelling], r.ID)
		}
		stems[stem] = true
	}
	for stem := range stems {
		l.stems = append(l.stems, []byte(stem))
	}
	return l
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")

// fold spells an id as it can be written in a test's name.
func fold(s string) string { return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(s)) }

func (l *Linker) mayMention(data []byte) bool {
	return slices.ContainsFunc(l.stems, func(stem []byte) bool { return bytes.Contains(data, stem) })
}

// Links returns the mentions in one file.
func (l *Linker) Links(name string, data []byte, isTest bool) []Link {
	mentions := l.mayMention(data)
	if !mentions && !isTest || len(l.ids) == 0 {
		return nil
	}
	var links []Link
	var tests []Link // the declarations
	content, number, end := string(data), 0, 0
	for line := range strings.Lines(content) {
		number, end = number+1, end+len(line)
		if isTest && mayDeclare(line, mentions) {
			declaration := line
			if strings.HasSuffix(strings.TrimSpace(line), "(") { // a formatter has put the name on the next line
				declaration = content[end-len(line) : min(end+500, len(content))]
			}
			if found := l.declares.FindStringSubmatch(declaration); found != nil {
				tests = append(tests, Link{Line: number, Test: unescape.Replace(strings.Join(found[1:], ""))})
				links = append(links, l.inTestName(name, tests[len(tests)-1])...)
			}
		}
		if mentions && l.mayMention([]byte(line)) {
			links = append(links, l.inLine(name, number, line)...)
		}
	}
	if isTest && len(links) > 0 {
		return attach(links, tests, strings.Split(content, "\n"))
	}
	return links
}

// mayDeclare is a quick test that spares most lines the regular expression.
func mayDeclare(line string, fileMentions bool) bool {
	return fileMentions || len(line) < 200 && strings.Contains(line, "est") && strings.ContainsAny(line, "0123456789") &&
		(strings.HasPrefix(line, "func Test") || strings.Contains(line, "def test") || strings.Contains(line, "void test") || strings.Contains(line, "fn test"))
}

// inTestName finds an id in a name such as TestREQ1 or test_req_1_limit.
func (l *Linker) inTestName(name string, test Link) (links []Link) {
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(test.Test, "Test"), "test"), "_")
	start := strings.IndexAny(rest, "0123456789")
	if start < 0 || strings.Contains(rest, " ") {
		return nil
	}
	end := len(rest) - len(strings.TrimLeft(rest[start:], "0123456789"))
	if ids := l.ids["test:"+fold(rest[:end])]; len(ids) == 1 {
		links = append(links, Link{Requirement: ids[0], Path: name, Line: test.Line})
	}
	return links
}

func (l *Linker) inLine(name string, number int, line string) (links []Link) {
	add := func(written, spelling string, outdated bool) {
		link := Link{Requirement: written, Path: name, Line: number, Orphan: len(l.ids[spelling]) != 1, Outdated: outdated}
		if !link.Orphan {
			link.Requirement = l.ids[spelling][0]
		}
		links = append(links, link)
	}
	for _, token := range l.token.FindAllString(line, -1) {
		token = strings.Trim(token, "./-")
		switch tilde := strings.LastIndexByte(token, '~'); {
		case len(l.ids[token]) > 0:
			add(token, token, false)
		case tilde > 0 && (len(l.ids[token[:tilde+1]]) > 0 || strings.Contains(line, ">"+token) || strings.Contains(line, "> "+token)):
			add(token, token[:tilde+1], true)
		case l.id.MatchString(token):
			add(token, token, false)
		}
	}
	if found := l.named.FindStringSubmatch(line); found != nil {
		for _, written := range append(strings.Split(found[1], ","), found[1]) {
			for _, short := range []string{strings.Trim(written, " _*/\r"), text.Slug(written, 80)} {
				if spelling := "Requirement:" + short; len(l.ids[spelling]) > 0 {
					add(short, spelling, false)
				}
			}
		}
	}
	return slices.Compact(links)
}

// attach gives each mention its test: the one that it stands on or directly
// above, or else the one that it is in. One above them all belongs to all, and
// one between them to none.
func attach(links, tests []Link, lines []string) (attached []Link) {
	isPreamble := func(line string) bool {
		return strings.TrimLeft(line, " \t") != "" && strings.ContainsAny(strings.TrimLeft(line, " \t")[:1], "/#*@")
	}
	indent := func(number int) int { return len(lines[number-1]) - len(strings.TrimLeft(lines[number-1], " \t")) }
	for _, link := range links {
		next := slices.IndexFunc(tests, func(t Link) bool { return t.Line >= link.Line })
		owners := tests
		switch {
		case next >= 0 && !slices.ContainsFunc(lines[link.Line-1:tests[next].Line-1], func(line string) bool { return !isPreamble(line) }):
			owners = tests[next : next+1]
		case next != 0 && len(tests) > 0:
			previous := tests[len(tests)-1]
			if next > 0 {
				previous = tests[next-1]
			}
			if owners = []Link{previous}; indent(link.Line) <= indent(previous.Line) {
				owners = []Link{{}}
			}
		}
		for _, owner := range owners {
			link.Test = owner.Test
			attached = append(attached, link)
		}
		if len(owners) == 0 {
			link.Test = link.Path // a script that is a test as a whole
			attached = append(attached, link)
		}
	}
	return slices.Compact(attached)
}
