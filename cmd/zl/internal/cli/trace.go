package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	trace "github.com/zl/zl/internal/govern/oldtrace"
)

func traceCommands() command {
	return command{name: "trace", summary: "Link requirements to code, tests and runs", sub: []command{
		{name: "build", summary: "Build the matrix, as JSON, CSV and HTML", example: "zl trace build", about: "It runs no test; zl check does.",
			flags: []cli.Flag{list("confirm", "the `ID` of a changed requirement whose tests still fit")}, run: with(func(in *invocation, p *govern.Project) error {
				matrix, err := in.buildMatrix(p, in.items("confirm"))
				if err == nil {
					in.say("trace rows %d", len(matrix.Rows))
				}
				return err
			})},
		{name: "query", summary: "Show the requirements that match words, an id, a file or a test", args: "WORDS", example: "zl trace query REQ-1", run: with(queryTrace)},
		{name: "audit", summary: "List what is uncovered, unverified, suspect or orphaned", example: "zl trace audit", run: with(auditTrace)},
	}}
}

func (in *invocation) buildMatrix(p *govern.Project, confirmed []string) (trace.Matrix, error) {
	matrix, err := p.Trace(in.ctx, confirmed)
	if err != nil {
		return matrix, err
	}
	in.data = matrix
	stem := strings.TrimSuffix(govern.MatrixFile, "json")
	csv, csvErr := matrix.CSV()
	html, htmlErr := matrix.HTML()
	if err := cmp.Or(csvErr, htmlErr, p.Store.Prepare()); err != nil {
		return matrix, err
	}
	in.wrote(p, govern.MatrixFile, stem+"csv", stem+"html")
	return matrix, cmp.Or(p.Store.WriteJSON(govern.MatrixFile, matrix), p.Store.Write(stem+"csv", csv), p.Store.Write(stem+"html", html))
}

func queryTrace(in *invocation, p *govern.Project) error {
	if in.words() == "" {
		return fault.Usage("say what to look for")
	}
	matrix, err := p.Trace(in.ctx, nil)
	if err != nil {
		return err
	}
	rows := matrix.Matching(in.words())
	in.data = struct {
		Rows []trace.Row `json:"rows"`
	}{rows}
	in.say("Trace query: %s", in.words())
	for _, row := range rows {
		cells := row.Cells()
		in.say("- %s %s %s", row.State, row.ID, cells[2])
		for i, label := range []string{"text", "code", "tests", "runs"} {
			if cells[3+i] != "" {
				in.print("  " + label + ": " + plain(strings.ReplaceAll(cells[3+i], "\n", ", ")))
			}
		}
	}
	if len(rows) == 0 {
		in.say("No trace matches.")
	}
	return nil
}

func auditTrace(in *invocation, p *govern.Project) error {
	matrix, err := in.buildMatrix(p, nil)
	if err != nil {
		return err
	}
	gaps := matrix.Gaps(trace.Suspect, trace.Uncovered, trace.Unverified)
	next := "name each requirement in its test, then: zl check"
	if len(matrix.Rows) == 0 {
		gaps, next = slices.Insert(gaps, 0, "the documents define no requirement"), "give requirements ids such as REQ-1, or set trace.id_pattern"
	} else if matrix.Summary[trace.Suspect] > 0 {
		next = "bring a suspect's tests up to date, or if they still fit: zl trace build --confirm ID"
	}
	in.say("trace audit %s", passOrFail(len(gaps) == 0))
	for _, gap := range gaps {
		in.say("FAIL %s", gap)
	}
	if len(gaps) > 0 {
		return in.failed(fault.Failed("untraced", "%s", gaps[0]).Then("%s", next))
	}
	return nil
}
