package setup

import (
	"context"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

// Notes is a survey of the code base, with the notes that were written from it.
type Notes struct {
	Survey survey.Survey
	Files  []planning.Written
}

// WriteNotes writes every note on the code base. Those that someone edited are kept.
func WriteNotes(ctx context.Context, p *project.Project) (Notes, error) {
	return writeNotes(ctx, p, survey.StatusNote, survey.StructureNote, survey.TestingNote, survey.StackNote, survey.ArchitectureNote)
}

// WriteStructureNote writes only the note on the top-level structure.
func WriteStructureNote(ctx context.Context, p *project.Project) (Notes, error) {
	return writeNotes(ctx, p, survey.StructureNote)
}

func writeNotes(ctx context.Context, p *project.Project, names ...string) (Notes, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Notes{}, err
	}
	if err := p.Store.Prepare(); err != nil {
		return Notes{}, err
	}
	taken := survey.Take(p.PresentPolicy(worktree.Files), worktree.Files)
	written, err := taken.Write(p.Store, names...)
	return Notes{Survey: taken, Files: written}, err
}

// FindNotes says which of the notes that Init writes exist.
func FindNotes(p *project.Project) Presence {
	return presenceOf(p, survey.StatusNote, survey.StructureNote, survey.TestingNote)
}
