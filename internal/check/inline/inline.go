// Package inline finds the tests that live inside source files, and moves them from one version of a file to another.
// It knows Python's doctests, Rust's test modules and doc tests, and Vitest's in-source tests. It works on texts alone.
package inline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// MaxFileSize is the size past which a file is not searched for tests.
const MaxFileSize = 2 << 20

// A slot is a place in a file that holds tests, or that could.
type slot struct {
	// Range is the text that other tests would replace. It is empty where they would be inserted.
	lexer.Range
	kind slotKind
	// key is the same for the same place in another version of the file.
	key string
	// owner is the qualified name of what a documentation slot describes.
	owner string
	// tests is what the slot's tests say, without prose and formatting. It is empty if it has none.
	tests []string
	// indent starts each line of a documentation slot but the first.
	indent string
	// before and after surround an insertion, and filler takes the place of tests that are removed.
	before, after, filler string
	// scope is the key of the slot at which its tests go into a file that lacks this one.
	scope string
}

type slotKind int

const (
	// The zero value is a test, a module of tests, or code that has taken the name of one.
	_ slotKind = iota
	// helperSlot is code that only a test build has. The rest of that build may need it, so it is never removed.
	helperSlot
	documentationSlot
)

// A dialect is one language's way to keep tests in source files.
type dialect struct {
	// signs are texts of which a file with tests has at least one.
	signs []string
	slots func(source string) []slot
}

func dialectOf(name string) dialect {
	switch lexer.LanguageOf(name) {
	case lexer.Python:
		return dialect{signs: []string{prompt}, slots: pythonSlots}
	case lexer.Rust:
		return dialect{signs: []string{"test", "```", "~~~"}, slots: rustSlots}
	case lexer.JavaScript:
		return dialect{signs: []string{"import.meta.vitest"}, slots: vitestSlots}
	}
	return dialect{}
}

func (d dialect) showsIn(source string) bool {
	return len(source) <= MaxFileSize && slices.ContainsFunc(d.signs, func(sign string) bool { return strings.Contains(source, sign) })
}

// MayHold reports whether a source file is of a kind that can have tests inside it.
func MayHold(name string) bool { return dialectOf(name).slots != nil }

// slotsWithTests returns the places of a text that hold tests.
func slotsWithTests(name, source string) []slot {
	d := dialectOf(name)
	if !d.showsIn(source) {
		return nil
	}
	return slices.DeleteFunc(d.slots(source), func(s slot) bool { return len(s.tests) == 0 })
}

// Changed reports whether two versions of a file have different tests inside them. Prose and formatting do not count.
func Changed(name, before, after string) bool {
	same := func(a, b slot) bool { return slices.Equal(a.tests, b.tests) }
	return !maps.EqualFunc(byKey(slotsWithTests(name, before)), byKey(slotsWithTests(name, after)), same)
}

// Edited reports whether the tests of the old version were changed or removed.
// Tests in new places do not count, and neither do examples that follow the old ones.
func Edited(name, before, after string) bool {
	present := byKey(slotsWithTests(name, after))
	return slices.ContainsFunc(slotsWithTests(name, before), func(old slot) bool {
		tests := present[old.key].tests
		if old.kind == documentationSlot {
			tests = tests[:min(len(tests), len(old.tests))]
		}
		return !slices.Equal(old.tests, tests)
	})
}

// Documentation is a docstring or a doc comment with examples that are run as tests.
type Documentation struct {
	lexer.Range
	// Owner is the name of what it describes, qualified within its file by dots. It is empty for the file itself.
	Owner string
	// Examples holds each example's code and, in Python, its expected output after a NUL.
	Examples []string
}

// Documented lists the documentation with tests in a source file.
func Documented(name, source string) []Documentation {
	var found []Documentation
	for _, s := range slotsWithTests(name, source) {
		if s.kind == documentationSlot {
			found = append(found, Documentation{Range: s.Range, Owner: s.owner, Examples: s.tests})
		}
	}
	return found
}

// indentAt returns the white space that starts the line of a place in a text.
func indentAt(source string, at int) string {
	const widest = 200
	window := source[max(at-widest, 0):at]
	line := window[strings.LastIndexByte(window, '\n')+1:]
	return indentOf(line)
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// counter tells apart the places that have the same name.
type counter map[string]int

func (c counter) key(name string) string {
	c[name]++
	return name + "#" + strconv.Itoa(c[name])
}

func qualify(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "." + name
}
