package cli

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

type statsOptions struct {
	since string
}

func statsCommand() command {
	var opts statsOptions
	return command{
		name:        "stats",
		summary:     "Show what zl caught, the waivers, the flaky tests and the time to done",
		about:       "It reads the workflows' records. A check outside a workflow leaves none.",
		example:     "zl stats --since 2026-01-01",
		usesRecords: true,
		flags:       []cli.Flag{stringFlag(&opts.since, "since", "only the workflows that began on or after `DATE`")},
		run:         inProjectWith(&opts, runStats),
	}
}

func runStats(_ context.Context, in *invocation, p *project.Project, opts statsOptions) error {
	since, err := time.ParseInLocation(time.DateOnly, opts.since, time.Local)
	if err != nil && opts.since != "" {
		return fault.Usage("--since takes a date such as 2026-01-31")
	}
	stats, err := overview.Tally(p, since)
	if err != nil {
		return err
	}
	in.data = stats
	in.say("workflows: %s", listCounts(stats.Workflows))
	if stats.Workflows[string(workflow.Complete)] > 0 {
		median, longest := time.Duration(stats.MedianSeconds)*time.Second, time.Duration(stats.LongestSeconds)*time.Second
		in.say("time to done: %s at the median, %s at most", median, longest)
	}
	in.say("waivers: %s", listCounts(stats.Waivers))
	showByWorkflows(in, "caught", stats.Caught)
	showByWorkflows(in, "flaky", stats.Flaky)
	for _, finding := range stats.Recurring {
		in.say("%q recurs; to head it off: zl memory add --kind lesson TEXT, then zl memory promote ID", finding)
	}
	return nil
}

func showByWorkflows(in *invocation, label string, counts map[string]int) {
	if len(counts) == 0 {
		in.say("%s: none", label)
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		in.say("%s in %s: %s", label, text.Count(counts[name], "workflow"), name)
	}
}
