package cockpit

import (
	"context"
	"slices"
	"time"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/policies"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// These bound the page's size. The page says what they leave out.
const (
	workflowsWithDiffs = 25
	filesWithDiffs     = 40
	linesPerDiff       = 300
	longestLine        = 400
	longestTitle       = 200
	shownPassages      = 3
)

// page is what the template shows.
type page struct {
	Name   string
	Branch string
	Built  time.Time

	Answer    answer
	Drives    []logbook.Report
	Workflows []entry
	Grants    []grant
	Lock      string
	Drift     []policy.Difference
	Matrix    matrix.Matrix
	Sketch    *sketch
	Documents int
	Memories  memory.Set
	Disputed  []string
	// Passages are those that the search finds for the request of the newest workflow.
	Passages []search.Match
	Goldens  []golden.Result
}

type grant struct {
	workflow.GrantView
	Agreement agreement
}

func gather(ctx context.Context, p *project.Project, base string) (*page, error) {
	content := &page{Name: p.Settings.Name, Branch: p.Repo.Branch, Built: p.Now()}
	var err error
	content.Answer, err = answerFor(ctx, p, base)
	if err != nil {
		return nil, err
	}
	workflows, err := judge.All(ctx, p, judge.Options{})
	if err != nil {
		return nil, err
	}
	for i, j := range workflows {
		e := newEntry(ctx, p, j, i < workflowsWithDiffs)
		e.Open = i == 0
		e.Answered = content.answersFor(j.Workflow.ID)
		content.Workflows = append(content.Workflows, e)
	}
	content.Sketch = newSketch(ctx, p, workflows)
	sections := []func(context.Context, *project.Project) error{
		content.addGrants, content.addDrives, content.addLock, content.addDocuments, content.addMemories,
	}
	for _, add := range sections {
		if err := add(ctx, p); err != nil {
			return nil, err
		}
	}
	return content, nil
}

func (content *page) answersFor(workflowID string) bool {
	top := content.Answer.Judged
	return top != nil && top.Workflow != nil && top.Workflow.ID == workflowID && !top.Facts.Superseded
}

func (content *page) addGrants(_ context.Context, p *project.Project) error {
	grants, err := workflow.Grants(p.Store)
	if err != nil {
		return err
	}
	signers, err := policy.LoadSigners(p.Read)
	if err != nil {
		return err
	}
	for _, g := range grants {
		given := agreement{Given: workflow.Given{What: "Granted", Consent: g.Consent}, Who: whoGave(g.Consent, signers)}
		content.Grants = append(content.Grants, grant{GrantView: g.View(content.Built), Agreement: given})
	}
	return nil
}

func (content *page) addDrives(ctx context.Context, p *project.Project) error {
	drives, err := logbook.All(p)
	if err != nil {
		return err
	}
	for _, drive := range slices.Backward(drives) {
		content.Drives = append(content.Drives, logbook.ReportOn(ctx, p, drive))
	}
	return nil
}

func (content *page) addLock(ctx context.Context, p *project.Project) error {
	comparison, err := policies.Compare(ctx, p)
	if err != nil {
		return err
	}
	content.Lock = "not locked"
	if comparison.State != policies.LockMissing {
		content.Lock = "locked as " + comparison.LockedHash[:12]
	}
	content.Drift = comparison.Differences
	return nil
}

func (content *page) addDocuments(ctx context.Context, p *project.Project) error {
	var err error
	content.Documents = len(docs.List(p))
	if content.Documents > 0 && len(content.Workflows) > 0 {
		content.Passages, err = docs.Search(ctx, p, content.Workflows[0].Workflow.Request, shownPassages)
		if err != nil {
			return err
		}
	}
	content.Goldens, err = docs.RunGoldens(ctx, p)
	if err != nil {
		return err
	}
	content.Matrix, err = check.Trace(ctx, p, nil)
	return err
}

func (content *page) addMemories(ctx context.Context, p *project.Project) error {
	memories, err := memory.List(ctx, p, memory.Filter{All: true})
	if err != nil {
		return err
	}
	content.Memories = memories
	content.Disputed = memories.Contradictions()
	return nil
}
