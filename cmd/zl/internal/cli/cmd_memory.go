package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/project"
)

func memoryCommands() command {
	return command{
		name:    "memory",
		summary: "Keep decisions and lessons for later work",
		about:   "Each memory is a Markdown file in " + memory.Dir + ", and may be edited by hand.",
		sub: []command{
			memoryAddCommand(),
			memorySearchCommand(),
			memoryListCommand(),
			oneMemoryCommand("show", "Print a memory with its sources and links", runMemoryShow),
			memoryLinkCommand(),
			memoryPromoteCommand(),
			memoryStatsCommand(),
			oneMemoryCommand("confirm", "Say that a memory still holds, on its sources as they are now", runMemoryConfirm),
			oneMemoryCommand("forget", "Hide a memory; its file stays", runMemoryForget),
			oneMemoryCommand("restore", "Bring a forgotten memory back", runMemoryRestore),
			memoryPurgeCommand(),
		},
	}
}

type memoryAddOptions struct {
	kind       string
	paths      list
	sources    list
	supersedes list
	user       bool
	id         string
}

func memoryAddCommand() command {
	var opts memoryAddOptions
	return command{
		name:    "add",
		summary: "Record a memory",
		args:    "TEXT",
		example: `zl memory add --kind lesson "Amounts are cents, never floats" --path refund.go`,
		flags: []cli.Flag{
			stringFlag(&opts.kind, "kind", "`KIND`: "+strings.Join(memory.Kinds(), ", ")),
			listFlag(&opts.paths, "path", "it rests on the files that match `GLOB`", "paths"),
			listFlag(&opts.sources, "source", "it rests on the passage at `FILE:LINE`", "cite"),
			listFlag(&opts.supersedes, "supersedes", "it replaces the memory `ID`"),
			boolFlag(&opts.user, "user", "keep it for yourself, in every project; it is never committed"),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runMemoryAdd),
	}
}

func runMemoryAdd(ctx context.Context, in *invocation, p *project.Project, opts memoryAddOptions) error {
	kind, err := require("--kind", opts.kind, memory.Kinds()...)
	if err != nil {
		return err
	}
	paths, err := p.ResolveAll(opts.paths.items())
	if err != nil {
		return err
	}
	added, err := memory.Remember(ctx, p, memory.Lesson{
		Kind:       kind,
		Text:       in.words(),
		Workflow:   opts.id,
		Paths:      paths,
		Sources:    p.ResolveCitations(opts.sources),
		Supersedes: opts.supersedes.items(),
		User:       opts.user,
	})
	if err != nil {
		return err
	}
	showChangedMemory(in, p, "added", added)
	return nil
}

type memoryLinkOptions struct {
	remove bool
}

func memoryLinkCommand() command {
	var opts memoryLinkOptions
	return command{
		name:    "link",
		summary: "Record how one memory bears on another",
		about:   "RELATION is one of " + strings.Join(memory.Relations(), ", ") + ".",
		args:    "ID RELATION ID",
		example: "zl memory link limit-is-50000 supersedes limit-is-30000",
		flags:   []cli.Flag{boolFlag(&opts.remove, "remove", "take the link back")},
		run:     inProjectWith(&opts, runMemoryLink),
	}
}

func runMemoryLink(ctx context.Context, in *invocation, p *project.Project, opts memoryLinkOptions) error {
	if len(in.args) != 3 {
		return fault.Usage("give a memory, a relation and another memory")
	}
	typedRelation := in.arg(1)
	other := in.arg(2)
	if slices.Contains(memory.Relations(), other) { // the relation may also come last
		typedRelation, other = other, typedRelation
	}
	relation, err := require("relation", typedRelation, memory.Relations()...)
	if err != nil {
		return err
	}
	linked, err := memory.Link(ctx, p, in.arg(0), relation, other, opts.remove)
	if err != nil {
		return err
	}
	showChangedMemory(in, p, "linked", linked)
	return nil
}

// oneMemoryCommand describes a command that takes a memory's id and nothing else.
func oneMemoryCommand(name, summary string, run func(ctx context.Context, in *invocation, p *project.Project, id string) error) command {
	return command{
		name:    name,
		summary: summary,
		args:    "ID",
		example: "zl memory " + name + " amounts-are-cents-k3x9qa",
		run: inProject(func(ctx context.Context, in *invocation, p *project.Project) error {
			if len(in.args) != 1 || in.words() == "" {
				return fault.Usage("name one memory")
			}
			return run(ctx, in, p, in.words())
		}),
	}
}

func runMemoryConfirm(ctx context.Context, in *invocation, p *project.Project, id string) error {
	confirmed, err := memory.Confirm(ctx, p, id)
	if err != nil {
		return err
	}
	showChangedMemory(in, p, "confirmed", confirmed)
	return nil
}

func runMemoryForget(ctx context.Context, in *invocation, p *project.Project, id string) error {
	forgotten, err := memory.Forget(ctx, p, id, true)
	if err != nil {
		return err
	}
	showChangedMemory(in, p, "forgot", forgotten)
	return nil
}

func runMemoryRestore(ctx context.Context, in *invocation, p *project.Project, id string) error {
	restored, err := memory.Forget(ctx, p, id, false)
	if err != nil {
		return err
	}
	showChangedMemory(in, p, "restored", restored)
	return nil
}

func showChangedMemory(in *invocation, p *project.Project, verb string, changed *memory.Memory) {
	in.data = changed
	in.say("memory %s %s", verb, changed.ID)
	if !changed.User {
		in.wrote(p, changed.File)
	}
}
