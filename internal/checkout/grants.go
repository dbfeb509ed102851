package checkout

import (
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Grant returns the grant with an id; without one, this checkout's, or else the newest.
func Grant(p *project.Project, id string) (*workflow.Grant, error) {
	if id != "" {
		return workflow.OpenGrant(p.Store, id)
	}
	own, err := OwnGrant(p)
	if err != nil {
		return nil, err
	}
	if own != nil {
		return own, nil
	}
	all, err := workflow.Grants(p.Store)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fault.Failed("no_grant", "missing active authorization").Then("zl workflow authorize --help")
	}
	return all[len(all)-1], nil
}

// GrantIfPresent opens a grant, or returns nil if there is none with the id.
func GrantIfPresent(p *project.Project, id string) (*workflow.Grant, error) {
	if id == "" {
		return nil, nil
	}
	grant, err := workflow.OpenGrant(p.Store, id)
	if fault.Is(err, "grant_missing") {
		return nil, nil
	}
	return grant, err
}

// OwnGrant returns the grant last given in this checkout, live or not, or nil.
func OwnGrant(p *project.Project) (*workflow.Grant, error) {
	state, err := Read(p)
	if err != nil {
		return nil, err
	}
	return GrantIfPresent(p, state.Grant)
}

// LiveGrant returns the grant last given in this checkout if it is still live, or nil.
func LiveGrant(p *project.Project) (*workflow.Grant, error) {
	grant, err := OwnGrant(p)
	if err != nil {
		return nil, err
	}
	if grant == nil || grant.Status(p.Now()) != "active" {
		return nil, nil
	}
	return grant, nil
}

// Children returns the workflows begun under a grant, oldest first.
func Children(p *project.Project, grant *workflow.Grant) ([]*workflow.State, error) {
	found, err := workflow.Under(p.Store, grant.ID)
	if err != nil {
		return nil, err
	}
	var children []*workflow.State
	for _, w := range found {
		children = append(children, &w.State)
	}
	return children, nil
}

// GrantOf returns the grant that w names, if it exists, and the workflows begun under it before w.
func GrantOf(p *project.Project, w *workflow.State) (*workflow.Grant, []*workflow.State, error) {
	grant, err := GrantIfPresent(p, w.Grant)
	if err != nil || grant == nil {
		return nil, nil, err
	}
	children, err := Children(p, grant)
	if err != nil {
		return nil, nil, err
	}
	earlier := slices.DeleteFunc(children, func(other *workflow.State) bool {
		return other.ID == w.ID || other.CreatedAt.After(w.CreatedAt)
	})
	return grant, earlier, nil
}
