package govern

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const (
	checkoutFile = planning.LocalDir + "/checkout.json"
	localVersion = 1
)

// Checkout is what one checkout knows that no other does.
type Checkout struct {
	Version int `json:"version"`
	// Branches holds each branch's active or last workflow. A detached HEAD has the empty name.
	Branches map[string]Pointer `json:"branches"`
	// Last and Completed are the workflows last begun and last completed here, on any branch.
	Last      string `json:"last,omitempty"`
	Completed string `json:"completed,omitempty"`
	// Grant is the one last given here.
	Grant string `json:"grant,omitempty"`
}

// Pointer ties a workflow to a branch.
type Pointer struct {
	Workflow string `json:"workflow"`
	// Older lists the branches that existed at the time. The workflow follows any other.
	Older []string `json:"older,omitempty"`
	// Start outlives the workflow's folder until it ends, so that deleting the folder launders nothing.
	Start *workflow.Started `json:"start,omitempty"`
}

// readLocal reads one of this checkout's own files, and leaves into alone if there is none.
func (p *Project) readLocal(name string, into any) error {
	data, err := p.Store.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var header struct{ Version int }
	if content := []byte(text.Decode(data)); err == nil && (json.Unmarshal(content, &header) != nil || header.Version != localVersion || json.Unmarshal(content, into) != nil) {
		return fault.Failed("invalid_record", "%s:1: this zl cannot read the file", name).Then("delete %s; it holds nothing that is committed", name)
	}
	return err
}

func (p *Project) checkout() (Checkout, error) {
	c := Checkout{Version: localVersion, Branches: map[string]Pointer{}}
	return c, p.readLocal(checkoutFile, &c)
}

// editCheckout needs the write lock.
func (p *Project) editCheckout(edit func(*Checkout)) error {
	c, err := p.checkout()
	if err != nil {
		return err
	}
	edit(&c)
	return p.Store.WriteJSON(checkoutFile, c)
}

// pointed returns the current branch's workflow, running or ended. It is nil if
// there is none or its folder is gone.
func (p *Project) pointed() (*workflow.Workflow, Pointer, error) {
	if zhulong.Governs(p.Store) {
		return nil, Pointer{}, zhulong.Refusal()
	}
	c, err := p.checkout()
	if err != nil {
		return nil, Pointer{}, err
	}
	best, own := c.Branches[p.Repo.Branch]
	found, err := p.openIfThere(best.Workflow)
	if err != nil || found != nil && !found.Ended() {
		return found, best, err
	}
	for _, branch := range slices.Sorted(maps.Keys(c.Branches)) {
		pointer := c.Branches[branch]
		// A detached HEAD and a reused name come back as new branches, so an ended workflow does not hold them.
		if branch == p.Repo.Branch || slices.Contains(pointer.Older, p.Repo.Branch) || pointer.Workflow != c.Last && pointer.Start == nil {
			continue
		}
		w, err := p.openIfThere(pointer.Workflow)
		if err != nil {
			return nil, Pointer{}, err
		}
		if w != nil && (found == nil || w.CreatedAt.After(found.CreatedAt)) || w == nil && found == nil && !own && pointer.Workflow == c.Last {
			found, best = w, pointer
		}
	}
	return found, best, nil
}

func (p *Project) openIfThere(id string) (*workflow.Workflow, error) {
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
func (p *Project) Active() (*workflow.Workflow, error) {
	w, _, err := p.pointed()
	if w == nil || w.Ended() {
		return nil, err
	}
	return w, nil
}

// unattached returns the step that takes up this branch's latest workflow, if it is unfinished and came from another checkout.
func (p *Project) unattached() []Step {
	if c, _ := p.checkout(); c.Last != "" {
		return nil
	}
	w, _ := p.openIfThere(workflow.Latest(p.Store)) // commands that need it say what is wrong with it
	if w == nil || w.Ended() || w.Branch != p.Repo.Branch {
		return nil
	}
	return []Step{{"zl workflow switch " + w.ID, "that workflow is unfinished, and not active in this checkout"}}
}

// Select returns the workflow with an id; without one, the active workflow, or else the latest.
func (p *Project) Select(id string) (*workflow.Workflow, error) {
	if id == "" {
		w, pointer, err := p.pointed()
		switch {
		case err != nil || w != nil && !w.Ended():
			return w, err
		case w == nil && pointer.Start != nil:
			return nil, fault.Failed("no_workflow", "missing active workflow: the record of %s is no longer in the tree", pointer.Workflow).
				Then("bring it back, as with git stash pop, or start a new workflow")
		}
		if id = workflow.Latest(p.Store); id == "" {
			return nil, errNoWorkflow()
		}
	}
	return workflow.Open(p.Store, id)
}

func errNoWorkflow() *fault.Error {
	return fault.Failed("no_workflow", "missing active workflow").Then(`start one: zl debug "REQUEST", or zl workflow run KIND "REQUEST"`)
}

// selectToChange is Select for a command that records something. The latest
// workflow of another branch is not meant by it.
func (p *Project) selectToChange(id string) (*workflow.Workflow, error) {
	w, err := p.Select(id)
	if err != nil || id != "" || w.Ended() || w.Branch == p.Repo.Branch {
		return w, err
	}
	if active, err := p.Active(); active == nil && err == nil {
		return nil, errNoWorkflow().Then("zl workflow switch %s", w.ID)
	}
	return w, nil
}

// point makes w this branch's workflow, and no other's. It needs the write lock.
func (p *Project) point(ctx context.Context, w *workflow.Workflow) error {
	c, err := p.checkout()
	if err != nil {
		return err
	}
	pointer := c.Branches[p.Repo.Branch]
	if pointer.Workflow != w.ID {
		pointer = Pointer{Workflow: w.ID}
		if pointer.Older, err = p.Repo.Branches(ctx); err != nil {
			return err
		}
		maps.DeleteFunc(c.Branches, func(branch string, other Pointer) bool {
			return other.Workflow == w.ID || branch != "" && other.Start == nil && !slices.Contains(pointer.Older, branch)
		})
	}
	if pointer.Start = &w.Started; w.Ended() {
		pointer.Start = nil
	}
	c.Branches[p.Repo.Branch], c.Last = pointer, w.ID
	return p.Store.WriteJSON(checkoutFile, c)
}

// Switch makes an unfinished workflow the active one.
func (p *Project) Switch(ctx context.Context, id string) error {
	return p.locked(ctx, func() error {
		w, err := workflow.Open(p.Store, id)
		if err != nil {
			return err
		}
		if w.Ended() {
			return fault.Failed("workflow_ended", "workflow %s is %s", id, w.Status).Then("zl workflow list")
		}
		return p.point(ctx, w)
	})
}
