// Package overview lists what is on record in a project: its workflows, their evidence and its grants.
// It changes no record.
package overview

import (
	"context"
	"os"
	"slices"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// WorkflowRow is one workflow of a list.
type WorkflowRow struct {
	judge.Summary
	Active bool `json:"active"`
	Parked bool `json:"parked,omitempty"`
}

// WorkflowList is the workflows, oldest first.
type WorkflowList struct {
	Workflows []WorkflowRow `json:"workflows"`
}

// Workflows lists the workflows. If the active one cannot be told, the list is returned with the error.
func Workflows(p *project.Project) (WorkflowList, error) {
	active, activeErr := checkout.Active(p) // first, since it brings a parked record back with its branch
	all, err := summaries(p)
	if err != nil {
		return WorkflowList{}, err
	}
	mentionUnmigrated(p, len(all))
	state, _ := checkout.Read(p) // activeErr names the fault
	list := WorkflowList{Workflows: []WorkflowRow{}}
	for _, w := range all {
		list.Workflows = append(list.Workflows, WorkflowRow{
			Summary: w.Summary,
			Active:  active != nil && active.ID == w.ID,
			Parked:  state.IsParked(w.ID, p.Repo.Branch),
		})
	}
	for _, parked := range state.Parked {
		if !slices.ContainsFunc(all, func(w keptSummary) bool { return w.ID == parked.Workflow }) {
			start := workflow.Started{Kind: parked.Kind, Request: parked.Request, Branch: parked.Branch}
			summary := judge.Summarise(&workflow.State{ID: parked.Workflow, Status: workflow.Running, Started: start})
			list.Workflows = append(list.Workflows, WorkflowRow{Summary: summary, Parked: true})
		}
	}
	return list, activeErr
}

// mentionUnmigrated looks for Zhulong's workflows, unless each entry of their folder is among those listed.
func mentionUnmigrated(p *project.Project, listed int) {
	folder, err := os.Open(p.Store.Path(planning.Dir + "/workflows"))
	if err != nil {
		return
	}
	defer folder.Close()
	if names, _ := folder.Readdirnames(0); len(names) == listed {
		return
	}
	if left, _ := zhulong.Workflows(p.Store); len(left) > 0 { // zl migrate says what is wrong with one
		p.Notify(text.Count(len(left), "workflow") + " of Zhulong's not listed; zl migrate moves them over")
	}
}

// EvidenceRow is one entry of a workflow's evidence.
type EvidenceRow struct {
	Workflow string `json:"workflow"`
	File     string `json:"file"`
	Summary  string `json:"summary"`
	// Observed says that a run of zl's stands behind it.
	Observed bool `json:"observed"`
}

// EvidenceList is the evidence of all workflows, the newest first.
type EvidenceList struct {
	Records []EvidenceRow `json:"records"`
}

// Evidence lists the evidence.
func Evidence(p *project.Project) (EvidenceList, error) {
	all, err := workflow.Find(p.Store, "")
	if err != nil {
		return EvidenceList{}, err
	}
	list := EvidenceList{Records: []EvidenceRow{}}
	for _, w := range slices.Backward(all) {
		for _, record := range slices.Backward(w.Records) {
			claimsNothing := record.Command == "" && record.Result == ""
			list.Records = append(list.Records, EvidenceRow{
				Workflow: w.ID,
				File:     w.EvidenceFile(),
				Summary:  record.Summary,
				Observed: len(record.Runs) > 0 || claimsNothing && len(w.Runs) > 0,
			})
		}
	}
	return list, nil
}

// Standing is how far a project has come, for advice on what to do.
type Standing struct {
	Initialised bool
	// Steps are those of the active workflow, if there is one.
	Steps []judge.Step
}

// StandingAt looks at the project that holds dir. Advice also helps outside a repository and in a damaged project,
// so whatever cannot be read is left out.
func StandingAt(ctx context.Context, dir string, host project.Host) Standing {
	p, err := project.Open(ctx, dir, host)
	if err != nil {
		return Standing{}
	}
	defer p.Close()
	standing := Standing{Initialised: p.Settings.HasManifest}
	if active, _ := checkout.Active(p); active != nil {
		standing.Steps, _ = briefing.Next(ctx, p)
	}
	return standing
}
