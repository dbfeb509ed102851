// Package missing recognises a test that failed only because one side of a change lacks a name or a file.
// Such a failure says nothing of how that side behaves.
package missing

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

var complaint = sync.OnceValue(func() *regexp.Regexp {
	phrases := []string{
		"is not a function", "is not a constructor", "is not defined", "does not provide an export", "not exported",
		"has no attribute", "does not have the attribute", "cannot import name", "no module named", "unexpected keyword argument",
		"cannot find module", "failed to load url", "failed to resolve import",
		"undefined method", "undefined local variable", "uninitialized constant", "call to undefined", "nosuchmethod",
		"no such file", "not found", "does not exist", "can't open", "cannot open",
	}
	return regexp.MustCompile("(?i)" + strings.Join(phrases, "|"))
})

var exported = text.Pattern(`(?:\bexport +(?:async +)?(?:const|let|var|function|class|enum) +|\bexports\.)([\w$]+)`)

// Side is the changed code as one side of a change has it, by path.
type Side map[string]string

// Names is what one side of a change lacks, and the other has.
type Names struct {
	words   map[string]bool
	exports map[string]bool
	files   []string
}

// From finds what lacking lacks. A name that it so much as mentions is not missing, since its own use of it may be the bug.
func From(lacking, other Side) Names {
	names := Names{words: map[string]bool{}, exports: map[string]bool{}}
	for file, source := range other {
		if _, has := lacking[file]; !has {
			names.files = append(names.files, file)
		}
		for w := range wordsOf(source) {
			names.words[w] = true
		}
		for _, found := range exported().FindAllStringSubmatch(source, -1) {
			names.exports[found[1]] = true
		}
	}
	for _, source := range lacking {
		for w := range wordsOf(source) {
			delete(names.words, w)
			delete(names.exports, w)
		}
		names.files = slices.DeleteFunc(names.files, func(file string) bool { return strings.Contains(source, path.Base(file)) })
	}
	return names
}

// Explain reports whether a failure's message complains of one of the names. source is the test's text, if it is known.
func (n Names) Explain(message, source string) bool {
	for line := range strings.Lines(message) {
		if complaint().MatchString(line) && n.namedIn(complaint().ReplaceAllString(line, " ")) {
			return true
		}
	}
	// JavaScript reads a missing export as undefined, and does not say its name.
	if !strings.Contains(message, "undefined") {
		return false
	}
	for w := range wordsOf(source) {
		if n.exports[w] {
			return true
		}
	}
	return false
}

func (n Names) namedIn(line string) bool {
	words := wordsOf(line)
	for _, file := range n.files {
		base := path.Base(file)
		if strings.Contains(line, base) || words[strings.TrimSuffix(base, path.Ext(base))] {
			return true
		}
	}
	for w := range words {
		if n.words[w] && !isWording(w) {
			return true
		}
	}
	return false
}

// isWording knows the words of the messages themselves, which new code may well be the first to use.
func isWording(w string) bool {
	common := []string{"module", "object", "name", "from", "or", "directory", "open", "for", "an", "got", "type", "default", "E"}
	return strings.HasSuffix(w, "Error") || slices.Contains(common, w)
}

var word = text.Pattern(`[\p{L}_$][\p{L}\p{N}_$]*`)

func wordsOf(source string) map[string]bool {
	words := map[string]bool{}
	for _, w := range word().FindAllString(source, -1) {
		words[w] = true
	}
	return words
}
