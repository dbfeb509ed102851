package cockpit

import (
	"context"
	"slices"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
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

// These bound the page's size. What they leave out is still named.
const (
	workflowsWithDiffs = 25
	filesWithDiffs     = 40
	linesPerDiff       = 300
	shownPassages      = 3
)

// page is what the template shows.
type page struct {
	Name   string
	Branch string
	Base   string
	Built  time.Time
	// Verdict is nil if there is nothing to judge.
	Verdict   *judge.Judgement
	Workflows []entry
	Drives    []logbook.Report
	Grants    []workflow.GrantView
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

// entry is one workflow on the page.
type entry struct {
	*judge.Judgement
	Files []changedFile
	Open  bool
	// Answered says that the verdict at the top of the page is this workflow's.
	Answered bool
}

type changedFile struct {
	gates.Changed
	Diff []diffLine
}

func gather(ctx context.Context, p *project.Project, base string) (*page, error) {
	content := &page{Name: p.Settings.Name, Branch: p.Repo.Branch, Base: base, Built: p.Now()}
	workflows, err := judge.All(ctx, p, judge.Options{})
	if err != nil {
		return nil, err
	}
	if err := content.addGrants(p); err != nil {
		return nil, err
	}
	if err := content.addDrives(ctx, p); err != nil {
		return nil, err
	}
	if err := content.addLock(ctx, p); err != nil {
		return nil, err
	}
	if err := content.addDocuments(ctx, p, workflows); err != nil {
		return nil, err
	}
	if err := content.addMemories(ctx, p); err != nil {
		return nil, err
	}
	if err := content.addVerdict(ctx, p); err != nil {
		return nil, err
	}
	content.Sketch = newSketch(ctx, p, workflows)
	for i, j := range workflows {
		content.Workflows = append(content.Workflows, entry{
			Judgement: j,
			Files:     changedFiles(ctx, p, j, i < workflowsWithDiffs),
			Open:      i == 0,
			Answered:  content.answersFor(j.Workflow.ID),
		})
	}
	return content, nil
}

func (content *page) addGrants(p *project.Project) error {
	grants, err := workflow.Grants(p.Store)
	if err != nil {
		return err
	}
	for _, grant := range grants {
		content.Grants = append(content.Grants, grant.View(content.Built))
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

func (content *page) addDocuments(ctx context.Context, p *project.Project, workflows []*judge.Judgement) error {
	var err error
	content.Documents = len(docs.List(p))
	if content.Documents > 0 && len(workflows) > 0 {
		content.Passages, err = docs.Search(ctx, p, workflows[0].Workflow.Request, shownPassages)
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

func (content *page) addVerdict(ctx context.Context, p *project.Project) error {
	reviewed, err := check.Review(ctx, p, check.ReviewOptions{Base: content.Base})
	if fault.Is(err, "no_workflow") {
		return nil
	}
	if err != nil {
		return err
	}
	content.Verdict = reviewed.Judgement
	return nil
}

func (content *page) answersFor(workflowID string) bool {
	top := content.Verdict
	return top != nil && top.Workflow != nil && top.Workflow.ID == workflowID && !top.Facts.Superseded
}

func changedFiles(ctx context.Context, p *project.Project, j *judge.Judgement, withDiffs bool) []changedFile {
	var files []changedFile
	for i, changed := range j.Facts.Change {
		file := changedFile{Changed: changed}
		if withDiffs && i < filesWithDiffs {
			edits, _ := p.Repo.CompareRecorded(ctx, changed.Change, !j.Workflow.Ended()) // without a diff the file is still named
			file.Diff = markedDiff(edits, marksOf(j.Facts, changed.Path))
		}
		files = append(files, file)
	}
	return files
}
