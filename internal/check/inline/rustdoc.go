package inline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

// The first group of each is one doc comment.
var (
	outerComment = text.Pattern(`(?m)^[ \t]*(///(?:[^/\r\n][^\r\n]*)?|/\*\*[^*/](?s:.*?)\*/)\r?$`)
	innerComment = text.Pattern(`(?m)^[ \t]*(//![^\r\n]*|/\*!(?s:.*?)\*/)`)
)

var (
	commentMark = text.Pattern(`^[ \t]*(///|//!|/\*[*!]|\*)?`)
	fence       = text.Pattern("^(?:```+|~~~+)(.*)$")
	// runnableFence matches each word with which rustdoc still takes a block for a test.
	runnableFence = text.Pattern(`^(rust|should_panic|no_run|compile_fail|test_harness|standalone_crate|edition\d+|E\d+|ignore-.+)$`)
)

// commentIn returns a gap's doc comments, from the first to the last.
func (f *rustFile) commentIn(gap lexer.Range, comment *regexp.Regexp) (lexer.Range, bool) {
	found := comment.FindAllStringSubmatchIndex(f.source[gap.Start:gap.End], -1)
	if len(found) == 0 {
		return lexer.Range{}, false
	}
	return lexer.Range{Start: gap.Start + found[0][2], End: gap.Start + found[len(found)-1][3]}, true
}

// addDocumentation adds the doc comments that lie between an item's attributes, or else the place for one.
func (f *rustFile) addDocumentation(gaps []lexer.Range, comment *regexp.Regexp, owner, key string, insertAt int) {
	documented := false
	for _, gap := range gaps {
		place, found := f.commentIn(gap, comment)
		if !found {
			continue
		}
		documented = true
		f.slots = append(f.slots, slot{
			Range:  place,
			kind:   documentationSlot,
			key:    f.keys.key("documentation of " + key),
			owner:  owner,
			tests:  docTests(f.source[place.Start:place.End]),
			indent: indentAt(f.source, place.Start),
			filler: blankComment(comment), // a lint may demand documentation
		})
	}
	if !documented {
		indent := indentAt(f.source, insertAt)
		f.slots = append(f.slots, slot{
			Range:  lexer.Range{Start: insertAt, End: insertAt},
			kind:   documentationSlot,
			key:    f.keys.key("documentation of " + key),
			indent: indent,
			after:  "\n" + indent,
		})
	}
}

func blankComment(comment *regexp.Regexp) string {
	if comment == innerComment() {
		return "//! ."
	}
	return "/// ."
}

// docTests lists the fenced blocks that rustdoc builds, each with its fence's words.
func docTests(comment string) []string {
	var tests, block []string
	inBlock := false
	isTest := false
	for line := range strings.Lines(comment) {
		line = strings.TrimSpace(commentMark().ReplaceAllString(line, ""))
		marks := fence().FindStringSubmatch(line)
		switch {
		case marks == nil && line != "":
			block = append(block, line)
		case marks == nil:
		case !inBlock:
			words := strings.FieldsFunc(marks[1], func(c rune) bool { return c == ',' || c == ' ' })
			isTest = !slices.ContainsFunc(words, func(word string) bool { return !runnableFence().MatchString(word) })
			block = slices.DeleteFunc(words, func(word string) bool { return word == "rust" })
			inBlock = true
		default:
			if isTest {
				tests = append(tests, strings.Join(block, "\n"))
			}
			inBlock = false
		}
	}
	if inBlock && isTest {
		tests = append(tests, strings.Join(block, "\n"))
	}
	return tests
}
