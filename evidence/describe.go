package evidence

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/evidence/internal/harness"
	"github.com/zl/zl/evidence/internal/report"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

// maxDiffs bounds how many findings of one replay carry a diff.
const maxDiffs = 20

// describe finds where each old test stood, and the edit that silenced it.
func (p *Replays) describe(ctx context.Context, tests []report.Test) []Failure {
	if len(tests) == 0 {
		return nil
	}
	changed := slices.Concat(p.subject.tests, p.subject.harness)
	compared := map[string]text.Edits{}
	for _, c := range changed {
		compared[c.Path], _ = p.stage.Repo.Compare(ctx, c)
	}
	baseFiles := *p.stage.Runner
	baseFiles.Files = p.stage.Files.With(git.Before(changed))
	failures := baseFiles.failures(tests)
	for i := range failures {
		failure := &failures[i]
		for _, c := range slices.Concat(p.subject.tests, p.subject.code) {
			if line := declaration(compared[c.Path], tests[i].Name); line > 0 && (failure.File == "" || failure.File == c.Path) {
				failure.File, failure.Line = c.Path, line
				break
			}
		}
		culprit := failure.File
		if compared[culprit].Changed() == 0 && len(changed) > 0 {
			culprit = likeliestCause(changed, len(p.subject.harness) > 0).Path
		}
		hunk := compared[culprit].Near(failure.Line)
		if failure.File == "" && len(hunk) > 0 {
			failure.File, failure.Line = culprit, firstChange(hunk)
		}
		if i < maxDiffs {
			failure.Diff = diff(culprit, hunk)
		}
	}
	return failures
}

// likeliestCause picks, for a test whose own file is unchanged, the harness, or
// else a file that was edited over one that was added.
func likeliestCause(changed []git.Change, harnessChanged bool) git.Change {
	if edited := slices.IndexFunc(changed, func(c git.Change) bool { return c.Old != "" }); edited >= 0 && !harnessChanged {
		return changed[edited]
	}
	return changed[len(changed)-1]
}

// declaration returns the line of the old text on which a test is declared, or 0.
func declaration(edits text.Edits, name string) int {
	name = name[strings.LastIndex(name, " > ")+1:]
	name = strings.TrimPrefix(name, "> ")
	identifier, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "/"), "/")
	if identifier == "" {
		return 0
	}
	declares := regexp.MustCompile(`\b(func|def|fn|void|fun) +` + regexp.QuoteMeta(identifier) + ` *\(|["'` + "`]" + regexp.QuoteMeta(name) + "[\"'`] *,")
	for _, edit := range edits {
		if edit.Op != '+' && declares.MatchString(edit.Text) {
			return edit.Old
		}
	}
	return 0
}

func firstChange(hunk text.Edits) int {
	return hunk[max(slices.IndexFunc(hunk, func(e text.Edit) bool { return e.Op != ' ' }), 0)].Old
}

func diff(name string, hunk text.Edits) string {
	if len(hunk) == 0 {
		return ""
	}
	lines := []string{"--- " + name}
	for _, edit := range hunk {
		lines = append(lines, text.Clip(string(edit.Op)+edit.Text, 200))
	}
	return secret.Mask(strings.Join(lines, "\n"))
}

// edits lists what was changed in the base's tests, for a person to judge.
func (p *Replays) edits(ctx context.Context) []Failure {
	edits := p.inlineEdits(ctx)
	for _, c := range slices.Concat(p.subject.tests, p.subject.harness) {
		if compared, ok := p.stage.Repo.Compare(ctx, c); ok && c.Old != "" && len(edits) < maxDiffs {
			edits = append(edits, edited(c.Path, compared, 1)...)
		}
	}
	return edits
}

// edited describes the hunks of a file, a few at most.
func edited(name string, compared text.Edits, fromLine int) []Failure {
	var edits []Failure
	for _, hunk := range compared.Hunks() {
		if line := firstChange(hunk); len(edits) < 3 {
			edits = append(edits, Failure{ID: name, File: name, Line: line + fromLine - 1, Diff: diff(name, hunk.Near(line))})
		}
	}
	return edits
}

// inlineEdits is inlineTests for the files that had tests at the base.
func (p *Replays) inlineEdits(ctx context.Context) []Failure {
	return slices.DeleteFunc(p.inlineTests(ctx), func(edit Failure) bool { return edit.Line == 0 })
}

// inlineTests lists the changes to tests that live inside source files. The line is 0 where a file had none.
func (p *Replays) inlineTests(ctx context.Context) []Failure {
	var edits []Failure
	for _, c := range p.subject.code {
		if !mayHoldTests(c) {
			continue
		}
		oldData, _ := p.stage.Repo.Read(ctx, c.Old)
		newData, _ := p.stage.Repo.ReadWorking(git.File{Path: c.Path, Blob: c.New})
		before, line := harness.InlineTests(c.Path, oldData)
		after, _ := harness.InlineTests(c.Path, newData)
		edits = append(edits, edited(c.Path, text.Compare(before, after), line)...)
	}
	return edits
}
