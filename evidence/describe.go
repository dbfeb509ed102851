package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/text"
)

const (
	// maxDiffs bounds how many findings of one replay carry a diff.
	maxDiffs    = 20
	maxDiffLine = 200
)

// describe says where a test stands or stood, and shows the edit that is the cause.
func (h *hearing) describe(s *standing, kind ChangeKind) TestChange {
	change := h.withEdit(s.edit, kind)
	change.ID = secret.Mask(text.Clip(s.test.ID, maxIDLength))
	change.Replayed = s.old == observe.Fails || s.old == observe.Hangs
	change.Detail = secret.Mask(h.detail(s, kind))
	if s.edit.NewLine > 0 && h.runner.Files.Get(change.File) != "" && len(s.edit.Files) <= 1 {
		change.Line = s.edit.NewLine
	}
	if change.File == "" {
		change.File, change.Line = h.firstMention(s.test.Name, s.edit.Files)
	}
	if s.now == observe.Passes && kind != Unjudged {
		change.Was = secret.Mask(s.edit.Was)
		change.Now = secret.Mask(s.edit.Now)
	}
	if h.missesOldTests() && !s.edit.Edited() {
		h.blameCode(&change)
	}
	return change
}

// firstMention places a test whose report names no file, by the old texts of the edited files.
func (h *hearing) firstMention(name string, edited []string) (file string, line int) {
	for _, old := range slices.Concat(h.renamed, h.harness) {
		before, _, found := strings.Cut(old.Old, name)
		if found && name != "" && slices.Contains(edited, old.Path) {
			return old.Path, 1 + strings.Count(before, "\n")
		}
	}
	return "", 0
}

func (h *hearing) withEdit(edit testedit.Edit, kind ChangeKind) TestChange {
	change := TestChange{Failure: Failure{File: edit.File, Line: edit.Line}, Kind: kind, Edit: edit.Digest}
	for _, name := range edit.Files {
		change.Causes = append(change.Causes, name, h.back.Path(name))
	}
	slices.Sort(change.Causes)
	change.Causes = slices.Compact(change.Causes)
	if len(h.changes) < maxDiffs {
		change.Diff = secret.Mask(edit.Diff)
	}
	return change
}

func (h *hearing) detail(s *standing, kind ChangeKind) string {
	var clauses []string
	switch {
	case len(s.successors) > 0 && !s.now.Ran():
		clauses = append(clauses, "it is now skipped")
	case !s.now.Ran() && s.edit.Found && !s.edit.Gone && caseOf(s.test, "") == "":
		clauses = append(clauses, "it is still there, and no longer runs")
	case s.edit.NewName != "" && s.now.Ran():
		clauses = append(clauses, "it is now called "+s.edit.NewName)
	}
	if s.old == observe.Hangs {
		clauses = append(clauses, "its old version hangs")
	}
	if kind == Unfixed && s.base <= observe.Passes {
		clauses = append(clauses, "zl saw it fail earlier in this work")
	}
	if kind == Unjudged && s.lacksName {
		s.doubt = cmp.Or(s.doubt, "its old version uses a name that the new code does not have")
	}
	if s.doubt != "" {
		clauses = append(clauses, s.doubt)
	}
	return strings.Join(clauses, "; ")
}

// describeCheck describes a check that stands for its tests, by all edits to them.
func (h *hearing) describeCheck(kind ChangeKind, detail string) TestChange {
	edit := h.edits.Explain(testedit.Test{})
	change := h.withEdit(edit, kind)
	change.ID = h.subject.Check
	change.Detail = secret.Mask(detail)
	for _, file := range slices.Concat(h.harness, h.renamed) {
		hunks := text.Compare(file.Old, file.New).Hunks()
		if len(hunks) > 0 && slices.Contains(edit.Files, file.Path) {
			change.File = file.Path
			change.Line = firstChangedLine(hunks[0])
			break
		}
	}
	return change
}

func firstChangedLine(hunk text.Edits) int {
	for _, edit := range hunk {
		if edit.Op != ' ' {
			return edit.Old
		}
	}
	return hunk[0].Old
}

func formatHunk(name string, hunk text.Edits) string {
	if len(hunk) == 0 {
		return ""
	}
	lines := []string{"--- " + name}
	for _, edit := range hunk {
		lines = append(lines, text.Clip(string(edit.Op)+edit.Text, maxDiffLine))
	}
	return secret.Mask(strings.Join(lines, "\n"))
}
