package cli

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap/inspect"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/setup"
)

func codebaseCommands() command {
	return command{
		name:    "codebase",
		summary: "Survey the code base",
		run:     inProject(runCodebaseScan),
		sub: []command{
			{
				name:    "scan",
				summary: "Write notes on the code base; those that someone edited are kept",
				example: "zl codebase scan",
				run:     inProject(runCodebaseScan),
			},
			{
				name:    "status",
				summary: "Say whether the notes exist",
				example: "zl codebase status",
				run:     inProject(runCodebaseStatus),
			},
		},
	}
}

func runCodebaseScan(ctx context.Context, in *invocation, p *project.Project) error {
	notes, err := setup.WriteNotes(ctx, p)
	in.showWritten(p.Root(), notes.Files)
	if err != nil {
		return err
	}
	in.data = notes.Survey
	in.say("source files %d", notes.Survey.Sources)
	in.say("test files %d", notes.Survey.Tests)
	return nil
}

func runCodebaseStatus(ctx context.Context, in *invocation, p *project.Project) error {
	notes := setup.FindNotes(p)
	showPresence(in, notes)
	status, err := inspect.Status(ctx, p)
	if err != nil {
		return err
	}
	in.say("Graph status:")
	showMapStatus(in, status)
	if len(notes.Missing) > 0 {
		return in.failed(fault.Failed("not_surveyed", "a note on the code base is missing").Then("zl codebase scan"))
	}
	return nil
}

func mapCommand() command {
	return command{
		name:    "map",
		summary: "Write the note on the project's top-level structure",
		example: "zl map",
		run:     inProject(runMap),
	}
}

func runMap(ctx context.Context, in *invocation, p *project.Project) error {
	notes, err := setup.WriteStructureNote(ctx, p)
	if err != nil {
		return err
	}
	in.data = notes.Survey
	in.showWritten(p.Root(), notes.Files)
	return nil
}
