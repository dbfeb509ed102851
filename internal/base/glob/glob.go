// Package glob matches project paths against the pattern lists in zl's settings.
package glob

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether the list covers path. A pattern covers what it matches
// and everything below that; "!pattern" takes paths out again; the last pattern
// that applies decides.
func Match(patterns []string, path string) bool {
	matched := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		wouldChange := matched == negated
		if wouldChange && covers(Clean(pattern), path) {
			matched = !negated
		}
	}
	return matched
}

// Valid reports whether pattern is well formed and stays inside the project.
func Valid(pattern string) bool {
	pattern = Clean(strings.TrimPrefix(pattern, "!"))
	return pattern != "" && !isWithin(pattern, "..") && doublestar.ValidatePattern(pattern)
}

// Split cuts a comma-separated list, leaving alternatives such as {a,b} whole.
func Split(list string) []string {
	depth := 0
	parts := strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return r == ',' && depth == 0
	})
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// Clean drops the ./ and the slashes around a pattern.
func Clean(pattern string) string {
	if pattern == "." || pattern == "./" {
		return "**"
	}
	return strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
}

// isWithin reports whether path is folder, or lies below it.
func isWithin(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}

func covers(pattern, path string) bool {
	// A literal comparison comes first, for names such as app/[id]/page.tsx.
	if pattern == "**" || isWithin(path, pattern) {
		return true
	}
	if !strings.ContainsAny(pattern, `*?[{\`) {
		return false
	}
	if doublestar.MatchUnvalidated(pattern, path) {
		return true
	}
	// "src/*" must not reach into subfolders; "packages/*/src" names folders.
	last := pattern[strings.LastIndexByte(pattern, '/')+1:]
	return !strings.Contains(last, "*") && doublestar.MatchUnvalidated(pattern+"/**", path)
}
