package overview

import (
	"context"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// filesWithDiffs bounds how many changed files are compared.
const filesWithDiffs = 20

// Piece is a changed file or a written note, with its diff or its text.
type Piece struct {
	// Label says what became of the file, or which gate the note is for.
	Label string
	Path  string
	// Text is empty for a file that was not compared.
	Text string
}

// Result returns what the user is asked to accept: the change, and then what was written.
func Result(ctx context.Context, p *project.Project, j *judge.Judgement) []Piece {
	var pieces []Piece
	for i, changed := range j.Facts.Change {
		if changed.Exempt && j.Facts.Effect() != workflow.ChangesCode {
			continue
		}
		piece := Piece{Label: changed.Verb(), Path: changed.Path}
		if i < filesWithDiffs {
			if edits, compared := p.Repo.Compare(ctx, changed.Change); compared {
				piece.Text = edits.Unified()
			}
		}
		pieces = append(pieces, piece)
	}
	for _, gate := range workflow.AuthoredGates() {
		if mark, marked := j.Workflow.Marks[gate]; marked {
			pieces = append(pieces, Piece{Label: gate, Path: mark.Path, Text: p.ReadText(mark.Path)}) // its gate has vouched for it
		}
	}
	return pieces
}
