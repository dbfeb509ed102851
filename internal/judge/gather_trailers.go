package judge

import (
	"context"
	"maps"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// largestComparedTestFile is the size past which a test file that changed after a trailer is no longer covered by it.
const largestComparedTestFile = 8 << 20

// gatherTrailers turns each Test-Change trailer into a waiver of the edits to tests that its commit already held.
func (g *gatherer) gatherTrailers(ctx context.Context) error {
	repo := g.project.Repo
	base := g.View.Seen.Base.Commit
	if !g.sawTestChanges() || base == "" || base == repo.Head || repo.History().Resolve(ctx, base) == "" {
		return nil
	}
	trailers, err := repo.History().Trailers(ctx, policy.TestChangeTrailer, repo.Head, base)
	if err != nil {
		return err
	}
	for _, trailer := range trailers { // the newest first, so that the first to declare an edit is shown
		if trailer.Value == "" {
			continue
		}
		tree, err := g.project.TreeAt(ctx, trailer.Commit)
		if err != nil {
			return err
		}
		waiver := waiverByTrailer(trailer)
		for _, c := range g.Facts.Checks {
			maps.Copy(waiver.Edits, gates.EditsOf(c, func(change evidence.TestChange) bool { return g.holdsEdit(ctx, tree, change) }))
		}
		if len(waiver.Edits) > 0 {
			g.Declared = append(g.Declared, waiver)
		}
	}
	g.Facts.TestWaivers = slices.Concat(g.Declared, g.Facts.TestWaivers)
	return nil
}

func (g *gatherer) sawTestChanges() bool {
	for _, c := range g.Facts.Checks {
		for _, replay := range c.Replays {
			if len(replay.Changes) > 0 {
				return true
			}
		}
	}
	return false
}

func waiverByTrailer(trailer git.Trailer) workflow.Waived {
	const shortCommit = 12
	return workflow.Waived{
		Gate:   "tests",
		Reason: secret.Excerpt(trailer.Value),
		Edits:  workflow.TestEdits{},
		Consent: workflow.Consent{
			Strength: workflow.Asserted,
			Text:     "the " + policy.TestChangeTrailer + " trailer of commit " + trailer.Commit[:shortCommit],
		},
	}
}

// holdsEdit reports whether a commit's tree already has the very edit that a test has now.
func (g *gatherer) holdsEdit(ctx context.Context, tree git.Tree, change evidence.TestChange) bool {
	var causes []git.Change
	for _, c := range g.View.Work() {
		// Where the cause is not known, any file but a document may be it.
		mayBeCause := len(change.Causes) == 0 && !layout.Prose(g.Facts.Policy.Policy, c.Path)
		if mayBeCause || c.Path == change.File || slices.Contains(change.Causes, c.Path) {
			causes = append(causes, c)
		}
	}
	editedSince := slices.ContainsFunc(causes, func(c git.Change) bool { return tree.Get(c.Path) != c.New })
	if !editedSince || len(change.Causes) == 0 {
		return !editedSince
	}

	var then, now []testedit.File
	for _, c := range causes {
		atBase, present, err := g.project.Repo.Sides(ctx, c, largestComparedTestFile)
		if err != nil {
			return false
		}
		declared, err := g.project.Repo.ReadBlobWithin(ctx, tree.Get(c.Path), largestComparedTestFile)
		if err != nil {
			return false
		}
		then = append(then, testedit.File{Path: c.Path, Old: text.Decode(atBase), New: text.Decode(declared)})
		now = append(now, testedit.File{Path: c.Path, Old: text.Decode(atBase), New: text.Decode(present)})
	}
	test := testedit.Test{ID: change.ID, Name: change.ID, File: change.File}
	if !slices.ContainsFunc(causes, func(c git.Change) bool { return c.Path == change.File }) {
		test.Source = g.project.ReadText(change.File)
	}
	editThen := testedit.NewChange(then, nil).Explain(test)
	editNow := testedit.NewChange(now, nil).Explain(test)
	return editNow.Cause != testedit.None && editThen.Digest == editNow.Digest
}
