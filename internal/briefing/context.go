package briefing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// subject is what a context is gathered for.
type subject struct {
	// work is the active workflow, work that is only proposed, or nil. judged is set for the first.
	work   *workflow.State
	judged *judge.Judgement
	files  git.Tree
	// request decides what is relevant.
	request string
	// design is the frontend design decision as Markdown, if there is one.
	design string
}

func subjectOf(j *judge.Judgement) subject {
	return subject{work: &j.Workflow.State, judged: j, files: j.View.Worktree.Files, request: j.Workflow.Request}
}

// Context gathers what an agent should know, for a request or else for the active workflow's.
func Context(ctx context.Context, p *project.Project, request string) ([]Section, error) {
	j, err := judge.Active(ctx, p)
	if err != nil {
		return nil, err
	}
	var about subject
	switch {
	case j != nil:
		about = subjectOf(j)
		about.design = design.Written(p, about.work)
	case request != "":
		worktree, err := p.Scan(ctx)
		if err != nil {
			return nil, err
		}
		about.files = worktree.Files
	}
	about.request = cmp.Or(request, about.request)
	return gatherSections(ctx, p, about), nil
}

// How long a section stays when the budget is tight.
const (
	rankState = Binding + 1 + iota
	rankGuidance
	rankRelevant
	rankBackground
)

// gatherSections puts what changes least first, so that a prompt cache holds as long as it can.
func gatherSections(ctx context.Context, p *project.Project, about subject) []Section {
	likelyFiles, impact := codemap.LikelyImpact(ctx, p, about.files, about.change(), about.request)
	paths := slices.Concat(likelyFiles, about.declaredPaths())
	topic := search.TopicOf(about.request)
	blocking, advice := ruleLines(p, paths, topic)
	memories := memory.Relevant(ctx, p, about.files, about.request, paths)
	return []Section{
		{Title: "Blocking rules", Items: bullets(blocking), Rank: Binding},
		{Title: "Advice", Items: bullets(advice), Rank: rankGuidance, Rest: policy.RulesDir},
		{Title: "Project skills", Items: bullets(skillLines(p, topic)), Rank: rankRelevant, Rest: "their SKILL.md files"},
		{Title: "This project's instructions", Items: block(instructions(p, about.work)), Rank: rankGuidance, Rest: planning.Dir + "/skills"},
		{Title: "Steps", Items: bullets(stepLines(about.work)), Rank: rankRelevant, Rest: "zl next"},
		{Title: "Workflow", Items: bullets(stateLines(p, about)), Rank: rankState, Rest: "zl status"},
		{Title: "Tasks", Items: bullets(taskLines(about.judged)), Rank: rankGuidance, Rest: "zl plan show"},
		{Title: design.Heading, Items: block(about.design), Rank: rankGuidance, Rest: design.File},
		{Title: "Passages", Items: bullets(passages(ctx, p, about.request, topic)), Rank: rankRelevant, Rest: "zl docs query WORDS"},
		{Title: "Impact", Items: bullets(impact), Rank: rankRelevant, Rest: "zl graph impact"},
		{Title: "Memories", Items: bullets(memories), Rank: rankRelevant, Rest: "zl memory search WORDS"},
		{Title: "Planned elsewhere", Items: bullets(plannedLines(p)), Rank: rankBackground, Rest: "zl next"},
		{Title: "Background", Items: bullets(backgroundFiles(p)), Rank: rankBackground, Rest: planning.Dir},
	}
}

// change is what the work has changed so far.
func (s subject) change() []git.Change {
	if s.judged == nil {
		return nil
	}
	var changes []git.Change
	for _, c := range s.judged.Facts.Change {
		if !c.Exempt {
			changes = append(changes, c.Change)
		}
	}
	return changes
}

// declaredPaths lists the paths that the work, its contract and its tasks name.
func (s subject) declaredPaths() []string {
	if s.work == nil {
		return nil
	}
	paths := slices.Clone(s.work.Allow)
	if s.judged == nil {
		return paths
	}
	paths = append(paths, s.work.Bounds(s.judged.Facts.Grant).Contract...)
	for _, task := range s.judged.Board.Tasks {
		paths = append(paths, task.Files...)
	}
	return paths
}

func bullets(lines []string) []string {
	var items []string
	for _, line := range lines {
		items = append(items, "- "+line)
	}
	return items
}

// block makes one item of a piece of Markdown, or none if it is empty.
func block(markdown string) []string {
	markdown = strings.TrimSpace(markdown)
	if markdown == "" {
		return nil
	}
	return []string{markdown}
}
