package matrix

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// archived is the state of a requirement of finished work, which no audit asks about.
const archived = "archived"

// Archived returns the requirements of finished milestones and changes.
func Archived(p *project.Project) (Matrix, error) {
	requirements, err := archivedRequirements(p, p.Settings.Policy)
	if err != nil {
		return Matrix{}, err
	}
	var m Matrix
	for _, r := range requirements {
		m.Rows = append(m.Rows, Row{Requirement: r, State: archived, Code: []links.Link{}, Tests: []links.Link{}, Proofs: []trace.Proof{}})
	}
	return m, nil
}

func archivedRequirements(p *project.Project, settings planning.Policy) ([]trace.Requirement, error) {
	names := docs.ListBelow(p, p.Glob(requirement.Archives()))
	if len(names) == 0 {
		return nil, nil
	}
	return Requirements(p, settings, names)
}

// withoutArchived drops the orphans that name a requirement of finished work.
func withoutArchived(p *project.Project, settings planning.Policy, mentions []links.Link) ([]links.Link, error) {
	isUnknown := func(link links.Link) bool { return link.Orphan && !link.Confirmed && len(link.Candidates) == 0 }
	if !slices.ContainsFunc(mentions, isUnknown) {
		return mentions, nil
	}
	finished, err := archivedRequirements(p, settings)
	if err != nil {
		return nil, err
	}
	isArchived := func(link links.Link) bool {
		return isUnknown(link) && len(requirement.Find(finished, link.Requirement)) > 0
	}
	return slices.DeleteFunc(mentions, isArchived), nil
}

// RequirementsAt returns the requirements that a commit defined.
func RequirementsAt(ctx context.Context, p *project.Project, commit string) ([]trace.Requirement, error) {
	parser, err := requirement.NewParser(idPattern(p.Settings.Policy))
	if err != nil {
		return nil, invalidIDPattern(err)
	}
	tree, err := p.Repo.TreeAt(ctx, commit, ".")
	if err != nil {
		return nil, err
	}
	read := p.ReaderOf(ctx, tree)
	var all []trace.Requirement
	for _, file := range tree.Filter(func(f git.File) bool { return mayDefine(p.Settings.Policy, f.Path) }) {
		data, err := read(file.Path)
		if err != nil {
			return nil, err
		}
		lines, _ := p.DocumentReader().Read(file.Path, data) // what could not be read then is all new now
		all = append(all, parser.Read(file.Path, lines)...)
	}
	return all, nil
}
