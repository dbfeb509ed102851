// Package testedit says what a change did to the text of one test: where the test is, whether it was edited, which edit
// explains a finding, and what it expects now. It works on texts alone, and disregards comments and formatting.
// A Change is not safe for concurrent use.
package testedit

import (
	"path"
	"slices"

	"github.com/zl/zl/internal/check/lexer"
)

// File is a file before and after a change. A text is empty where the file is absent.
type File struct {
	Path string
	Old  string
	New  string
}

// Test is a test as a report gives it. Only Name is needed; Line is a line in the old text.
type Test struct {
	ID   string
	Name string
	File string
	Line int
	// Source is the text of File, if the change left that file alone. It shows which helpers the test uses.
	Source string
}

// Span is a range of lines, both ends included.
type Span struct{ First, Last int }

// Find returns the lines of a test in a text of its file.
func Find(source string, test Test) (Span, bool) {
	found, _ := parse(test.File, source).locate(test)
	if found == nil {
		return Span{}, false
	}
	return found.span(), true
}

// Cause says where the edit to a test lies.
type Cause int

// The causes, of which the first that applies is shown.
const (
	// None means that nothing was changed that the test could depend on.
	None Cause = iota
	// Own is an edit to the test itself, or to the head of a group around it.
	Own
	// Helper is an edit to a helper, table, fixture, hook or import that the test uses.
	Helper
	// Data is an edit to a snapshot or a data file that the test uses.
	Data
	// Guess stands for the changed harness and support files, where the test is not seen to use anything that changed.
	Guess
)

// Edit is what a change did to one test.
type Edit struct {
	// File and Line say where the test was declared in the old text, and NewLine where it is now. Each may be unknown.
	File    string
	Line    int
	NewLine int
	// Found says that the test's declaration was found, and Gone that the new text has none.
	Found bool
	Gone  bool
	// NewName is the name of the test that took its place, if it was renamed.
	NewName string
	Cause   Cause
	// Diff shows the edit. It is not masked.
	Diff string
	// Files lists the changed files that hold the edit, and Digest identifies it.
	Files  []string
	Digest string
	// Was and Now are the old and the new expected value, or empty where that is not clear.
	Was string
	Now string
}

// Edited reports whether the test, or something that it is seen to use, was changed.
func (e Edit) Edited() bool { return e.Cause != None && e.Cause != Guess }

// Change holds the changed test files and harness files.
type Change struct {
	tests   []*versions
	harness []File
	// unchanged caches the files that callers gave as Source.
	unchanged map[string]*versions
}

// versions is a file with both of its texts parsed.
type versions struct {
	File
	before *document
	after  *document
}

func parseVersions(file File) *versions {
	return &versions{File: file, before: parse(file.Path, file.Old), after: parse(file.Path, file.New)}
}

// isCode reports whether the file's statements are understood. Code in a folder of test data is data.
func (v *versions) isCode() bool {
	isData := containsAny("/"+v.Path, "/testdata/", "/__snapshots__/")
	return v.before.language != lexer.Unknown && v.after.language != lexer.Unknown && !isData
}

// NewChange reads the changed test files, with their helpers and data, and the changed harness files.
// Renames are to be applied to the old texts first, and a moved file is given once, under its new path.
func NewChange(tests, harness []File) *Change {
	c := &Change{harness: harness, unchanged: map[string]*versions{}}
	for _, file := range tests {
		c.tests = append(c.tests, parseVersions(file))
	}
	for _, file := range harness {
		isListed := slices.ContainsFunc(tests, func(test File) bool { return test.Path == file.Path })
		if path.Base(file.Path) == "conftest.py" && !isListed {
			c.tests = append(c.tests, parseVersions(file))
		}
	}
	return c
}

