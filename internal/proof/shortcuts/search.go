package shortcuts

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// These bound the cost of a verdict, which every command and hook asks for.
const (
	largestFile = 512 << 10
	// A search reads this much of the new side of a change, and as much of the old.
	mostBytes = 4 << 20
	mostFiles = 1000
	// mostTests bounds the test files that are asked about a suspicion.
	mostTests = 200
)

// search is the state of one call of Find.
type search struct {
	Change
	old, changed, others shelf
	// changes holds the changed files by their paths.
	changes map[string]git.Change
	unread  []string

	pages  map[string]*page
	tests  []git.File
	parsed map[string]*source
}

// shelf reads each file once, until its allowance is spent.
type shelf struct {
	read  func(git.File, int64) ([]byte, error)
	texts map[string]string
	bytes int
}

var errAllowanceSpent = errors.New("the change is too large")

func (s *shelf) text(file git.File) (string, error) {
	content, isRead := s.texts[file.Path]
	if isRead || file.Blob == "" || file.Blob.Link() || file.Blob.Submodule() {
		return content, nil
	}
	if s.bytes >= mostBytes || len(s.texts) >= mostFiles {
		return "", errAllowanceSpent
	}
	data, err := s.read(file, largestFile)
	if err != nil {
		return "", err
	}
	if !text.Binary(data) {
		content = text.Decode(data)
	}
	s.bytes += len(data)
	s.texts[file.Path] = content
	return content, nil
}

func newSearch(change Change) *search {
	s := &search{
		Change:  change,
		old:     shelf{read: change.ReadOld, texts: map[string]string{}},
		changed: shelf{read: change.ReadNew, texts: map[string]string{}},
		others:  shelf{read: change.ReadNew, texts: map[string]string{}},
		changes: make(map[string]git.Change, len(change.Changed)),
		pages:   map[string]*page{},
		parsed:  map[string]*source{},
	}
	for _, c := range change.Changed {
		s.changes[c.Path] = c
	}
	return s
}

func (s *search) before(c git.Change) (string, error) {
	return s.old.text(git.File{Path: c.Path, Blob: c.Old})
}

func (s *search) after(c git.Change) (string, error) {
	return s.changed.text(git.File{Path: c.Path, Blob: c.New})
}

// sides reads both versions of a file. One that cannot be read is noted, and gives false.
func (s *search) sides(c git.Change) (before, after string, ok bool) {
	before, oldErr := s.before(c)
	after, newErr := s.after(c)
	if oldErr != nil || newErr != nil {
		s.unread = append(s.unread, c.Path)
		return "", "", false
	}
	return before, after, true
}

// present returns any file as it is now, or "" if it cannot be read. It serves only to settle a suspicion.
func (s *search) present(name string) string {
	c, isChanged := s.changes[name]
	if isChanged {
		content, _ := s.after(c)
		return content
	}
	content, _ := s.others.text(git.File{Path: name, Blob: s.Files.Get(name)})
	return content
}

// parsedTest returns the syntax of a file that tests are looked for in.
func (s *search) parsedTest(name string) *source {
	if s.parsed[name] == nil {
		s.parsed[name] = parse(name, s.present(name), s.roleOf(name))
	}
	return s.parsed[name]
}

// testsNear lists the test files in a file's language, those that are most likely to be about it first.
func (s *search) testsNear(name string) []string {
	if s.tests == nil {
		isTest := func(f git.File) bool { return syntax.Knows(f.Path) && s.roleOf(f.Path) == syntax.TestCode }
		s.tests = append([]git.File{}, s.Files.Filter(isTest)...)
	}
	var byName, changed, beside, others []string
	for _, test := range s.tests {
		_, isChanged := s.changes[test.Path]
		switch {
		case lexer.LanguageOf(test.Path) != lexer.LanguageOf(name):
		case subjectOf(test.Path) == subjectOf(name):
			byName = append(byName, test.Path)
		case isChanged:
			changed = append(changed, test.Path)
		case path.Dir(test.Path) == path.Dir(name):
			beside = append(beside, test.Path)
		default:
			others = append(others, test.Path)
		}
	}
	near := slices.Concat(byName, beside, changed, others)
	return near[:min(len(near), mostTests)]
}

func (s *search) roleOf(name string) syntax.Role { return syntax.RoleOf(s.Policy, s.TestSupport, name) }

var testAffix = text.Pattern(`^test[_-]|([._-](test|spec)s?|Tests?|IT)$`)

// subjectOf gives a source file and its test file the same name.
func subjectOf(name string) string {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return strings.ToLower(testAffix().ReplaceAllString(stem, ""))
}
