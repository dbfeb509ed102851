// Package links finds the places in code and tests that name a requirement, and the test that each belongs to.
package links

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/trace"
)

// Link is a place in code or tests that names a requirement.
type Link struct {
	Requirement string `json:"requirement"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	// Test is the test that the mention belongs to. It is empty in code.
	Test string `json:"test,omitempty"`
	// Result is set for a test, once the matrix has looked for it among the runs.
	Result string `json:"result,omitempty"`
	// Orphan says that no requirement has this id, or that several have.
	Orphan bool `json:"orphan,omitempty"`
	// Candidates are the requirements that an orphan may mean, if several have its id.
	Candidates []string `json:"candidates,omitempty"`
	// Confirmed says that zl trace link made it, and that the test does not name the requirement.
	Confirmed bool `json:"confirmed,omitempty"`
	// Outdated says that it names another revision of the requirement.
	Outdated bool `json:"outdated,omitempty"`
}

const digits = "0123456789"

// fullWidthLetters are the bytes with which UTF-8 begins each full-width capital and digit.
const fullWidthLetters = "\xEF\xBC"

var (
	// idCandidate matches an OpenFastTrace id, or else any word that could be an id.
	idCandidate   = text.Pattern(`[\pL][\pL\w.-]*~[\pL\w.-]+~\d+|[\w./-]+`)
	withoutNumber = text.Pattern(`[\d.]+[a-z]?$`)
	// labelledList captures what follows "Requirement:", which is how OpenSpec and Kiro requirements are named.
	labelledList = text.Pattern(requirement.Label + `\s*:\s*(.+)`)
)

// Finder finds the mentions of a set of requirements.
type Finder struct {
	// idsBySpelling holds the requirements that each spelling may mean.
	idsBySpelling map[string][]string
	// stems are what any mention holds. Looking for them first spares most files a closer read.
	stems [][]byte
	// unspaced holds the ids that are not ASCII, the longest first. No space need set them apart.
	unspaced []string
	// anyID matches a word that is an id, whether a requirement has it or not.
	anyID *regexp.Regexp
}

// NewFinder prepares to find the requirements, and the ids that match idPattern and name none.
func NewFinder(requirements []trace.Requirement, idPattern string) (*Finder, error) {
	anyID, err := regexp.Compile(`^(?:` + idPattern + `)$`)
	if err != nil {
		return nil, err
	}
	f := &Finder{idsBySpelling: map[string][]string{}, anyID: anyID}
	stems := map[string]bool{}
	for _, r := range requirements {
		for _, spelling := range slices.Compact(spellingsOf(r)) {
			if !slices.Contains(f.idsBySpelling[spelling], r.ID) { // an id that is defined twice is still one id
				f.idsBySpelling[spelling] = append(f.idsBySpelling[spelling], r.ID)
			}
		}
		if r.Format != requirement.OpenFastTrace && len(r.ID) != utf8.RuneCountInString(r.ID) {
			f.unspaced = append(f.unspaced, r.ID)
		}
		for _, stem := range stemsOf(r) {
			stems[stem] = true
		}
	}
	slices.SortFunc(f.unspaced, func(a, b string) int { return len(b) - len(a) })
	for stem := range stems {
		f.stems = append(f.stems, []byte(stem))
	}
	return f, nil
}

func spellingsOf(r trace.Requirement) []string {
	switch r.Format {
	case requirement.OpenSpec, requirement.Kiro:
		return []string{r.ID, afterLabel(r.Short())}
	case requirement.OpenFastTrace:
		return []string{r.ID, withoutRevision(r.ID)}
	}
	return []string{r.ID, r.Short(), inTestName(r.Short())}
}

func stemsOf(r trace.Requirement) []string {
	prefix, _, _ := strings.Cut(withoutNumber().ReplaceAllString(r.Short(), ""), "~")
	switch r.Format {
	case requirement.OpenSpec, requirement.Kiro:
		return []string{"Requirement", "需求", "要求", "要件", strings.TrimSuffix(r.ID, r.Short())}
	case requirement.OpenFastTrace:
		return []string{prefix + "~"}
	}
	return []string{prefix}
}

// afterLabel is the spelling of a short id that counts only after "Requirement:".
func afterLabel(short string) string { return "Requirement:" + short }

// withoutRevision is the spelling that all revisions of an OpenFastTrace id share.
func withoutRevision(id string) string { return id[:strings.LastIndexByte(id, '~')+1] }

// inTestName is the spelling of a short id in a test's name, where case and separators vary.
func inTestName(short string) string {
	short = strings.ReplaceAll(short, "-", "")
	short = strings.ReplaceAll(short, "_", "")
	return "test:" + strings.ToLower(short)
}

func (f *Finder) mayMention(data []byte) bool {
	return slices.ContainsFunc(f.stems, func(stem []byte) bool { return bytes.Contains(data, stem) })
}

// In returns the mentions in one file.
func (f *Finder) In(name string, data []byte, isTest bool) []Link {
	if len(f.idsBySpelling) == 0 || isFixture(name) {
		return nil
	}
	hasStem := f.mayMention(data) || bytes.Contains(data, []byte(fullWidthLetters)) && f.mayMention([]byte(prose.Plain(string(data))))
	if !hasStem && !isTest {
		return nil
	}
	content := string(data)
	var mentioning []string // the lines in which ids are looked for
	if hasStem && isTest {
		mentioning = strings.Split(prose.Plain(withoutSamples(name, content)), "\n")
	} else if hasStem {
		mentioning = strings.Split(prose.Plain(content), "\n")
	}
	var links []Link
	var tests []declaration
	number := 0
	offset := 0
	for line := range strings.Lines(content) {
		number++
		if isTest && (hasStem || mayDeclareNumberedTest(line)) {
			if test := declaredTest(line, content[offset:]); test != "" {
				tests = append(tests, declaration{line: number, test: test})
				if id := f.idInTestName(test); id != "" {
					links = append(links, Link{Requirement: id, Path: name, Line: number})
				}
			}
		}
		if hasStem && f.mayMention([]byte(mentioning[number-1])) {
			links = append(links, f.inLine(name, number, mentioning[number-1])...)
		}
		offset += len(line)
	}
	if isTest && len(links) > 0 {
		return assignTests(links, tests, strings.Split(content, "\n"))
	}
	return links
}

// idInTestName returns the requirement that a name such as TestREQ1 or test_req_1_limit begins with, or "".
func (f *Finder) idInTestName(test string) string {
	rest := strings.TrimPrefix(test, "Test")
	rest = strings.TrimPrefix(rest, "test")
	rest = strings.TrimLeft(rest, "_")
	firstDigit := strings.IndexAny(rest, digits)
	if firstDigit < 0 || strings.Contains(rest, " ") {
		return ""
	}
	afterNumber := strings.TrimLeft(rest[firstDigit:], digits)
	ids := f.idsBySpelling[inTestName(rest[:len(rest)-len(afterNumber)])]
	if len(ids) != 1 {
		return ""
	}
	return ids[0]
}

func (f *Finder) inLine(name string, number int, line string) []Link {
	links := append(f.writtenIDs(line), f.labelledIDs(line)...)
	for i := range links {
		links[i].Path = name
		links[i].Line = number
	}
	return slices.CompactFunc(links, same)
}

func same(a, b Link) bool {
	return a.Requirement == b.Requirement && a.Line == b.Line && a.Test == b.Test && a.Outdated == b.Outdated
}

// writtenIDs finds the words of a line that are ids by themselves.
func (f *Finder) writtenIDs(line string) []Link {
	var links []Link
	for _, id := range f.unspaced {
		if strings.Contains(strings.ToLower(line), strings.ToLower(id)) {
			links = append(links, Link{Requirement: id})
			line = strings.ReplaceAll(line, id, " ")
		}
	}
	for _, word := range idCandidate().FindAllString(expandLists(line, f.knows), -1) {
		word = strings.Trim(word, "./-")
		switch {
		case f.knows(word):
			links = append(links, f.resolve(word, word))
		case f.isOtherRevision(word, line):
			link := f.resolve(word, withoutRevision(word))
			link.Outdated = true
			links = append(links, link)
		case f.anyID.MatchString(word):
			links = append(links, f.resolve(word, word))
		}
	}
	return links
}

// isOtherRevision reports whether a word that names no requirement is still meant as an OpenFastTrace id.
func (f *Finder) isOtherRevision(word, line string) bool {
	if strings.LastIndexByte(word, '~') <= 0 {
		return false
	}
	inCoverageTag := strings.Contains(line, ">"+word) || strings.Contains(line, "> "+word)
	return inCoverageTag || f.knows(withoutRevision(word))
}

// labelledIDs finds the requirements that are listed after "Requirement:".
func (f *Finder) labelledIDs(line string) []Link {
	groups := labelledList().FindStringSubmatch(line)
	if groups == nil {
		return nil
	}
	list := groups[1]
	var links []Link
	for _, item := range append(strings.Split(strings.ReplaceAll(list, "、", ","), ","), list) { // a title may have commas of its own
		for _, short := range []string{strings.Trim(item, " _*/\r"), requirement.TitleID(item)} {
			if f.knows(afterLabel(short)) {
				links = append(links, f.resolve(short, afterLabel(short)))
			}
		}
	}
	return links
}

func (f *Finder) knows(spelling string) bool { return len(f.idsBySpelling[spelling]) > 0 }

// resolve links to the one requirement that a spelling means, or else makes an orphan of what was written.
func (f *Finder) resolve(written, spelling string) Link {
	ids := f.idsBySpelling[spelling]
	if len(ids) != 1 {
		return Link{Requirement: written, Orphan: true, Candidates: ids}
	}
	return Link{Requirement: ids[0]}
}
