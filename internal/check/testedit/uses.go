package testedit

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

// uses collects the names and strings in a test and in all that it calls.
type uses struct {
	test     Test
	words    map[string]bool
	pending  []string
	literals []string
}

func newUses(test Test) *uses { return &uses{test: test, words: map[string]bool{}} }

func (u *uses) add(pieces ...piece) {
	for _, p := range pieces {
		u.literals = append(u.literals, p.literals()...)
		for _, word := range p.words() {
			if !u.words[word] {
				u.words[word] = true
				u.pending = append(u.pending, word)
			}
		}
	}
}

// usedDifferences finds the edits to the hooks around a test, and to the helpers that either version of it reaches.
func (c *Change) usedDifferences(own *versions, old, present *unit, used *uses) []difference {
	for _, u := range []*unit{old, present} {
		for ; u != nil; u = u.parent {
			used.add(u.piece())
		}
	}
	files := []*versions{own}
	for _, file := range c.tests {
		if file != own && file.isCode() && isVisible(file, own) {
			files = append(files, file)
		}
	}
	var hooks, helpers []difference
	for _, file := range files {
		hook := difference{path: file.Path, before: file.before.setup(old), after: file.after.setup(present)}
		if file == own && present != nil || file != own && setsUpOthers(file, own) {
			used.add(hook.before, hook.after)
			hooks = append(hooks, hook)
		}
	}
	for len(used.pending) > 0 {
		word := used.pending[0]
		used.pending = used.pending[1:]
		for _, file := range files {
			helper := difference{
				path:   file.Path,
				before: file.before.helper(word, old, file == own),
				after:  file.after.helper(word, present, file == own),
			}
			used.add(helper.before, helper.after)
			// What a deleted test used goes with it, and says nothing more.
			if present != nil {
				helpers = append(helpers, helper)
			}
		}
	}
	return slices.DeleteFunc(slices.Concat(helpers, hooks), difference.isEmpty)
}

// isVisible reports whether a test can use the helpers of another file.
func isVisible(file, own *versions) bool {
	if file.before.language != own.before.language {
		return false
	}
	samePackage := file.before.language == lexer.Go && path.Dir(file.Path) == path.Dir(own.Path)
	return samePackage || !file.hasTests() || strings.Contains(own.Old, stem(file.Path))
}

// setsUpOthers reports whether the hooks of a file run for the tests of another.
func setsUpOthers(file, own *versions) bool {
	folder := path.Dir(file.Path)
	if path.Base(file.Path) == "conftest.py" {
		return folder == "." || strings.HasPrefix(own.Path, folder+"/")
	}
	if file.before.language == lexer.Go {
		return folder == path.Dir(own.Path)
	}
	return !file.hasTests() && strings.Contains(own.Old, stem(file.Path))
}

func (v *versions) hasTests() bool {
	isTest := func(u *unit) bool { return u.role == testRole }
	return slices.ContainsFunc(v.before.units, isTest) || slices.ContainsFunc(v.after.units, isTest)
}

// setup joins the statements that run for a test.
func (d *document) setup(test *unit) piece {
	joined := piece{doc: d}
	for _, u := range d.units {
		if u.role == setupRole && (u.parent == nil || test != nil && test.within(u.parent)) {
			joined.append(u.piece())
		}
	}
	return joined
}

// helper joins the declarations of a name that a test can see. Imports count only in the test's own file.
func (d *document) helper(name string, test *unit, ownFile bool) piece {
	joined := piece{doc: d}
	for _, u := range d.helpers[name] {
		isScoped := d.language == lexer.JavaScript || d.language == lexer.Ruby
		hidden := isScoped && ownFile && test != nil && !test.within(u.parent)
		if !hidden && (ownFile || u.role != importRole) {
			joined.append(u.piece())
		}
	}
	return joined
}

func (p *piece) append(more piece) {
	p.texts = append(p.texts, more.texts...)
	p.indexes = append(p.indexes, more.indexes...)
}

func stem(name string) string {
	base, _, _ := strings.Cut(path.Base(name), ".")
	if base == "" {
		return path.Base(name)
	}
	return base
}

// dataDifferences finds the changed data files that a test names, or else those in a folder that it names.
func (c *Change) dataDifferences(testFile string, used *uses) []difference {
	parts := map[string]bool{}
	for _, literal := range used.literals {
		for _, part := range strings.FieldsFunc(literal, func(c rune) bool { return strings.ContainsRune("/\\ ", c) }) {
			parts[part] = true
		}
	}
	caseNames := strings.FieldsFunc(used.test.Name, func(c rune) bool { return strings.ContainsRune("/[] ", c) })
	var named, nearby []difference
	for _, file := range c.tests {
		base := path.Base(file.Path)
		switch {
		case file.Path == testFile, file.isCode() && !parts[base]:
		case file.isCode() && (file.hasTests() || strings.Contains(base, ".") && used.words[stem(base)]):
		case base == path.Base(testFile)+".snap":
			named = append(named, snapshotDifferences(file.File, used.test.Name)...)
		case parts[base], parts[stem(base)], slices.Contains(caseNames, stem(base)), slices.Contains(caseNames, base):
			named = append(named, wholeFile(file.File)...)
		case file.Old != "" && slices.ContainsFunc(strings.Split(path.Dir(file.Path), "/"), func(f string) bool { return f != "." && parts[f] }):
			nearby = append(nearby, wholeFile(file.File)...)
		}
	}
	if len(named) > 0 {
		return named
	}
	// A test that names a file in a folder is not taken to read the others there.
	namesFile := slices.ContainsFunc(slices.Collect(maps.Keys(parts)), dataFileName().MatchString)
	if namesFile {
		return nil
	}
	return nearby
}

var (
	dataFileName  = text.Pattern(`^[\w-]+\.[a-z]{2,6}$`)
	snapshotEntry = text.Pattern("(?ms)^exports\\[`(.*?) \\d+`\\] = .*?`;$")
)

// snapshotDifferences compares a test's own entries in a snapshot file of Jest or Vitest.
func snapshotDifferences(file File, name string) []difference {
	plain := func(title string) string { return " " + strings.ReplaceAll(title, " > ", " ") }
	entries := func(source string) string {
		var own strings.Builder
		for _, entry := range snapshotEntry().FindAllStringSubmatch(strings.ReplaceAll(source, "\r", ""), -1) {
			title, _, _ := strings.Cut(plain(entry[1]), ": ")
			if strings.HasSuffix(plain(name), title) || strings.HasSuffix(plain(entry[1]), plain(name)) {
				own.WriteString(entry[0] + "\n")
			}
		}
		return own.String()
	}
	if entries(file.Old) == "" {
		return nil
	}
	return wholeFile(File{Path: file.Path, Old: entries(file.Old), New: entries(file.New)})
}

// guesses lists the harness, then the support files. For a test that was not found, it lists the files with tests too.
func (c *Change) guesses(found bool) []difference {
	var edited, added []difference
	for _, file := range c.harness {
		edited = append(edited, wholeFile(file)...)
	}
	for _, file := range c.tests {
		isListed := slices.ContainsFunc(c.harness, func(harness File) bool { return harness.Path == file.Path })
		switch {
		case isListed, file.onlyAdds():
		case file.Old == "":
			added = append(added, wholeFile(file.File)...)
		case !found || !file.hasTests() || file.focuses():
			edited = append(edited, wholeFile(file.File)...)
		}
	}
	return append(edited, added...)
}
