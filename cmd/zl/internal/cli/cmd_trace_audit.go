package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

func traceAuditCommand() command {
	var opts audit.TraceOptions
	return command{
		name:    "audit",
		summary: "Sum the requirements up by feature, and list what is uncovered, unverified, suspect or orphaned",
		about:   "Gaps that zl trace baseline has accepted do not fail it.",
		example: "zl trace audit",
		flags: []cli.Flag{
			stringFlag(&opts.Base, "base", "only the requirements that were added or changed since the branch left `REF`"),
			boolFlag(&opts.All, "all", "ignore the baseline"),
		},
		run: inProjectWith(&opts, runTraceAudit),
	}
}

type traceAuditData struct {
	matrix.Matrix
	Features []matrix.Feature `json:"features"`
	Gaps     []matrix.Gap     `json:"gaps"`
	Excused  int              `json:"excused"`
}

func runTraceAudit(ctx context.Context, in *invocation, p *project.Project, opts audit.TraceOptions) error {
	verdict, err := audit.Trace(ctx, p, opts)
	if err != nil {
		return err
	}
	data := traceAuditData{Matrix: verdict.Matrix, Features: verdict.Matrix.Features(), Gaps: verdict.Gaps, Excused: verdict.Excused}
	in.data = data
	if !in.isBrief() {
		in.wrote(p, verdict.Files...)
	}
	in.say("trace audit %s", passOrFail(verdict.Failure() == nil))
	showFeatures(in, data)
	if verdict.Excused > 0 {
		in.say("%s from before not counted", text.Count(verdict.Excused, "gap"))
	}
	if verdict.Closed > 0 {
		in.say("%s of the baseline closed; to keep it so: zl trace baseline", text.Count(verdict.Closed, "gap"))
	}
	showTraceGaps(in, verdict, opts)
	return in.failed(verdict.Failure())
}

func showFeatures(in *invocation, data traceAuditData) {
	const mostOnScreen = 8
	if len(data.Rows) == 0 {
		return
	}
	in.say("%s in %s: %s", text.Count(len(data.Rows), "requirement"), text.Count(len(data.Features), "feature"), countStates(data.Summary))
	for i, feature := range data.Features {
		if in.isBrief() && i == mostOnScreen {
			in.print(fmt.Sprintf("  and %d smaller ones", len(data.Features)-i))
			return
		}
		in.print("  " + withoutControls(feature.Name) + ": " + countStates(feature.States))
	}
}

func countStates(counts map[string]int) string {
	var parts []string
	for _, state := range []string{trace.Verified, trace.Unverified, trace.Suspect, trace.Uncovered} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return strings.Join(parts, ", ")
}

func showTraceGaps(in *invocation, verdict audit.TraceVerdict, opts audit.TraceOptions) {
	const mostOnScreen = 4
	lines := verdict.Lines()
	for i, line := range lines {
		if in.isBrief() && i == mostOnScreen {
			in.say("and %d more; --full lists them", len(lines)-i)
			break
		}
		in.say("FAIL %s", line)
	}
	if !in.isBrief() || verdict.Matrix.Summary[trace.Uncovered] == 0 || len(lines) == 0 {
		return
	}
	in.say("to find the tests that are there already: zl trace suggest")
	if !verdict.HasBaseline && opts == (audit.TraceOptions{}) {
		in.say("to accept today's gaps and fail only on new ones: zl trace baseline")
	}
}

type traceBaselineOptions struct {
	reset bool
}

func traceBaselineCommand() command {
	var opts traceBaselineOptions
	return command{
		name:    "baseline",
		summary: "Accept today's gaps, so that the audit fails only on new ones",
		about:   "Commit the file that it writes. When you run it again, it only takes out the gaps that have closed.",
		example: "zl trace baseline",
		flags:   []cli.Flag{boolFlag(&opts.reset, "reset", "also accept the gaps that are new")},
		run:     inProjectWith(&opts, runTraceBaseline),
	}
}

func runTraceBaseline(ctx context.Context, in *invocation, p *project.Project, opts traceBaselineOptions) error {
	baseline, err := audit.TightenBaseline(ctx, p, opts.reset)
	if err != nil {
		return err
	}
	in.data = baseline
	in.wrote(p, matrix.BaselineFile)
	in.say("the baseline accepts %s", text.Count(len(baseline.Gaps), "gap"))
	return nil
}
