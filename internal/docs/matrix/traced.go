package matrix

import (
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// mostProofs bounds the proofs that one event records.
const mostProofs = 5

// Traced returns the events that put on record how the requirements that a workflow names stand now.
// fingerprint identifies the files, and latestRuns holds each check's latest run on them.
func Traced(
	p *project.Project,
	w *workflow.State,
	settings planning.Policy,
	files git.Tree,
	fingerprint string,
	latestRuns []evidence.Run,
) ([]workflow.Event, error) {
	if len(w.Requirements) == 0 {
		return nil, nil
	}
	sources, err := gather(p, settings, files, latestRuns, []string{p.Store.Path(planning.LocalDir)})
	if err != nil {
		return nil, err
	}
	sources.Previous = recordedIn(w)
	m := New(sources)
	var events []workflow.Event
	for _, name := range w.Requirements {
		event := standingOf(m, requirement.Find(sources.Requirements, name))
		event.Name = name
		event.Fingerprint = fingerprint
		if supersedes(event, w.Traces[name]) {
			events = append(events, &event)
		}
	}
	return events, nil
}

// recordedIn returns as much of a matrix as shows which text a workflow's tests were seen to fit.
func recordedIn(w *workflow.State) Matrix {
	var recorded Matrix
	for _, traced := range w.Traces {
		row := Row{Requirement: trace.Requirement{ID: traced.ID}, Reviewed: traced.Reviewed, TestFiles: traced.TestFiles}
		recorded.Rows = append(recorded.Rows, row)
	}
	return recorded
}

// standingOf describes a name, given the requirements of the matrix that it may mean.
func standingOf(m Matrix, meant []trace.Requirement) workflow.Traced {
	if len(meant) == 0 {
		return workflow.Traced{State: trace.Unknown}
	}
	if len(meant) > 1 {
		return workflow.Traced{State: trace.Ambiguous}
	}
	row := m.Rows[slices.IndexFunc(m.Rows, func(r Row) bool { return r.ID == meant[0].ID })]
	return workflow.Traced{
		State:     row.State,
		ID:        row.ID,
		Path:      row.Path,
		Line:      row.Line,
		Digest:    row.Digest,
		Reviewed:  row.Reviewed,
		TestFiles: row.TestFiles,
		Proofs:    row.Proofs[:min(len(row.Proofs), mostProofs)],
	}
}

// supersedes reports whether the present standing says anything that the recorded one does not.
func supersedes(present, recorded workflow.Traced) bool {
	if present.Fingerprint != recorded.Fingerprint || present.Digest != recorded.Digest {
		return true
	}
	if recorded.State == trace.Verified {
		// A report that this machine never had cannot take back a proof on the same content.
		return present.State == trace.Verified && !slices.Equal(present.Proofs, recorded.Proofs)
	}
	return present.State != recorded.State
}
