package lifecycle

import (
	"cmp"
	"context"
	"os"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Park sets a workflow aside for other work, and returns its verdict. Its changes stay in the tree.
func Park(ctx context.Context, p *project.Project, id string, claim consent.Claim) (*judge.Judgement, error) {
	return setAside(ctx, p, id, claim, func(j *judge.Judgement) error {
		// The record notes the change, so that work begun over it inherits it.
		if err := record.Save(p, j.Gathered); err != nil {
			return err
		}
		return checkout.Park(ctx, p, j.Workflow, OwnChanges(j))
	})
}

// Discard removes a workflow that has changed nothing, as if it had never been started.
func Discard(ctx context.Context, p *project.Project, id string, claim consent.Claim) (*judge.Judgement, error) {
	return setAside(ctx, p, id, claim, func(j *judge.Judgement) error {
		if why := whyKept(ctx, p, j); why != "" {
			return fault.Failed("cannot_discard", "workflow %s %s", j.Workflow.ID, why).Then("zl workflow park, or zl workflow abandon")
		}
		if err := checkout.Edit(p, func(state *checkout.State) { state.Forget(j.Workflow.ID) }); err != nil {
			return err
		}
		for _, name := range checkout.RecordFiles(j.Workflow.ID) {
			if err := os.RemoveAll(p.Store.Path(name)); err != nil {
				return err
			}
		}
		return nil
	})
}

// whyKept says what others may need of a workflow's record, or returns "".
func whyKept(ctx context.Context, p *project.Project, j *judge.Judgement) string {
	changed := OwnChanges(j).Paths()
	switch {
	case len(changed) > 0:
		return "has changed " + text.Some(changed)
	case len(j.Facts.Drift) > 0:
		return "has changed the settings"
	case j.Workflow.Grant != "":
		return "counts towards the grant " + j.Workflow.Grant
	case checkout.IsCommitted(ctx, p, j.Workflow.ID):
		return "is committed"
	}
	return ""
}

// OwnChanges lists the files that a workflow has changed, without those that were so before it.
func OwnChanges(j *judge.Judgement) git.Tree {
	var files git.Tree
	for _, c := range j.Facts.Change {
		if !c.Exempt {
			files = append(files, git.File{Path: c.Path, Blob: c.New})
		}
	}
	return files
}

// setAside lets act take an unfinished workflow out of force. Where hooks hold an agent to its limits, that takes the user's word.
func setAside(
	ctx context.Context, p *project.Project, id string, claim consent.Claim, act func(*judge.Judgement) error,
) (*judge.Judgement, error) {
	if err := consent.RefuseDriven(p, "set its workflow aside"); err != nil {
		return nil, err
	}
	return record.Do(ctx, p, judge.Options{ID: id}, func(j *judge.Judgement) ([]workflow.Event, error) {
		if j.Workflow.Ended() {
			return nil, j.Workflow.ErrEnded()
		}
		if j.Workflow.Bounds(j.Facts.Grant).Any() && consent.HooksActive(p) {
			if _, err := consent.Weigh(p, claim, consent.Subject{Act: consent.SetAside}); err != nil {
				return nil, err
			}
		}
		return nil, act(j)
	})
}

// Resume takes up a workflow that is parked or whose record has left the tree, and returns its id.
// Without one, that is the latest which was parked on this branch, or else anywhere.
func Resume(ctx context.Context, p *project.Project, id string) (string, error) {
	state, err := checkout.Read(p)
	if err != nil {
		return "", err
	}
	var here, anywhere, lost string
	for _, parked := range state.Parked {
		anywhere = parked.Workflow
		if parked.Branch == p.Repo.Branch {
			here = parked.Workflow
		}
	}
	if pointer := state.Branches[p.Repo.Branch]; pointer.Start != nil {
		lost = pointer.Workflow
	}
	id = cmp.Or(id, here, lost, anywhere)
	if id == "" {
		return "", fault.Failed("no_workflow", "no workflow is parked").Then("zl workflow list")
	}
	if err := checkout.BringBack(p, id); err != nil {
		return "", err
	}
	if err := checkout.Recover(ctx, p, id); err != nil {
		return "", err
	}
	return id, Switch(ctx, p, id)
}
