package cli

import (
	"context"
	"math"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkpoint"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

func checkpointCommands() command {
	return command{
		name:    "checkpoint",
		summary: "Go back to the files as an earlier zl check saw them",
		sub:     []command{checkpointListCommand(), checkpointDiffCommand(), checkpointRestoreCommand(), checkpointUndoCommand()},
	}
}

type checkpointOptions struct {
	lastPass bool
}

func (o *checkpointOptions) flags() []cli.Flag {
	return []cli.Flag{boolFlag(&o.lastPass, "last-pass", "take the latest checkpoint on this branch whose check passed")}
}

func (o checkpointOptions) choice(in *invocation, mostArguments int) (checkpoint.Choice, error) {
	if o.lastPass && len(in.args) > 0 {
		return checkpoint.Choice{}, fault.Usage("give a checkpoint's id or --last-pass, not both")
	}
	if len(in.args) > mostArguments {
		return checkpoint.Choice{}, fault.Usage("unexpected argument %q", in.arg(mostArguments))
	}
	return checkpoint.Choice{ID: in.arg(0), LastPass: o.lastPass}, nil
}

func checkpointListCommand() command {
	return command{
		name:    "list",
		summary: "List the checkpoints with their verdicts, oldest first",
		example: "zl checkpoint list",
		run:     inProject(runCheckpointList),
	}
}

type checkpointsData struct {
	Checkpoints []checkpoint.Summary `json:"checkpoints"`
}

func runCheckpointList(_ context.Context, in *invocation, p *project.Project) error {
	all, err := checkpoint.List(p)
	if err != nil {
		return err
	}
	in.data = checkpointsData{Checkpoints: all}
	for _, c := range all {
		in.say("%d %s %s, %s changed on %s", c.ID, c.At.Local().Format("2006-01-02 15:04"), c.Outcome(), text.Count(c.Changed, "file"), c.Branch)
	}
	if len(all) == 0 {
		in.say("no checkpoints; each zl check makes one")
	}
	return nil
}

func checkpointDiffCommand() command {
	var opts checkpointOptions
	return command{
		name:    "diff",
		summary: "Show what has changed since a checkpoint, or between two",
		args:    "[ID [ID]]",
		example: "zl checkpoint diff --last-pass",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runCheckpointDiff),
	}
}

type differencesData struct {
	Files []checkpoint.Difference `json:"files"`
}

func runCheckpointDiff(ctx context.Context, in *invocation, p *project.Project, opts checkpointOptions) error {
	from, err := opts.choice(in, 2)
	if err != nil {
		return err
	}
	differences, err := checkpoint.Diff(ctx, p, from, in.arg(1))
	if err != nil {
		return err
	}
	in.data = differencesData{Files: differences}
	for _, difference := range differences {
		in.say("%s %s", difference.Change, difference.Path)
		if difference.Diff != "" {
			in.quote(difference.Diff, math.MaxInt)
		}
	}
	if len(differences) == 0 {
		in.say("nothing differs")
	}
	return nil
}

func checkpointRestoreCommand() command {
	var opts checkpointOptions
	return command{
		name:    "restore",
		summary: "Make the files those of a checkpoint",
		about:   "It keeps the present files first, so zl checkpoint undo takes it back. Commits, the index and the records stay.",
		args:    "[ID]",
		example: "zl checkpoint restore --last-pass",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runCheckpointRestore),
	}
}

func runCheckpointRestore(ctx context.Context, in *invocation, p *project.Project, opts checkpointOptions) error {
	choice, err := opts.choice(in, 1)
	if err != nil {
		return err
	}
	if choice == (checkpoint.Choice{}) {
		return fault.Usage("name the checkpoint, or give --last-pass").Then("zl checkpoint list")
	}
	restored, err := checkpoint.Restore(ctx, p, choice)
	if err != nil {
		return err
	}
	in.data = restored
	showRestored(in, restored)
	return nil
}

func showRestored(in *invocation, restored checkpoint.Restored) {
	if len(restored.Files) == 0 {
		in.say("the files are already those of checkpoint %d", restored.Checkpoint.ID)
	} else {
		in.say("restored checkpoint %d (%s): %s", restored.Checkpoint.ID, restored.Checkpoint.Outcome(), text.Some(restored.Files))
		in.say("what it replaced is checkpoint %d; zl checkpoint undo brings that back", restored.Kept)
	}
	if len(restored.Untouched) > 0 {
		in.say("left as they are, since no checkpoint holds a submodule or a very large file: %s", text.Some(restored.Untouched))
	}
}

func checkpointUndoCommand() command {
	return command{
		name:    "undo",
		alias:   "undo",
		summary: "Take the latest restore back",
		about:   "It touches only the files that the restore changed, and keeps their present versions in a checkpoint.",
		example: "zl checkpoint undo",
		run:     inProject(runCheckpointUndo),
	}
}

func runCheckpointUndo(ctx context.Context, in *invocation, p *project.Project) error {
	undone, err := checkpoint.Undo(ctx, p)
	if err != nil {
		return err
	}
	in.data = undone
	in.say("took the restore back: %s changed", text.Count(len(undone.Files), "file"))
	if undone.Kept != 0 {
		in.say("what it replaced is checkpoint %d", undone.Kept)
	}
	return nil
}

func forkCommand() command {
	var opts checkpointOptions
	return command{
		name:    "fork",
		summary: "Start another try at the workflow from a checkpoint",
		about:   "The new workflow has the same request, base and limits. The present try's files are kept as a checkpoint.",
		args:    "[CHECKPOINT]",
		example: "zl workflow fork --last-pass",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runFork),
	}
}

type forkData struct {
	judge.Report
	Restored checkpoint.Restored `json:"restored"`
}

func runFork(ctx context.Context, in *invocation, p *project.Project, opts checkpointOptions) error {
	from, err := opts.choice(in, 1)
	if err != nil {
		return err
	}
	forked, err := lifecycle.Fork(ctx, p, from)
	if err != nil {
		return err
	}
	in.data = forkData{Report: forked.Report(), Restored: forked.Restored}
	showRestored(in, forked.Restored)
	in.say("workflow %s", forked.Workflow.ID)
	in.showNext(forked.Judgement)
	return nil
}
