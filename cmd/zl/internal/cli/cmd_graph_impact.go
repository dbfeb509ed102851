package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/codemap/inspect"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

type graphImpactOptions struct {
	files  list
	format string
}

func graphImpactCommand() command {
	var opts graphImpactOptions
	return command{
		name:    "impact",
		summary: "List what depends on the current change, and the tests to run",
		about:   "The current change is the active workflow's or, without one, what is not committed.",
		args:    "[FILE|FOLDER|SYMBOL...]",
		example: "zl graph impact --format mermaid",
		flags: []cli.Flag{
			listFlag(&opts.files, "files", "start from these `FILES`"),
			stringFlag(&opts.format, "format", "`FORMAT`: text (the default), mermaid or dot"),
		},
		run: inProjectWith(&opts, runGraphImpact),
	}
}

func runGraphImpact(ctx context.Context, in *invocation, p *project.Project, opts graphImpactOptions) error {
	format, err := choose("--format", opts.format, "text", "mermaid", "dot")
	if err != nil {
		return err
	}
	terms, err := p.ResolveAll(append(opts.files.items(), in.args...))
	if err != nil {
		return err
	}
	asText := format == "" || format == "text"
	impact, err := inspect.Impact(ctx, p, inspect.ImpactOptions{Terms: terms, WriteReport: asText})
	if err != nil {
		return err
	}
	in.data = impact.Summary
	switch format {
	case "mermaid":
		in.printText(impact.Affected.Mermaid())
	case "dot":
		in.printText(impact.Affected.DOT())
	default:
		showImpact(in, impact)
		in.wrote(p, impact.Report)
	}
	return nil
}

func showImpact(in *invocation, impact inspect.ImpactResult) {
	summary := impact.Summary
	in.say("Graph impact: %s", cmp.Or(text.Some(summary.Changed), "nothing has changed"))
	in.say("matched %d", len(summary.Changed))
	in.say("impacted nodes %d", len(summary.Changed)+len(summary.Files))
	in.say("impacted edges %d", len(summary.Reached))
	showFirstFiles(in, impact.Routes())
	in.say("tests to run %d", len(summary.Tests))
	showFirstFiles(in, summary.Tests)
	if len(summary.Unmapped) > 0 {
		in.say("not known: what depends on %s; the map lacks %s", text.Some(summary.Unmapped), graph.LeftOut(summary.Unmapped[0]))
	}
	if settings := impact.ChangedSettings(); len(settings) > 0 {
		in.say("not known: what the settings in %s affect", text.Some(settings))
	}
	if unresolved := len(impact.Affected.Gaps.Unresolved); unresolved > 0 {
		in.say("not followed: %s; see zl graph status", text.Count(unresolved, "unresolved import"))
	}
}

func showFirstFiles(in *invocation, lines []string) {
	const most = 50
	in.bullets(firstN(lines, most))
	if len(lines) > most {
		in.say("and %d more; --json lists all", len(lines)-most)
	}
}
