package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/project"
)

func traceCommands() command {
	return command{
		name:    "trace",
		summary: "Link requirements to code, tests and runs",
		sub: []command{
			traceBuildCommand(),
			traceQueryCommand(),
			traceAuditCommand(),
			traceBaselineCommand(),
			traceSuggestCommand(),
			traceLinkCommand(),
		},
	}
}

type traceBuildOptions struct {
	confirm list
}

func traceBuildCommand() command {
	var opts traceBuildOptions
	return command{
		name:    "build",
		summary: "Build the matrix, as JSON, CSV and HTML",
		about:   "It runs no test; zl check does.",
		example: "zl trace build",
		flags:   []cli.Flag{listFlag(&opts.confirm, "confirm", "the `ID` of a changed requirement whose tests still fit")},
		run:     inProjectWith(&opts, runTraceBuild),
	}
}

func runTraceBuild(ctx context.Context, in *invocation, p *project.Project, opts traceBuildOptions) error {
	saved, err := audit.BuildMatrix(ctx, p, opts.confirm.items())
	if err != nil {
		return err
	}
	in.data = saved.Matrix
	in.wrote(p, saved.Files...)
	in.say("trace rows %d", len(saved.Matrix.Rows))
	return nil
}

type traceQueryOptions struct {
	archived bool
}

func traceQueryCommand() command {
	var opts traceQueryOptions
	return command{
		name:    "query",
		summary: "Show the requirements that match words, an id, a file or a test",
		args:    "WORDS",
		example: "zl trace query REQ-1",
		flags:   []cli.Flag{boolFlag(&opts.archived, "archived", "add those of finished milestones, even if present ones match")},
		run:     inProjectWith(&opts, runTraceQuery),
	}
}

type traceQueryData struct {
	Rows []matrix.Row `json:"rows"`
}

func runTraceQuery(ctx context.Context, in *invocation, p *project.Project, opts traceQueryOptions) error {
	if in.words() == "" {
		return fault.Usage("say what to look for")
	}
	rows, err := audit.QueryMatrix(ctx, p, in.words(), opts.archived)
	if err != nil {
		return err
	}
	in.data = traceQueryData{Rows: rows}
	in.say("Trace query: %s", in.words())
	for _, row := range rows {
		showTraceRow(in, row)
	}
	if len(rows) == 0 {
		in.say("No trace matches.")
	}
	return nil
}

func showTraceRow(in *invocation, row matrix.Row) {
	const sourceCell = 2 // the labelled cells follow it
	cells := row.Cells()
	in.say("- %s %s %s", row.State, row.ID, cells[sourceCell])
	if len(row.AlsoAt) > 0 {
		in.print("  also defined at: " + withoutControls(strings.Join(row.AlsoAt, ", ")))
	}
	for i, label := range []string{"text", "code", "tests", "runs"} {
		if cell := cells[sourceCell+1+i]; cell != "" {
			in.print("  " + label + ": " + withoutControls(strings.ReplaceAll(cell, "\n", ", ")))
		}
	}
}
