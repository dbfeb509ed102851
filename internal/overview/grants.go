package overview

import (
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// GrantList is the grants, oldest first.
type GrantList struct {
	Grants []workflow.GrantView `json:"grants"`
}

// Grants lists the grants.
func Grants(p *project.Project) (GrantList, error) {
	grants, err := workflow.Grants(p.Store)
	if err != nil {
		return GrantList{}, err
	}
	list := GrantList{Grants: []workflow.GrantView{}}
	for _, grant := range grants {
		list.Grants = append(list.Grants, grant.View(p.Now()))
	}
	return list, nil
}

// GrantStatus is a grant with what is left of its budgets.
type GrantStatus struct {
	Grant    workflow.GrantView `json:"grant"`
	Warnings []string           `json:"warnings,omitempty"`
	// Workflows counts those that it has covered.
	Workflows int `json:"-"`
}

// StatusOf looks at a grant and at the workflows under it.
func StatusOf(p *project.Project, grant *workflow.Grant) (GrantStatus, error) {
	children, err := checkout.Children(p, grant)
	if err != nil {
		return GrantStatus{}, err
	}
	return GrantStatus{
		Grant:     grant.View(p.Now()),
		Warnings:  grant.Warnings(children, p.Now()),
		Workflows: workflow.Covered(children),
	}, nil
}
