package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

type memoryPromoteOptions struct {
	memory.Promotion
	paths, breaks, keeps list
}

func memoryPromoteCommand() command {
	var opts memoryPromoteOptions
	return command{
		name:    "promote",
		summary: "Draft a project rule from a memory, with examples that test it",
		about: "With --pattern, --command or --path the rule blocks. Otherwise it warns of the code in backticks that the memory " +
			"says never to use, or, if there is none, only advises.",
		args:    "ID",
		example: `zl memory promote amounts-are-cents --pattern "float64"`,
		flags: []cli.Flag{
			stringFlag(&opts.Pattern, "pattern", "no added line may match `REGEXP`"),
			stringFlag(&opts.Command, "command", "no command may match `REGEXP`"),
			listFlag(&opts.paths, "path", "the rule is about the files that match `GLOB`, and not about the memory's"),
			stringFlag(&opts.Action, "action", "`ACTION`: block, warn or advise"),
			listFlag(&opts.breaks, "breaks", "an example: a `LINE` or command that breaks the rule"),
			listFlag(&opts.keeps, "keeps", "an example: a `LINE` or command that keeps it"),
		},
		run: inProjectWith(&opts, runMemoryPromote),
	}
}

func runMemoryPromote(ctx context.Context, in *invocation, p *project.Project, opts memoryPromoteOptions) (err error) {
	if len(in.args) != 1 {
		return fault.Usage("name one memory")
	}
	opts.Action, err = choose("--action", opts.Action, "block", "warn", "advise")
	if err != nil {
		return err
	}
	opts.Paths, err = p.ResolveAll(opts.paths.items())
	if err != nil {
		return err
	}
	opts.Breaks, opts.Keeps = opts.breaks, opts.keeps
	rule, err := memory.Promote(ctx, p, in.arg(0), opts.Promotion)
	if err != nil {
		return err
	}
	in.data = rule
	in.wrote(p, rule.File)
	in.say("rule %s will %s; %s tested", rule.Name, rule.Action, text.Count(len(rule.Examples), "example"))
	if rule.Action == "advise" {
		in.say("for zl to enforce it, give it a pattern and set its action to block")
	}
	in.say("read %s and commit it; after an edit: zl policy test", rule.File)
	return nil
}

func memoryStatsCommand() command {
	return command{
		name:    "stats",
		summary: "Count the memories, and name the lessons that recur",
		example: "zl memory stats",
		run:     inProject(runMemoryStats),
	}
}

func runMemoryStats(ctx context.Context, in *invocation, p *project.Project) error {
	stats, err := memory.Count(ctx, p)
	if err != nil {
		return err
	}
	in.data = stats
	in.say("memories: %s", listCounts(stats.Statuses))
	in.say("active: %s", listCounts(stats.Kinds))
	in.say("%d your own, %d possibly outdated, %d made into rules", stats.User, stats.Outdated, stats.Promoted)
	for _, id := range stats.Recurring {
		in.say("learned more than once; to have zl enforce it: zl memory promote %s", id)
	}
	return nil
}

func listCounts(counts map[string]int) string {
	if len(counts) == 0 {
		return "none"
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
	}
	return strings.Join(parts, ", ")
}

func memoryPurgeCommand() command {
	var opts memory.PurgeOptions
	return command{
		name:    "purge",
		summary: "Delete the files of the forgotten memories, or of those that are named",
		about:   "What was committed stays in git's history.",
		args:    "[ID...]",
		example: "zl memory purge --dry-run",
		flags: []cli.Flag{
			boolFlag(&opts.Superseded, "superseded", "also those that are superseded"),
			boolFlag(&opts.User, "user", "your own memories, and not the project's"),
			boolFlag(&opts.DryRun, "dry-run", "only list them"),
		},
		run: inProjectWith(&opts, runMemoryPurge),
	}
}

func runMemoryPurge(ctx context.Context, in *invocation, p *project.Project, opts memory.PurgeOptions) error {
	opts.IDs = in.args
	purged, err := memory.Purge(ctx, p, opts)
	if err != nil {
		return err
	}
	if opts.DryRun {
		in.say("would delete:")
	} else {
		in.say("deleted:")
	}
	showMemories(in, purged)
	return nil
}
