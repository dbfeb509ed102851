package drive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// finding is what zl makes of a worktree.
type finding struct {
	// status is Running if the agent can go on.
	status logbook.Status
	reason string
	// judged is nil if the project could not be read.
	judged   *judge.Judgement
	verdict  logbook.Verdict
	forAgent string
	// tree and failure are digests by which a round is known to repeat another.
	tree, failure string
	took          time.Duration
}

func (f finding) ending(status logbook.Status, reason string) finding {
	f.status = status
	f.reason = text.Line(reason)
	return f
}

// notYetReady is for work that its agent has not finished. Half of a feature can pass every gate.
func (f finding) notYetReady() finding {
	if f.status == logbook.Ready {
		f.status = logbook.Running
		f.forAgent = "No gate blocks, but the last agent did not finish. Make sure that all of the request is done."
	}
	return f
}

func findingOf(result *check.Result) finding {
	j := result.Judgement
	open := openGates(j.Verdict)
	failures := failureTexts(result.Runs)
	found := finding{status: logbook.Running, judged: j, verdict: verdictOf(j, open), tree: treeDigest(j)}

	told := brief.Of(j, brief.Agent)
	told.Next = ""
	lines := []string{told.String()}
	var signature []string
	for _, gate := range open {
		signature = append(signature, gate.ID, gate.Detail)
		if !gate.NeedsUser {
			lines = append(lines, "to clear "+gate.ID+": "+brief.Briefly(gate.NextWithoutConsent()))
		}
	}
	found.forAgent = strings.Join(append(lines, failures...), "\n")
	found.failure = failureDigest(append(signature, failures...))

	switch {
	case len(open) == 0:
		found.status = logbook.Ready
	case open[0].NeedsUser:
		found = found.ending(logbook.Blocked, open[0].ID+": "+open[0].Detail)
	}
	return found
}

// openGates lists what stands between the work and the user's acceptance, the most pressing first.
func openGates(verdict gates.Verdict) gates.Verdict {
	open := slices.DeleteFunc(verdict.Pressing(), gates.Gate.AwaitsAcceptance)
	// A grant may put off the review of a bent test, but that does not make the work ready.
	tests := verdict.Gate("tests")
	if tests.Deferred && slices.ContainsFunc(tests.Open(), func(f gates.Finding) bool { return f.Kind != evidence.Expectation }) {
		open = append(open, tests)
	}
	return open
}

func verdictOf(j *judge.Judgement, open gates.Verdict) logbook.Verdict {
	told := brief.Of(j, brief.AtTerminal)
	verdict := logbook.Verdict{Lines: []string{told.Headline}}
	for _, line := range told.Lines {
		verdict.Lines = append(verdict.Lines, line.String())
	}
	risks, failing := 0, 0
	for _, gate := range j.Verdict {
		verdict.Gates = append(verdict.Gates, logbook.Gate{ID: gate.ID, State: string(gate.State), Blocking: gate.Blocking})
		if gate.State != gates.Pass && !gate.Blocking {
			risks += max(len(gate.Findings), 1)
		}
	}
	for _, run := range j.LatestRuns() {
		failing += run.Failed
	}
	verdict.Doubts = []int{len(open), failing, len(j.Verdict.ChangedExpectations()), risks, len(j.Facts.Change)}
	return verdict
}

// treeDigest covers what was authored too, since writing a plan is progress.
func treeDigest(j *judge.Judgement) string {
	parts := []string{j.View.Fingerprint}
	for _, gate := range workflow.AuthoredGates() {
		parts = append(parts, j.Workflow.Marks[gate].Digest)
	}
	for _, task := range j.Board.Tasks {
		parts = append(parts, task.State)
	}
	return text.Digest(parts...)
}

func findingOfRefusal(refusal *fault.Error) finding {
	const worst = 1 << 20
	line := "not done: " + text.Line(refusal.Message)
	return finding{
		status:   logbook.Running,
		verdict:  logbook.Verdict{Lines: []string{line}, Doubts: []int{worst}},
		forAgent: line + "\nnext: " + refusal.Next,
		tree:     text.Digest(line),
		failure:  text.Digest(line),
	}
}

// failureTexts gives what the failing tests said.
func failureTexts(runs []check.Outcome) []string {
	const mostExcerpts = 5
	var texts []string
	for _, run := range runs {
		if run.OK() {
			continue
		}
		for _, excerpt := range run.Excerpts[:min(len(run.Excerpts), mostExcerpts)] {
			texts = append(texts, cmp.Or(excerpt.Test, run.Command)+" said:\n"+lastLines(excerpt.Message))
		}
	}
	return texts
}

func lastLines(output string) string {
	const most, longest = 30, 300
	lines := strings.Split(strings.TrimSpace(output), "\n")
	lines = lines[max(len(lines)-most, 0):]
	for i, line := range lines {
		lines[i] = "  | " + text.Clip(line, longest)
	}
	return strings.Join(lines, "\n")
}

// failureDigest passes over durations and addresses, which differ between two runs that fail alike.
func failureDigest(parts []string) string {
	incidental := regexp.MustCompile(`\d+(\.\d+)? ?(ms|s|seconds)\b|0x[0-9a-f]+|duration_ms:? [\d.]+`)
	return text.Digest(incidental.ReplaceAllString(strings.Join(parts, "\n"), ""))
}
