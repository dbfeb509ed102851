package evidence

import (
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
)

const maxHunksPerFile = 3

// edits lists what was changed in the base's tests, for a person to judge.
func (p *Replays) edits(ctx context.Context) ([]Failure, error) {
	edits, err := p.editedInlineTests(ctx)
	if err != nil {
		return nil, err
	}
	for _, change := range slices.Concat(p.subject.tests, p.subject.harness) {
		if change.Old == "" || len(edits) >= maxDiffs {
			continue
		}
		if compared, isText := p.runner.Repo.Compare(ctx, change); isText {
			edits = append(edits, describeHunks(change.Path, compared, 1)...)
		}
	}
	return edits, nil
}

// describeHunks describes the first hunks of a text that starts on firstLine of its file.
func describeHunks(name string, compared text.Edits, firstLine int) []Failure {
	hunks := compared.Hunks()
	var edits []Failure
	for _, hunk := range hunks[:min(len(hunks), maxHunksPerFile)] {
		line := firstChangedLine(hunk)
		edits = append(edits, Failure{ID: name, File: name, Line: line + firstLine - 1, Diff: formatHunk(name, hunk.Near(line))})
	}
	return edits
}

// editedInlineTests is changedInlineTests for the files that had tests at the base.
func (p *Replays) editedInlineTests(ctx context.Context) ([]Failure, error) {
	edits, err := p.changedInlineTests(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(edits, func(edit Failure) bool { return edit.Line == 0 }), nil
}

// changedInlineTests lists the changes to tests that live inside source files. The line is 0 where a file had none.
func (p *Replays) changedInlineTests(ctx context.Context) ([]Failure, error) {
	var edits []Failure
	for _, change := range p.subject.code {
		if !mayHoldTests(change) {
			continue
		}
		oldData, err := p.runner.Repo.Read(ctx, change.Old)
		if err != nil {
			// Nobody can say that its tests are the same, so the file is listed, without a diff.
			edits = append(edits, Failure{ID: change.Path, File: change.Path, Line: 1})
			continue
		}
		newData, err := p.runner.Repo.ReadWorking(git.File{Path: change.Path, Blob: change.New})
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", change.Path, err)
		}
		before, line := toolchain.InlineTests(change.Path, text.Decode(oldData))
		after, _ := toolchain.InlineTests(change.Path, text.Decode(newData))
		edits = append(edits, describeHunks(change.Path, text.Compare(before, after), line)...)
	}
	return edits, nil
}
