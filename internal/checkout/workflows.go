package checkout

import (
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Current returns the current branch's workflow, running or ended, and the pointer that leads to it.
// The workflow is nil if there is none, or if its folder is gone.
func Current(p *project.Project) (*workflow.Workflow, Pointer, error) {
	if zhulong.Governs(p.Store) {
		return nil, Pointer{}, zhulong.Refusal()
	}
	state, err := Read(p)
	if err != nil {
		return nil, Pointer{}, err
	}
	best, hasOwnPointer := state.Branches[p.Repo.Branch]
	if len(state.Parked) > 0 {
		if err := BringBack(p, best.Workflow); err != nil {
			return nil, Pointer{}, err
		}
	}
	found, err := OpenIfPresent(p, best.Workflow)
	if err != nil {
		return nil, Pointer{}, err
	}
	if found != nil && !found.Ended() {
		return found, best, nil
	}

	// A workflow follows the work onto a branch that was made after it began.
	for _, branch := range slices.Sorted(maps.Keys(state.Branches)) {
		pointer := state.Branches[branch]
		isLast := pointer.Workflow == state.Last
		// A detached HEAD and a reused name come back as new branches, so an ended workflow does not hold them.
		endedLongAgo := !isLast && pointer.Start == nil
		if branch == p.Repo.Branch || slices.Contains(pointer.Older, p.Repo.Branch) || endedLongAgo ||
			state.IsParked(pointer.Workflow, p.Repo.Branch) {
			continue
		}
		w, err := OpenIfPresent(p, pointer.Workflow)
		if err != nil {
			return nil, Pointer{}, err
		}
		isNewer := w != nil && (found == nil || w.CreatedAt.After(found.CreatedAt))
		isOnlyTrace := w == nil && found == nil && !hasOwnPointer && isLast
		if isNewer || isOnlyTrace {
			found = w
			best = pointer
		}
	}
	return found, best, nil
}

// OpenIfPresent opens a workflow, or returns nil if there is none with the id.
func OpenIfPresent(p *project.Project, id string) (*workflow.Workflow, error) {
	if id == "" {
		return nil, nil
	}
	w, err := workflow.Open(p.Store, id)
	if fault.Is(err, "workflow_missing") {
		return nil, nil
	}
	return w, err
}

// Active returns the workflow that governs this branch now, or nil.
func Active(p *project.Project) (*workflow.Workflow, error) {
	w, _, err := Current(p)
	if err != nil {
		return nil, err
	}
	if w == nil || w.Ended() {
		return nil, nil
	}
	return w, nil
}

// Unattached returns this branch's latest workflow if it is unfinished and came from another checkout, or nil.
// It only feeds advice, so it leaves a damaged record for the commands that need it to report.
func Unattached(p *project.Project) *workflow.Workflow {
	state, _ := Read(p)
	if state.Last != "" || len(state.Parked) > 0 {
		return nil
	}
	w, _ := OpenIfPresent(p, workflow.Latest(p.Store))
	if w == nil || w.Ended() || w.Branch != p.Repo.Branch {
		return nil
	}
	return w
}

// Select returns the workflow with an id; without one, the active workflow, or else the latest.
func Select(p *project.Project, id string) (*workflow.Workflow, error) {
	if id != "" {
		if err := BringBack(p, id); err != nil {
			return nil, err
		}
		return workflow.Open(p.Store, id)
	}
	w, pointer, err := Current(p)
	if err != nil {
		return nil, err
	}
	if w != nil && !w.Ended() {
		return w, nil
	}
	if w == nil && pointer.Start != nil {
		return nil, fault.Failed("no_workflow", "missing active workflow: the record of %s is no longer in the tree", pointer.Workflow).
			Then("bring it back, as with git stash pop or zl workflow resume, or start a new workflow")
	}
	latest, err := workflow.LatestID(p.Store)
	if err != nil {
		return nil, err
	}
	if latest == "" {
		return nil, errNoWorkflow().Then(`start one: zl debug "REQUEST", or zl workflow run KIND "REQUEST"`)
	}
	return workflow.Open(p.Store, latest)
}

// SelectToChange is Select for a command that records something. The latest
// workflow of another branch is not meant by it.
func SelectToChange(p *project.Project, id string) (*workflow.Workflow, error) {
	w, err := Select(p, id)
	if err != nil {
		return nil, err
	}
	state, err := Read(p)
	if err != nil {
		return nil, err
	}
	if id != "" || w.Ended() || w.Branch == p.Repo.Branch && !state.IsParked(w.ID, p.Repo.Branch) {
		return w, nil
	}
	active, err := Active(p)
	if err != nil {
		return nil, err
	}
	if active == nil {
		return nil, errNoWorkflow().Then("zl workflow switch %s", w.ID)
	}
	return w, nil
}

func errNoWorkflow() *fault.Error { return fault.Failed("no_workflow", "missing active workflow") }
