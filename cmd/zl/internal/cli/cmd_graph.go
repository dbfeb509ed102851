package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/codemap/inspect"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

func graphCommands() command {
	return command{
		name:    "graph",
		summary: "Map which files depend on which",
		sub: []command{
			graphBuildCommand(),
			graphImportCommand(),
			graphStatusCommand(),
			graphQueryCommand(),
			graphDiffCommand(),
			graphImpactCommand(),
			graphRiskCommand(),
			graphFreshnessCommand(),
		},
	}
}

// listedUnresolved bounds the unresolved imports in a summary of the map. The report and the JSON hold them all.
const listedUnresolved = 10

func graphStatusCommand() command {
	return command{
		name:    "status",
		summary: "Show the code map's size, freshness and gaps",
		example: "zl graph status",
		run:     inProject(runGraphStatus),
	}
}

func runGraphStatus(ctx context.Context, in *invocation, p *project.Project) error {
	status, err := inspect.Status(ctx, p)
	if err != nil {
		return err
	}
	in.data = status
	in.say("Code map status")
	showMapStatus(in, status)
	return nil
}

func showMapStatus(in *invocation, status inspect.MapStatus) {
	in.say("- Provider: %s", status.Provider)
	if status.Exists {
		in.bullets(status.Lines(listedUnresolved))
	} else {
		in.say("- Graph: missing; zl graph build makes it")
	}
	in.say("- %s", freshnessLine(status.Freshness))
}

func freshnessLine(f provider.Freshness) string {
	word := "fresh"
	switch f.Status {
	case provider.Missing:
		word = "missing"
	case provider.Untracked:
		word = "unknown"
	case provider.StaleRelated:
		word = "STALE"
	}
	return "Freshness: " + word + ". " + f.Detail
}

func graphFreshnessCommand() command {
	var opts strictOptions
	return command{
		name:    "freshness",
		summary: "Say whether the code map matches the code",
		example: "zl graph freshness",
		flags:   []cli.Flag{strictFlag(&opts.strict)},
		run:     inProjectWith(&opts, runGraphFreshness),
	}
}

func runGraphFreshness(ctx context.Context, in *invocation, p *project.Project, opts strictOptions) error {
	result, err := inspect.Freshness(ctx, p)
	if err != nil {
		return err
	}
	in.data = result.Freshness
	in.say("%s", freshnessLine(result.Freshness))
	in.wrote(p, result.Report)
	if result.OK() {
		return nil
	}
	if opts.strict {
		return in.failed(fault.Failed("graph_not_fresh", "the code map is not fresh").Then("%s", result.Command()))
	}
	in.say("next: %s", result.Command())
	return nil
}

func graphQueryCommand() command {
	return command{
		name:    "query",
		summary: "Find files and symbols by name",
		args:    "WORDS",
		example: "zl graph query refund",
		run:     inProject(runGraphQuery),
	}
}

type graphQueryData struct {
	Matches []graph.Node `json:"matches"`
}

func runGraphQuery(ctx context.Context, in *invocation, p *project.Project) error {
	if in.words() == "" {
		return fault.Usage("give a name to look for")
	}
	matches, err := inspect.Query(ctx, p, in.words())
	if err != nil {
		return err
	}
	in.data = graphQueryData{Matches: matches}
	in.say("Code map query: %s", in.words())
	for _, node := range matches {
		if node.File == "" {
			in.say("- %s %s", node.Label, node.Kind)
		} else {
			in.say("- %s:%d %s %s", node.File, max(node.Line, 1), node.Kind, node.Label)
		}
	}
	if len(matches) == 0 {
		in.say("No local code-map matches.")
	}
	return nil
}

type graphDiffOptions struct {
	saveBaseline bool
	details      bool
}

func graphDiffCommand() command {
	var opts graphDiffOptions
	return command{
		name:    "diff",
		summary: "Compare the code map with the one before the last build",
		example: "zl graph diff --details",
		flags: []cli.Flag{
			boolFlag(&opts.saveBaseline, "save-baseline", "compare with the present map from now on"),
			boolFlag(&opts.details, "details", "list what was added and removed"),
		},
		run: inProjectWith(&opts, runGraphDiff),
	}
}

func runGraphDiff(ctx context.Context, in *invocation, p *project.Project, opts graphDiffOptions) error {
	if opts.saveBaseline {
		return runSaveBaseline(ctx, in, p)
	}
	diff, err := inspect.Diff(ctx, p)
	if err != nil {
		return err
	}
	in.data = diff
	in.say("Code map diff")
	in.bullets(diff.Counts())
	if opts.details {
		in.bullets(diff.Details())
	}
	in.wrote(p, diff.Report)
	return nil
}

func runSaveBaseline(ctx context.Context, in *invocation, p *project.Project) error {
	if err := codemap.SaveBaseline(ctx, p); err != nil {
		return err
	}
	in.wrote(p, codemap.GraphFile(p, codemap.GraphBaseline))
	return nil
}

func graphRiskCommand() command {
	return command{
		name:    "risk",
		summary: "Rank files by dependents, recent commits and missing tests",
		example: "zl graph risk",
		run:     inProject(runGraphRisk),
	}
}

func runGraphRisk(ctx context.Context, in *invocation, p *project.Project) error {
	const listedRisks = 15
	ranking, err := inspect.Rank(ctx, p)
	if err != nil {
		return err
	}
	in.data = ranking
	in.say("Graph risk")
	in.say("nodes %d", ranking.Nodes)
	in.say("edges %d", ranking.Edges)
	in.say("high coupling %d", ranking.Coupled)
	in.say("entry-like %d", ranking.Entries)
	in.bullets(firstN(ranking.Lines, listedRisks))
	in.wrote(p, ranking.Report)
	return nil
}
