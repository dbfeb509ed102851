package workflow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/text"
)

// AuthoredGates lists the gates for which a written file can be marked.
func AuthoredGates() []string { return []string{"plan", "implementation", "verification"} }

// AuthoredFile is the usual place of the file for such a gate.
func (s *State) AuthoredFile(gate string) string {
	return s.Dir() + "/" + strings.ToUpper(gate) + ".md"
}

// Title is the heading of that file.
func (s *State) Title(gate string) string {
	return "# " + strings.ToUpper(gate[:1]) + gate[1:] + ": " + s.ID + "\n"
}

// Template is what that file holds before anyone has written in it.
func (s *State) Template(gate string) string {
	return s.Title(gate) + "\nStatus: pending\n\n<!-- " + s.hint(gate) + " -->\n\n- TBD\n"
}

func (s *State) hint(gate string) string {
	switch {
	case gate != "plan":
		return "What was checked, how, and what was found."
	case s.Kind == "debug":
		return "The cause, the evidence for it, and the fix that it calls for."
	}
	return "What will be done, in which order, and how each step will be checked. " +
		"To list tasks that agents can claim: zl plan --help"
}

// templateParts matches comments, headings of both forms, and labelled fields.
var templateParts = text.Pattern(`(?im)<!--(?s:.*?)-->` +
	`|^\s*#.*$|^.*\n[=]{3,}\s*$` +
	`|\b(status|evidence type|workflow)\W*:\W*[\w-]*|\bevidence:`)

var statusField = text.Pattern(`(?i)\bstatus[*_]*:[*_ ]*[\w-]+`)

// Substantial reports whether an authored file says more than a template does.
func Substantial(content, id string) bool {
	prose := templateParts().ReplaceAllString(strings.ReplaceAll(content, id, ""), " ")
	words := strings.FieldsFunc(strings.ToLower(prose), func(r rune) bool { return !unicode.IsLetter(r) })
	placeholders := []string{"tbd", "todo", "xxx", "done", "ok", "complete", "completed", "passed", "planned"}
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) > 1 && !slices.Contains(placeholders, word)
	})
}

// TextDigest pins what an authored file says, whatever its formatting, ticked boxes or status line.
func TextDigest(content string) string {
	return text.Digest(text.Essence(statusField().ReplaceAllString(content, "")))
}