// Explain finds the edit to a test.
func (c *Change) Explain(test Test) Edit {
	file, old := c.locate(test)
	edit := Edit{File: test.File, Line: test.Line}
	var own, helpers []difference
	uses := newUses(test)
	if old != nil {
		present := c.successor(file, old)
		edit.File = file.Path
		edit.Line = old.span().First
		edit.Found = true
		edit.Gone = present == nil
		if present != nil {
			edit.NewLine = present.span().First
		}
		if present != nil && present.name != old.name {
			edit.NewName = present.name
		}
		own = ownDifferences(old, present, test.Name)
		helpers = c.usedDifferences(file, old, present, uses)
	} else if file != nil {
		own = wholeFile(file.File)
	}
	data := c.dataDifferences(edit.File, uses)
	switch {
	case len(own) > 0:
		edit.Cause = Own
		edit.describe(own, slices.Concat(own, helpers, data))
	case len(helpers) > 0:
		edit.Cause = Helper
		edit.describe(helpers, slices.Concat(helpers, data))
	case len(data) > 0:
		edit.Cause = Data
		edit.describe(data, data)
	default:
		guesses := c.guesses(old != nil)
		if len(guesses) > 0 {
			edit.Cause = Guess
		}
		edit.describe(guesses, guesses)
	}
	return edit
}

// locate finds the old declaration of a test. It returns the file alone if the test is not found in it.
func (c *Change) locate(test Test) (*versions, *unit) {
	at := slices.IndexFunc(c.tests, func(file *versions) bool { return file.Path == test.File })
	var named *versions
	switch {
	case at >= 0:
		named = c.tests[at]
	case test.Source != "":
		if c.unchanged[test.File] == nil {
			c.unchanged[test.File] = parseVersions(File{Path: test.File, Old: test.Source, New: test.Source})
		}
		named = c.unchanged[test.File]
	}
	var best *unit
	bestScore := 0
	if named != nil {
		best, bestScore = named.before.locate(test)
	}
	// A report may give the place of the failure, which can be in a helper's file.
	if bestScore > 1 {
		return named, best
	}
	test.Line = 0
	for _, file := range c.tests {
		found, score := file.before.locate(test)
		if found == nil || named != nil && path.Dir(file.Path) != path.Dir(named.Path) && file.before.language == lexer.Go {
			continue
		}
		if score += pathFit(file.Path, test.ID); score > bestScore {
			named = file
			best = found
			bestScore = score
		}
	}
	return named, best
}

// pathFit prefers the file whose folder or name is a part of a test's id.
func pathFit(name, id string) int {
	fit := 0
	for _, part := range []string{path.Base(path.Dir(name)), stem(name)} {
		if part != "." && containsAny(id, part) {
			fit += len(part)
		}
	}
	return fit
}

// successor finds a test in the new texts: in its place, moved, or under another name with much the same body.
func (c *Change) successor(file *versions, old *unit) *unit {
	if present := file.after.byKey[old.key]; present != nil {
		return present
	}
	const (
		sameTest     = 0.7
		mostCompared = 200
	)
	var best *unit
	bestLikeness := sameTest
	compared := 0
	body := old.piece().texts
	for _, other := range slices.Concat([]*versions{file}, c.tests) {
		for _, u := range other.after.units {
			if u.role != old.role || other.before.byKey[u.key] != nil {
				continue
			}
			if u.name == old.name {
				return u
			}
			if other != file || compared == mostCompared {
				continue
			}
			compared++
			if likeness := lexer.Likeness(body, u.piece().texts); likeness > bestLikeness {
				best = u
				bestLikeness = likeness
			}
		}
	}
	return best
}

func ownDifferences(old, present *unit, reported string) []difference {
	oldIndexes, hadRow := old.withoutOtherRows(reported)
	own := difference{path: old.doc.path, before: old.doc.piece(oldIndexes)}
	if present == nil {
		return []difference{own}
	}
	newIndexes, hasRow := present.withoutOtherRows(reported)
	own.after = present.doc.piece(newIndexes)
	if hadRow != hasRow {
		own.before = old.piece()
		own.after = present.piece()
	}
	found := []difference{own}
	for old.parent != nil || present.parent != nil {
		found = append(found, difference{path: own.path, before: old.parent.piece(), after: present.parent.piece()})
		if old.parent == nil || present.parent == nil {
			break
		}
		old = old.parent
		present = present.parent
	}
	return slices.DeleteFunc(found, difference.isEmpty)
}
