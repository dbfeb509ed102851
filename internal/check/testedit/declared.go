package testedit

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// Declared is a test as one text declares it.
type Declared struct {
	File string
	Name string
	Span
	unit *unit
}

func declare(u *unit) Declared {
	return Declared{File: u.doc.path, Name: u.name, Span: u.span(), unit: u}
}

// Declarations lists the tests in a text.
func Declarations(name, source string) []Declared { return parse(name, source).tests() }

func (d *document) tests() []Declared {
	var tests []Declared
	for _, u := range d.units {
		isBenchmark := d.language == lexer.Go && strings.HasPrefix(u.name, "Benchmark")
		if u.role == testRole && !isBenchmark {
			tests = append(tests, declare(u))
		}
	}
	return tests
}

// Is reports whether a test of this file, as a report names it, is this one or one of its cases.
func (d Declared) Is(test Test) bool {
	if d.unit.fit(test.Name) == 0 {
		return false
	}
	found, _ := d.unit.doc.locate(Test{ID: test.ID, Name: test.Name})
	return found == d.unit
}

// Test returns the test as a report might give it.
func (d Declared) Test() Test {
	name := d.Name
	for group := d.unit.parent; group != nil; group = group.parent {
		switch {
		case group.title > 0:
			name = group.name + " > " + name
		case group.name != "" && d.unit.title == 0:
			name = group.name + "::" + name
		}
	}
	return Test{ID: d.File + "::" + name, Name: name, File: d.File, Line: d.First}
}

// Without returns a text in which the tests that start on the given lines are blank. Every line keeps its number.
func Without(name, source string, lines []int) string {
	d := parse(name, source)
	var out strings.Builder
	copied := 0
	for _, test := range d.tests() {
		start := d.tokens[test.unit.Start].Start
		if !slices.Contains(lines, test.First) || start < copied {
			continue
		}
		out.WriteString(source[copied:start])
		if d.language == lexer.Python {
			out.WriteString("pass") // a class may not be empty
		}
		copied = d.tokens[test.unit.End-1].End
		out.WriteString(strings.Repeat("\n", strings.Count(source[start:copied], "\n")))
	}
	return out.String() + source[copied:]
}

// Successor returns what an old test has become, in its place, moved or under another name.
func (c *Change) Successor(test Test) (Declared, bool) {
	file, old := c.locate(test)
	if old == nil {
		return Declared{}, false
	}
	present := c.successor(file, old)
	if present == nil {
		return Declared{}, false
	}
	return declare(present), true
}

// Reached lists the old tests that are gone, or were edited, or use a helper or a hook that was.
func (c *Change) Reached() []Declared {
	supportChanged := slices.ContainsFunc(c.tests, func(file *versions) bool {
		return slices.ContainsFunc(file.changedUnits(), func(u *unit) bool { return u.role != testRole })
	})
	var reached []Declared
	for _, file := range c.tests {
		for _, test := range file.before.tests() {
			present := c.successor(file, test.unit)
			stays := present != nil && present.doc == file.after
			if !stays || len(ownDifferences(test.unit, present, "")) > 0 ||
				supportChanged && len(c.usedDifferences(file, test.unit, present, newUses(test.Test()))) > 0 {
				reached = append(reached, test)
			}
		}
	}
	return reached
}

// changedUnits lists the units of either text that the other lacks, or has in another form.
func (v *versions) changedUnits() []*unit {
	if v.Old == v.New {
		return nil
	}
	var changed []*unit
	for _, sides := range [][2]*document{{v.before, v.after}, {v.after, v.before}} {
		for _, u := range sides[0].units {
			if !u.piece().equal(sides[1].byKey[u.key].piece()) {
				changed = append(changed, u)
			}
		}
	}
	return changed
}

// Spread says how far the effect of an edit can go.
type Spread int

// The spreads, from the narrowest.
const (
	// ToNone is an edit that only adds tests, or changes only comments and formatting.
	ToNone Spread = iota
	// ToReached is an edit that only the tests in Reached can notice. They are functions, which a runner can select by name.
	ToReached
	// ToUsers is an edit that any test in the file can notice, and any that uses the file.
	ToUsers
	// ToAll is an edit that changes something for the whole process.
	ToAll
)

// Spread tells how far the edit to one of the changed test files can go.
func (c *Change) Spread(name string) Spread {
	at := slices.IndexFunc(c.tests, func(file *versions) bool { return file.Path == name })
	if at < 0 {
		return ToUsers
	}
	file := c.tests[at]
	isAbsent := file.Old == "" || file.New == ""
	switch {
	case !file.isCode() && isAbsent: // an empty file may be the one that was added or deleted
		return ToUsers
	case file.onlyAdds():
		return ToNone
	case !file.isCode():
		return ToUsers
	}
	changed := file.changedUnits()
	language := file.before.language
	switch {
	case language != lexer.Go && (file.focuses() || slices.ContainsFunc(changed, (*unit).patches)):
		return ToAll
	case language != lexer.Go && language != lexer.Python, !file.hasTests(), file.focuses():
		return ToUsers
	case slices.ContainsFunc(changed, file.actsUnnamed):
		return ToUsers
	}
	return ToReached
}

// patches recognises a statement at the top of a file that alters what other files see.
func (u *unit) patches() bool {
	if u.role != setupRole || u.parent != nil {
		return false
	}
	d := u.doc
	isMain := d.language == lexer.Python && d.mentions(u.Range, "__name__")
	if isMain || d.tokens.Is(u.Start, "const", "let", "var", "def", "@", "pytestmark") {
		return false
	}
	assigns := d.find(u.Range, "=") > u.Start+1
	return assigns || d.mentions(u.Range, "setattr", "patch", "defineProperty", "assign", "stub", "before", "beforeEach")
}

// actsUnnamed reports whether a unit can matter to a test that never names it.
func (v *versions) actsUnnamed(u *unit) bool {
	isAdded := v.before.byKey[u.key] == nil
	switch u.role {
	case setupRole:
		return true
	case testRole, groupRole: // in Python a second declaration takes the place of the first
		return isAdded && u.doc.language == lexer.Python && !strings.HasSuffix(u.key, "#1")
	case importRole:
		return slices.Contains([]string{"_", ".", "*", ""}, u.name)
	case helperRole:
		isMethod := u.doc.language == lexer.Go && u.doc.tokens.Is(u.Start, "func") && u.doc.tokens.Is(u.Start+1, "(")
		return isMethod && !isAdded || !u.isHarmless(nil)
	}
	return false
}
