package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/project"
)

type memoryListOptions struct {
	kind string
	all  bool
}

func (o *memoryListOptions) flags() []cli.Flag {
	return []cli.Flag{
		stringFlag(&o.kind, "kind", "only those of this `KIND`"),
		boolFlag(&o.all, "all", "also those that are superseded or forgotten"),
	}
}

func memorySearchCommand() command {
	var opts memoryListOptions
	return command{
		name:    "search",
		summary: "Find memories; old ones that nobody confirmed rank lower",
		args:    "WORDS",
		example: "zl memory search amounts",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runMemorySearch),
	}
}

func runMemorySearch(ctx context.Context, in *invocation, p *project.Project, opts memoryListOptions) error {
	const mostHits = 10
	if in.words() == "" {
		return fault.Usage("give some words to look for")
	}
	kind, err := choose("--kind", opts.kind, memory.Kinds()...)
	if err != nil {
		return err
	}
	found, err := memory.Search(ctx, p, in.words(), mostHits, memory.Filter{Kind: kind, All: opts.all})
	if err != nil {
		return err
	}
	showMemories(in, found)
	return nil
}

func memoryListCommand() command {
	var opts memoryListOptions
	return command{
		name:    "list",
		summary: "List the memories, the newest first",
		example: "zl memory list",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runMemoryList),
	}
}

func runMemoryList(ctx context.Context, in *invocation, p *project.Project, opts memoryListOptions) error {
	kind, err := choose("--kind", opts.kind, memory.Kinds()...)
	if err != nil {
		return err
	}
	listed, err := memory.List(ctx, p, memory.Filter{Kind: kind, All: opts.all})
	if err != nil {
		return err
	}
	showMemories(in, listed)
	return nil
}

type memoriesData struct {
	Memories memory.Set `json:"memories"`
}

func showMemories(in *invocation, set memory.Set) {
	in.data = memoriesData{Memories: set}
	for _, m := range set {
		in.say("- %s", m.Line(200))
	}
	if len(set) == 0 {
		in.say("no memories")
	}
}

func runMemoryShow(ctx context.Context, in *invocation, p *project.Project, id string) error {
	m, links, err := memory.Show(ctx, p, id)
	if err != nil {
		return err
	}
	in.data = m
	in.say("%s %s, %s", m.Kind, m.ID, m.Status)
	in.quote(m.Text, 1000)
	var sources []string
	for _, citation := range m.Citations {
		sources = append(sources, citation.String())
	}
	field := func(label, value string) {
		if value != "" {
			in.say("%s: %s", label, value)
		}
	}
	field("file", m.File)
	field("workflow", m.Workflow)
	field("created", m.Created)
	field("confirmed", m.Confirmed)
	field("rests on", strings.Join(append(sources, m.Paths...), ", "))
	field("possibly outdated; changed since", strings.Join(m.Outdated, ", "))
	for _, link := range links {
		in.say("%s %s %s", link.From, link.Relation, link.To)
	}
	return nil
}
