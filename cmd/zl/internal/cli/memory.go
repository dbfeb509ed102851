package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/govern"
)

func memoryCommands() command {
	listFlags := func() []cli.Flag {
		return []cli.Flag{str("kind", "only those of this `KIND`"), toggle("all", "also those that are superseded or forgotten")}
	}
	onOne := func(name, summary, verb string, act func(*invocation, *govern.Project) (*memory.Memory, error)) command {
		return command{name: name, summary: summary, args: "ID", example: "zl memory " + name + " amounts-are-cents-k3x9qa", run: changeMemory(verb, func(in *invocation, p *govern.Project) (*memory.Memory, error) {
			if in.flags.Args().Len() != 1 {
				return nil, fault.Usage("name one memory")
			}
			return act(in, p)
		})}
	}
	show := onOne("show", "Print a memory with its sources and links", "", nil)
	show.run = with(showMemory)
	return command{name: "memory", summary: "Keep decisions and lessons for later work", about: "Each memory is a Markdown file in " + memory.Dir + ", and may be edited by hand.", sub: []command{
		{name: "add", summary: "Record a memory", args: "TEXT", example: `zl memory add --kind lesson "Amounts are cents, never floats" --path refund.go`, run: changeMemory("added", addMemory),
			flags: []cli.Flag{str("kind", "`KIND`: "+strings.Join(memory.Kinds(), ", ")), list("path", "it rests on the files that match `GLOB`", "paths"),
				list("source", "it rests on the passage at `FILE:LINE`", "cite"), list("supersedes", "it replaces the memory `ID`"), idFlag()}},
		{name: "search", summary: "Find memories; old ones that nobody confirmed rank lower", args: "WORDS", example: "zl memory search amounts", flags: listFlags(), run: with(func(in *invocation, p *govern.Project) error {
			if in.words() == "" {
				return fault.Usage("give some words to look for")
			}
			return listMemories(in, p)
		})},
		{name: "list", summary: "List the memories, the newest first", example: "zl memory list", flags: listFlags(), run: with(listMemories)},
		show,
		{name: "link", summary: "Record how one memory bears on another", args: "ID RELATION ID", about: "RELATION is one of " + strings.Join(memory.Relations(), ", ") + ".",
			example: "zl memory link limit-is-50000 supersedes limit-is-30000", flags: []cli.Flag{toggle("remove", "take the link back")}, run: changeMemory("linked", linkMemories)},
		onOne("confirm", "Say that a memory still holds, on its sources as they are now", "confirmed", func(in *invocation, p *govern.Project) (*memory.Memory, error) {
			return p.Confirm(in.ctx, in.words())
		}),
		onOne("forget", "Hide a memory; its file stays", "forgot", func(in *invocation, p *govern.Project) (*memory.Memory, error) {
			return p.Forget(in.ctx, in.words(), true)
		}),
		onOne("restore", "Bring a forgotten memory back", "restored", func(in *invocation, p *govern.Project) (*memory.Memory, error) {
			return p.Forget(in.ctx, in.words(), false)
		}),
	}}
}

func changeMemory(verb string, change func(*invocation, *govern.Project) (*memory.Memory, error)) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		m, err := change(in, p)
		if err == nil {
			in.data = m
			in.say("memory %s %s", verb, m.ID)
			in.wrote(p, m.File)
		}
		return err
	})
}

func addMemory(in *invocation, p *govern.Project) (*memory.Memory, error) {
	kind, kindErr := require("--kind", in.flags.String("kind"), memory.Kinds()...)
	paths, err := in.targets(p, "path", "")
	if err = cmp.Or(kindErr, err); err != nil {
		return nil, err
	}
	return p.Remember(in.ctx, govern.Lesson{Kind: kind, Text: in.words(), Workflow: in.id(), Paths: paths, Sources: in.sources(p, in.flags.StringSlice("source")), Supersedes: in.items("supersedes")})
}

func linkMemories(in *invocation, p *govern.Project) (*memory.Memory, error) {
	args := in.flags.Args().Slice()
	if len(args) != 3 {
		return nil, fault.Usage("give a memory, a relation and another memory")
	}
	if slices.Contains(memory.Relations(), args[2]) {
		args[1], args[2] = args[2], args[1]
	}
	relation, err := require("relation", args[1], memory.Relations()...)
	if err != nil {
		return nil, err
	}
	return p.Link(in.ctx, args[0], relation, args[2], in.flags.Bool("remove"))
}

func listMemories(in *invocation, p *govern.Project) error {
	const mostHits = 10
	kind, err := choose("--kind", in.flags.String("kind"), memory.Kinds()...)
	if err != nil {
		return err
	}
	set, err := p.Memories()
	if !in.flags.Bool("all") {
		set = set.Active()
	}
	if err == nil && in.words() != "" {
		set, err = p.Recall(in.ctx, set, in.words())
	}
	if set = slices.DeleteFunc(set, func(m *memory.Memory) bool { return kind != "" && m.Kind != kind }); in.words() != "" {
		set = set[:min(len(set), mostHits)]
	}
	if err = cmp.Or(err, p.MarkOutdated(in.ctx, set...)); err != nil {
		return err
	}
	in.data = struct {
		Memories memory.Set `json:"memories"`
	}{set}
	for _, m := range set {
		in.say("- %s", m.Line(200))
	}
	if len(set) == 0 {
		in.say("no memories")
	}
	return nil
}

func showMemory(in *invocation, p *govern.Project) error {
	if in.words() == "" {
		return fault.Usage("name one memory")
	}
	set, err := p.Memories()
	if err != nil {
		return err
	}
	m, err := govern.FindMemory(set, in.words())
	if err == nil {
		err = p.MarkOutdated(in.ctx, m)
	}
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
	for _, field := range [][2]string{{"file", m.File}, {"workflow", m.Workflow}, {"created", m.Created}, {"confirmed", m.Confirmed},
		{"rests on", strings.Join(append(sources, m.Paths...), ", ")}, {"possibly outdated; changed since", strings.Join(m.Outdated, ", ")}} {
		if field[1] != "" {
			in.say("%s: %s", field[0], field[1])
		}
	}
	for _, other := range set {
		for _, relation := range memory.Relations() {
			for _, target := range other.Links[relation] {
				if other == m || target == m.ID {
					in.say("%s %s %s", other.ID, relation, target)
				}
			}
		}
	}
	return nil
}
