// Package otel writes the record as OpenTelemetry traces: one for each workflow, with a span for each of its rounds,
// runs and gates. The ids follow from the record, so a second export repeats those of the first.
package otel

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Traces is an export.
type Traces struct {
	// JSON is one line.
	JSON  []byte
	Spans int
}

// Export covers the workflows in the checkout, and those that its drives have left on other branches.
func Export(ctx context.Context, p *project.Project, version string) (Traces, error) {
	traces, err := tracesOfCheckout(ctx, p)
	if err != nil {
		return Traces{}, err
	}
	traces, err = withDrives(p, traces)
	if err != nil {
		return Traces{}, err
	}
	spans := []span{}
	for _, t := range traces {
		spans = append(spans, t.spans...)
	}
	encoded, err := json.Marshal(document{ResourceSpans: []resourceSpans{{
		Resource: resource{Attributes: []attribute{
			stringAttribute("service.name", "zl"),
			stringAttribute("service.version", version),
			stringAttribute("vcs.repository.name", p.Settings.Name),
		}},
		ScopeSpans: []scopeSpans{{Scope: scope{Name: "zl", Version: version}, Spans: spans}},
	}}})
	return Traces{JSON: append(encoded, '\n'), Spans: len(spans)}, err
}

func tracesOfCheckout(ctx context.Context, p *project.Project) ([]*trace, error) {
	judged, err := judge.All(ctx, p, judge.Options{})
	if err != nil {
		return nil, err
	}
	var traces []*trace
	for _, j := range judged {
		t := newTrace(j.Workflow)
		for _, gate := range j.Verdict {
			t.addGate(logbook.Gate{ID: gate.ID, State: string(gate.State), Blocking: gate.Blocking})
		}
		traces = append(traces, t)
	}
	return traces, nil
}

// withDrives adds each round to its workflow's trace, and adds the traces that the checkout lacks.
func withDrives(p *project.Project, traces []*trace) ([]*trace, error) {
	drives, err := logbook.All(p)
	if err != nil {
		return nil, err
	}
	byWorkflow := map[string]*trace{}
	for _, t := range traces {
		byWorkflow[t.workflow.ID] = t
	}
	for _, drive := range drives {
		for _, attempt := range begunAttempts(drive) {
			t := byWorkflow[attempt.Workflow]
			if t == nil {
				t, err = traceOfAttempt(p, drive, attempt)
				if err != nil {
					return nil, err
				}
				traces = append(traces, t)
			}
			for _, lane := range attempt.WithTasks() {
				t.addRounds(drive, lane)
			}
		}
	}
	return traces, nil
}

func begunAttempts(drive *logbook.Drive) []*logbook.Lane {
	var begun []*logbook.Lane
	for _, piece := range drive.Pieces {
		for _, attempt := range piece.Attempts {
			if attempt.Begun {
				begun = append(begun, attempt)
			}
		}
	}
	return begun
}

func traceOfAttempt(p *project.Project, drive *logbook.Drive, attempt *logbook.Lane) (*trace, error) {
	records, err := planning.At(p.Path(drive.RecordsDir(attempt)))
	if err != nil {
		return nil, err
	}
	w, err := workflow.Open(records, attempt.Workflow)
	if err != nil {
		return nil, err
	}
	t := newTrace(w)
	for _, gate := range attempt.Verdict.Gates {
		t.addGate(gate)
	}
	return t, nil
}

// trace holds a workflow's span, and then its children.
type trace struct {
	workflow *workflow.Workflow
	spans    []span
}

func newTrace(w *workflow.Workflow) *trace {
	t := &trace{workflow: w}
	code := statusUnset
	if w.Ended() {
		code = statusOf(w.Status == workflow.Complete)
	}
	t.add("", "workflow "+w.Kind, w.CreatedAt, w.UpdatedAt, code,
		stringAttribute("cicd.pipeline.name", w.Kind),
		stringAttribute("cicd.pipeline.run.id", w.ID),
		stringAttribute("vcs.ref.head.name", w.Branch),
		stringAttribute("vcs.ref.base.revision", w.Base.Commit),
		stringAttribute("zl.workflow.request", secret.Mask(w.Request)),
		stringAttribute("zl.workflow.intent", w.Intent),
		stringAttribute("zl.workflow.status", string(w.Status)),
	)
	for _, entry := range w.History {
		if ran, isRun := entry.Event.(*workflow.Ran); isRun {
			t.addRun(ran, entry)
		}
	}
	return t
}

// add makes a span's id from a key that is unique in its trace.
func (t *trace) add(key, name string, start, end time.Time, code statusCode, attributes ...attribute) {
	const traceDigits, spanDigits = 32, 16
	traceID := text.Digest(t.workflow.ID, nanoseconds(t.workflow.CreatedAt))[:traceDigits]
	added := span{
		TraceID:    traceID,
		SpanID:     text.Digest(traceID, key)[:spanDigits],
		Name:       name,
		Kind:       kindInternal,
		Start:      nanoseconds(start),
		End:        nanoseconds(end),
		Attributes: attributes,
		Status:     status{Code: code},
	}
	if len(t.spans) > 0 {
		added.ParentID = t.spans[0].SpanID
	}
	t.spans = append(t.spans, added)
}

func (t *trace) addRun(ran *workflow.Ran, entry workflow.Entry) {
	result := "failure"
	if ran.OK() {
		result = "success"
	}
	start := entry.At.Add(-time.Duration(ran.DurationMS) * time.Millisecond)
	t.add("run "+strconv.Itoa(entry.Seq), "run "+ran.Check, start, entry.At, statusOf(ran.OK()),
		stringAttribute("cicd.pipeline.task.name", ran.Check),
		stringAttribute("cicd.pipeline.task.type", "test"),
		stringAttribute("cicd.pipeline.task.run.result", result),
		stringAttribute("zl.run.command", secret.Mask(ran.Command)),
		intAttribute("zl.run.exit_code", ran.ExitCode),
		intAttribute("zl.run.tests.passed", ran.Passed),
		intAttribute("zl.run.tests.failed", ran.Failed),
		intAttribute("zl.run.tests.skipped", ran.Skipped),
	)
}

// addGate gives a gate no length, since judging takes none worth showing.
func (t *trace) addGate(gate logbook.Gate) {
	code := statusUnset
	if gate.Blocking || gate.State == string(gates.Pass) {
		code = statusOf(!gate.Blocking)
	}
	at := t.workflow.UpdatedAt
	t.add("gate "+gate.ID, "gate "+gate.ID, at, at, code,
		stringAttribute("zl.gate.id", gate.ID),
		stringAttribute("zl.gate.state", gate.State),
		boolAttribute("zl.gate.blocking", gate.Blocking),
	)
}

func (t *trace) addRounds(drive *logbook.Drive, lane *logbook.Lane) {
	for i, round := range lane.Rounds {
		number := strconv.Itoa(i + 1)
		end := round.Started.Add(time.Duration(round.DurationMS) * time.Millisecond)
		t.add("round "+lane.Name+" "+number, "round "+number, round.Started, end, statusOf(round.End == logbook.Finished),
			stringAttribute("zl.drive.id", drive.ID),
			stringAttribute("zl.round.client", round.Client),
			stringAttribute("zl.round.task", lane.Task),
			stringAttribute("zl.round.end", string(round.End)),
			intAttribute("zl.round.tokens", round.Tokens),
			doubleAttribute("zl.round.cost_usd", round.Cost),
		)
	}
}
