package evidence

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain/report"
)

const (
	// maxDiffs bounds how many findings of one replay carry a diff.
	maxDiffs    = 20
	maxDiffLine = 200
)

// describe finds where each old test stood, and the edit that silenced it.
func (p *Replays) describe(ctx context.Context, tests []report.Test) []Failure {
	if len(tests) == 0 {
		return nil
	}
	changed := slices.Concat(p.subject.tests, p.subject.harness)
	edits := map[string]text.Edits{}
	for _, change := range changed {
		if compared, isText := p.runner.Repo.Compare(ctx, change); isText {
			edits[change.Path] = compared
		}
	}
	failures := listFailures(p.runner.Files.With(git.Before(changed)), tests)
	for i := range failures {
		failure := &failures[i]
		p.placeAtDeclaration(failure, tests[i].Name, edits)
		cause := failure.File
		if edits[cause].Changed() == 0 && len(changed) > 0 {
			cause = p.likeliestCause()
		}
		hunk := edits[cause].Near(failure.Line)
		if failure.File == "" && len(hunk) > 0 {
			failure.File = cause
			failure.Line = firstChangedLine(hunk)
		}
		if i < maxDiffs {
			failure.Diff = formatHunk(cause, hunk)
		}
	}
	return failures
}

// placeAtDeclaration moves a failure to the line on which a changed file declared the test.
func (p *Replays) placeAtDeclaration(failure *Failure, testName string, edits map[string]text.Edits) {
	for _, change := range slices.Concat(p.subject.tests, p.subject.code) {
		if failure.File != "" && failure.File != change.Path {
			continue
		}
		if line := declarationLine(edits[change.Path], testName); line > 0 {
			failure.File = change.Path
			failure.Line = line
			return
		}
	}
}

// likeliestCause picks a file for a test whose own is unchanged: the harness, or else an edited file over an added one.
func (p *Replays) likeliestCause() string {
	if harness := p.subject.harness; len(harness) > 0 {
		return harness[len(harness)-1].Path
	}
	tests := p.subject.tests
	for _, change := range tests {
		if change.Old != "" {
			return change.Path
		}
	}
	return tests[len(tests)-1].Path
}

// declarationLine returns the line of the old text on which a test is declared, or 0.
func declarationLine(edits text.Edits, name string) int {
	name = name[strings.LastIndex(name, " > ")+1:]
	name = strings.TrimPrefix(name, "> ")
	identifier, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "/"), "/")
	if identifier == "" || len(edits) == 0 {
		return 0
	}
	const quote = "[\"'`]"
	asFunction := `\b(func|def|fn|void|fun) +` + regexp.QuoteMeta(identifier) + ` *\(`
	asArgument := quote + regexp.QuoteMeta(name) + quote + " *,"
	declares := regexp.MustCompile(asFunction + "|" + asArgument)
	for _, edit := range edits {
		if edit.Op != '+' && declares.MatchString(edit.Text) {
			return edit.Old
		}
	}
	return 0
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
