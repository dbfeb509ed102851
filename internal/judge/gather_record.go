package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// gatherRecord collects the facts that only a workflow has.
func (g *gatherer) gatherRecord(ctx context.Context) error {
	p, f, w := g.project, g.Facts, g.Workflow
	f.Contradictions = p.Settings.Contradictions
	_, f.SourceDigest = g.View.Source()
	f.Surveyed = w.Surveyed || w.Ended() || p.Surveyed()
	f.HasEvidence = len(w.Records) > 0 && p.Store.Exists(w.EvidenceFile())
	f.UnwrittenFiles = w.Unwritten()
	if broken := w.Break(); broken != nil {
		f.Breaks = append(f.Breaks, *broken)
	}
	if !w.Ended() {
		f.Disputed = memory.Contradictions(p)
	}

	steps := []func(context.Context) error{g.gatherDocuments, g.gatherAuthored, g.gatherPrivacy, g.gatherMilestone, g.gatherGrant}
	for _, gather := range steps {
		if err := gather(ctx); err != nil {
			return err
		}
	}
	g.Board = tasks.Read(p, g.state, f.Grant, "")
	f.Tasks = g.Board.Tasks
	f.PlanProblems = g.Board.Problems
	return nil
}

// gatherDocuments collects the facts about what a workflow cites and the requirements that it names.
func (g *gatherer) gatherDocuments(ctx context.Context) error {
	p, f, w := g.project, g.Facts, g.Workflow
	settings := f.Policy.Policy
	isDocument := func(file git.File) bool {
		return layout.Language(file.Path) == "" && layout.InDocumentFolder(settings, file.Path) && layout.Prose(settings, file.Path)
	}
	f.HasDocuments = slices.ContainsFunc(g.View.Files, isDocument) || len(docs.InFolders(p)) > 0
	f.Rewritten = map[string]bool{}
	if w.Ended() && g.options.asRecorded {
		return nil
	}

	var added []string
	for _, c := range f.Change {
		if c.Old == "" {
			added = append(added, c.Path)
		}
	}
	f.Citations = docs.Standings(ctx, p, w.Citations(), added, w.Base.Commit)
	for name, traced := range w.Traces {
		if traced.ID == "" {
			continue
		}
		present, err := matrix.Requirements(p, settings, []string{traced.Path})
		if err != nil {
			return err
		}
		unchanged := func(r trace.Requirement) bool { return r.ID == traced.ID && r.Digest == traced.Digest }
		f.Rewritten[name] = !slices.ContainsFunc(present, unchanged)
	}
	return nil
}

// gatherAuthored digests the marked files. The gates take one that cannot be read for gone, and block.
func (g *gatherer) gatherAuthored(context.Context) error {
	g.Facts.Authored = map[string]string{}
	for gate, mark := range g.Workflow.Marks {
		data, err := g.project.Store.Read(mark.Path)
		if err != nil {
			continue
		}
		g.Facts.Authored[gate] = workflow.TextDigest(text.Decode(data))
		if gate == "verification" && !g.Workflow.Ended() {
			g.Facts.OpenVerification = whatIsOpen(data)
		}
	}
	return nil
}

func (g *gatherer) gatherPrivacy(context.Context) error {
	findings, err := privacyFindings(g.project)
	g.Facts.Privacy = findings
	return err
}

func privacyFindings(p *project.Project) ([]gates.Finding, error) {
	leaks, err := policy.AuditPrivacy(p.Settings, p.Read)
	if err != nil {
		return nil, err
	}
	var findings []gates.Finding
	for _, leak := range leaks {
		findings = append(findings, gates.Finding{Path: leak.Path, Line: leak.Line, Message: leak.Message})
	}
	return findings, nil
}

// gatherMilestone lists the unfinished work of the milestone that the workflow is to close.
func (g *gatherer) gatherMilestone(context.Context) error {
	w := g.Workflow
	if w.Kind != "complete-milestone" || w.Milestone == "" || w.Ended() {
		return nil
	}
	others, err := workflow.Find(g.project.Store, w.Milestone)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.Kind == w.Kind || !strings.EqualFold(other.Milestone, w.Milestone) || other.Ended() {
			continue
		}
		// Starting this workflow over an unfinished one does not finish that one.
		carriedOn := slices.ContainsFunc(others, func(heir *workflow.Workflow) bool { return heir.Inherits == other.ID && heir.Kind != w.Kind })
		refused := other.Grant != "" && !other.Covered && other.Authorization == nil
		if !carriedOn && !refused {
			g.Facts.Unfinished = append(g.Facts.Unfinished, other.ID)
		}
	}
	return nil
}
