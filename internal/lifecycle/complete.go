package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Completion is the verdict after an attempt to complete a workflow.
type Completion struct {
	*judge.Judgement
	// JustCompleted says that this very call completed the workflow.
	JustCompleted bool
	// Offers holds the commands that would keep what the workflow found out as memories.
	Offers []string
}

// Report returns the verdict for programs.
func (c *Completion) Report() judge.Report {
	report := c.Judgement.Report()
	report.Remember = c.Offers
	return report
}

// Complete ends a workflow if its gates let it. The verdict says whether they did.
func Complete(ctx context.Context, p *project.Project, options judge.Options) (*Completion, error) {
	if err := consent.RefuseDriven(p, "complete the work, which the drive will judge"); err != nil {
		return nil, err
	}
	completes := false
	j, err := record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		if j.Workflow.Ended() || !j.Verdict.Eligible() {
			return nil, nil
		}
		completed := completedEvent(j)
		if options.Strict && !p.Settings.Policy.Strict { // a flag is no part of the policy
			completed.Policy.Strict = false
		}
		uncommitted, err := keepUncommitted(ctx, p, j)
		if err != nil {
			return nil, err
		}
		completed.Uncommitted = uncommitted
		completes = true
		return append(declaredByTrailers(j), completed), nil
	})
	if err != nil {
		return nil, err
	}
	completion := &Completion{Judgement: j, JustCompleted: completes}
	if completes {
		completion.Offers = memory.Offers(p, &j.Workflow.State)
	}
	return completion, nil
}

// declaredByTrailers puts the commit trailers that the verdict rests on into the record, since commits can be rewritten.
func declaredByTrailers(j *judge.Judgement) []workflow.Event {
	var events []workflow.Event
	for _, waiver := range j.Declared {
		waiver.Change = j.Facts.ChangeDigest
		waiver.Findings = slices.Sorted(maps.Keys(waiver.Edits))
		events = append(events, &waiver)
	}
	return events
}

func completedEvent(j *judge.Judgement) *workflow.Completed {
	inForce := j.Facts.Policy
	completed := &workflow.Completed{Policy: policy.NewSnapshot(inForce.Policy, nil), Contents: map[string]string{}}
	completed.Policy.Rules = inForce.Rules
	completed.Policy.Signers = inForce.Signers
	for name, declared := range inForce.Checks {
		completed.Contents[name] = j.View.ContentOf(declared)
	}
	for _, gate := range j.Verdict {
		if gate.State != gates.Pass && !gate.HasNothingToGoBy() {
			completed.Risks = append(completed.Risks, gate.ID+" "+gate.Detail)
		}
		if !gate.Deferred {
			continue
		}
		for _, finding := range gate.Open() {
			completed.PendingTests = append(completed.PendingTests, finding.Key)
		}
	}
	return completed
}

// keepUncommitted saves the part of the result that no commit holds yet. Files
// that were merely lying in the tree of work that ran no checks are no result.
func keepUncommitted(ctx context.Context, p *project.Project, j *judge.Judgement) ([]git.Change, error) {
	head, err := p.TreeAt(ctx, p.Repo.Head)
	if err != nil {
		return nil, err
	}
	var own []git.File
	for _, c := range j.Facts.Change {
		if !c.Exempt || j.Facts.Effect() == workflow.ChangesCode {
			own = append(own, git.File{Path: c.Path, Blob: c.New})
		}
	}
	result := head.With(slices.Concat(j.View.Seen.Base.Overlay, own))
	putBack := func(c git.Change) bool { return j.View.Worktree.Files.Get(c.Path) == c.Old }
	uncommitted := slices.DeleteFunc(git.Diff(head, result), putBack)

	if _, err := p.Store.Folder(project.KeptBlobsDir); err != nil {
		return nil, err
	}
	notInHead := slices.DeleteFunc(own, func(f git.File) bool { return head.Get(f.Path) == f.Blob })
	if err := p.Repo.Keep(notInHead); err != nil {
		return nil, err
	}
	return uncommitted, nil
}
