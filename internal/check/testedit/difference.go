package testedit

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/text"
)

const (
	maxDiffParts = 3
	maxDiffLines = 20
	maxDiffLine  = 200
)

// difference is two versions of some code, or of a text that is not code.
type difference struct {
	path    string
	before  piece
	after   piece
	oldText string
	newText string
}

func (d difference) isEmpty() bool { return d.before.equal(d.after) && d.oldText == d.newText }

// wholeFile returns a file's difference, if it has one.
func wholeFile(file File) []difference {
	whole := difference{path: file.Path}
	if v := parseVersions(file); v.isCode() {
		whole.before = v.before.whole()
		whole.after = v.after.whole()
	} else {
		whole.oldText = strings.ReplaceAll(file.Old, "\r\n", "\n")
		whole.newText = strings.ReplaceAll(file.New, "\r\n", "\n")
	}
	if whole.isEmpty() {
		return nil
	}
	return []difference{whole}
}

// OfTexts describes the edit to some texts, line by line.
func OfTexts(files []File) Edit {
	var differences []difference
	for _, file := range files {
		differences = append(differences, difference{path: file.Path, oldText: file.Old, newText: file.New})
	}
	edit := Edit{Cause: Guess}
	edit.describe(differences, differences)
	return edit
}

func (d *document) whole() piece {
	all := unit{Range: lexer.Range{End: len(d.tokens)}, doc: d}
	return all.piece()
}

// describe fills in the diff of the differences that are shown, and the digest of all.
func (e *Edit) describe(shown, all []difference) {
	var diffs, digests []string
	for _, d := range shown[:min(len(shown), maxDiffParts)] {
		diffs = append(diffs, d.diff())
	}
	for _, d := range all {
		digests = append(digests, d.digest())
		e.Files = append(e.Files, d.path)
		if d.after.doc != nil {
			e.Files = append(e.Files, d.after.doc.path)
		}
	}
	slices.Sort(digests)
	slices.Sort(e.Files)
	e.Files = slices.Compact(e.Files)
	e.Diff = strings.Join(diffs, "\n")
	e.Digest = text.Digest(digests...)[:16]
	if len(shown) == 1 && e.Cause != Guess {
		e.Was, e.Now = shown[0].values()
	}
}

// digest covers all of the code, but only the changed lines of other text, without blank lines and indentation.
func (d difference) digest() string {
	parts := slices.Concat(d.before.texts, []string{"\x01"}, d.after.texts)
	isSettings := slices.ContainsFunc([]string{".toml", ".ini", ".cfg", ".sh", ".yml", ".yaml", "Makefile"}, func(ending string) bool {
		return strings.HasSuffix(d.path, ending)
	})
	for _, edit := range text.Compare(d.oldText, d.newText) {
		line := edit.Text
		if isSettings {
			line = strings.TrimSpace(line)
		}
		isComment := isSettings && (line == "" || line[0] == '#')
		if edit.Op != ' ' && !isComment {
			parts = append(parts, string(edit.Op)+line)
		}
	}
	return text.Digest(parts...)
}

func (d difference) diff() string {
	if text.Binary([]byte(d.oldText)) || text.Binary([]byte(d.newText)) {
		return "--- " + d.path + "\n (binary)"
	}
	before, after := d.oldText, d.newText
	if before == after {
		before = d.before.lines()
		after = d.after.lines()
	}
	lines := []string{"--- " + d.path}
	for _, hunk := range text.Compare(before, after).Hunks() {
		for _, edit := range shorten(hunk) {
			lines = append(lines, text.Clip(string(edit.Op)+edit.Text, maxDiffLine))
		}
	}
	return strings.Join(lines[:min(len(lines), 1+maxDiffLines)], "\n")
}

// shorten leaves room for the added lines of a hunk that removes many.
func shorten(hunk text.Edits) text.Edits {
	if len(hunk) <= maxDiffLines || !slices.ContainsFunc(hunk, func(edit text.Edit) bool { return edit.Op == '+' }) {
		return hunk
	}
	removed := 0
	return slices.DeleteFunc(slices.Clone(hunk), func(edit text.Edit) bool {
		if edit.Op == '-' {
			removed++
		}
		return edit.Op == '-' && removed > maxDiffLines/2
	})
}
