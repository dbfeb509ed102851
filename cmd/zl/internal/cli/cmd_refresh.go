package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/refresh"
	"github.com/zl/zl/internal/text"
)

func preflightCommand() command {
	var opts strictOptions
	return command{
		name:    "preflight",
		summary: "Say whether the documents' index and the code map match their sources",
		example: "zl preflight",
		flags:   []cli.Flag{strictFlag(&opts.strict)},
		run:     inProjectWith(&opts, runPreflight),
	}
}

func runPreflight(ctx context.Context, in *invocation, p *project.Project, opts strictOptions) error {
	assessment, err := refresh.Preflight(ctx, p, opts.strict)
	if err != nil {
		return err
	}
	in.data = assessment
	in.say("preflight %s", assessment.Status)
	in.say("profile %s", assessment.Profile)
	for _, f := range assessment.Domains {
		in.say("%s %s %s", provider.Severity(f, assessment.Strict), f.Kind, f.Status)
		in.detail("%s", f.Detail)
		in.detail("commits behind: %d", f.CommitsBehind)
		in.detail("relevant changes: %d", len(f.Relevant))
		if len(f.Relevant) > 0 {
			in.detail("relevant paths: %s", text.Some(f.Relevant))
		}
		in.detail("unrelated committed changes: %d", f.Unrelated)
		in.detail("action: %s", refresh.Action(f))
	}
	in.say(noHeavyRefresh)
	in.wrote(p, assessment.Report)
	return in.failed(assessment.Failure())
}

func refreshCommands() command {
	return command{
		name:    "refresh",
		summary: "Bring the documents' index and the code map up to date",
		sub:     []command{refreshPlanCommand(), refreshRunCommand()},
	}
}

func refreshPlanCommand() command {
	return command{
		name:    "plan",
		summary: "Show what a refresh would do",
		example: "zl refresh plan",
		run:     inProject(runRefreshPlan),
	}
}

func runRefreshPlan(ctx context.Context, in *invocation, p *project.Project) error {
	assessment, err := refresh.Plan(ctx, p)
	if err != nil {
		return err
	}
	in.data = assessment
	in.say("refresh plan %s", assessment.Status)
	in.sayEach(assessment.PlanLines())
	in.say(noHeavyRefresh)
	in.wrote(p, assessment.Report)
	return nil
}

type refreshOptions struct {
	rag           bool
	graph         bool
	all           bool
	force         bool
	updateCommand string
	provider      providerOptions
}

func refreshRunCommand() command {
	var opts refreshOptions
	flags := []cli.Flag{
		boolFlag(&opts.rag, "rag", "the documents' index"),
		boolFlag(&opts.graph, "graph", "the code map"),
		boolFlag(&opts.all, "all", "both"),
		boolFlag(&opts.force, "force", "refresh even what is fresh"),
		updateCommandFlag(&opts.updateCommand),
	}
	return command{
		name:    "run",
		summary: "Refresh what is stale; this may start an outside provider",
		args:    "[rag|graph|all]",
		example: "zl refresh run --all",
		flags:   append(flags, opts.provider.indexFlags()...),
		run:     inProjectWith(&opts, runRefresh),
	}
}

// kinds returns what the flags and the arguments ask for.
func (o refreshOptions) kinds(args []string) ([]provider.Kind, error) {
	var named []string
	for _, arg := range args {
		name, err := require("kind", arg, "rag", "graph", "all")
		if err != nil {
			return nil, err
		}
		named = append(named, name)
	}
	all := o.all || slices.Contains(named, "all")
	var kinds []provider.Kind
	if all || o.rag || slices.Contains(named, "rag") {
		kinds = append(kinds, provider.RAG)
	}
	if all || o.graph || slices.Contains(named, "graph") {
		kinds = append(kinds, provider.Graph)
	}
	if len(kinds) == 0 {
		return nil, fault.Usage("name what to refresh: --rag, --graph or --all")
	}
	return kinds, nil
}

// refreshData holds the outcome for each kind that was asked for.
type refreshData map[provider.Kind]string

func runRefresh(ctx context.Context, in *invocation, p *project.Project, opts refreshOptions) error {
	kinds, err := opts.kinds(in.args)
	if err != nil {
		return err
	}
	refreshed, err := refresh.Run(ctx, p, refresh.RunOptions{
		Kinds:      kinds,
		Force:      opts.force,
		Provider:   opts.provider.options(),
		MapCommand: opts.updateCommand,
	})
	if err != nil {
		return err
	}
	outcomes := refreshData{}
	for _, step := range refreshed.Steps {
		outcomes[step.Before.Kind] = step.Outcome()
		if step.Index != nil {
			showProviderRun(in, *step.Index)
		}
		showMapBuild(in, p, step.Map)
		in.say("%s", step.Line())
	}
	in.data = outcomes
	in.wrote(p, refreshed.Report)
	return refreshed.Failure
}
