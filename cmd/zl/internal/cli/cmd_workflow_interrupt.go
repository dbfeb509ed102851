package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

const limitsNeedConsent = "While hooks are active, one that limits the agent needs the user's word."

type setAsideOptions struct {
	id      string
	consent consentOptions
}

type setAsideData struct {
	Workflow judge.Summary `json:"workflow"`
}

func parkCommand() command {
	var opts setAsideOptions
	return command{
		name:    "park",
		summary: "Set the workflow aside for other work",
		about:   "Its record leaves the tree until zl workflow resume. Its changes stay, for you to stash or commit.\n" + limitsNeedConsent,
		args:    "[ID]",
		example: "zl workflow park",
		flags:   append([]cli.Flag{idFlag(&opts.id)}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runPark),
	}
}

func runPark(ctx context.Context, in *invocation, p *project.Project, opts setAsideOptions) error {
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	j, err := lifecycle.Park(ctx, p, cmp.Or(opts.id, in.words()), claim)
	if err != nil {
		return err
	}
	in.data = setAsideData{Workflow: judge.Summarise(&j.Workflow.State)}
	in.say("parked %s; zl workflow resume takes it up again", j.Workflow.ID)
	if changed := lifecycle.OwnChanges(j).Paths(); len(changed) > 0 {
		in.say("its changes stay in the tree: %s", text.Some(changed))
		in.say("next: git stash --include-untracked")
	}
	return nil
}

func resumeCommand() command {
	var opts idOptions
	return command{
		name:    "resume",
		summary: "Take a parked workflow up again",
		about:   "It also brings back a record that a stash or another branch's commit has taken out of the tree.",
		args:    "[ID]",
		example: "zl workflow resume",
		flags:   []cli.Flag{idFlag(&opts.id)},
		run:     inProjectWith(&opts, runResume),
	}
}

func runResume(ctx context.Context, in *invocation, p *project.Project, opts idOptions) error {
	id, err := lifecycle.Resume(ctx, p, cmp.Or(opts.id, in.words()))
	if err != nil {
		return err
	}
	j, err := judge.Judge(ctx, p, judge.Options{ID: id})
	if err != nil {
		return err
	}
	in.showAct("resumed", j)
	return nil
}

func discardCommand() command {
	var opts setAsideOptions
	return command{
		name:    "discard",
		summary: "Remove a workflow that has changed nothing",
		about:   "Nothing of it is left to commit. " + limitsNeedConsent,
		args:    "[ID]",
		example: "zl workflow discard",
		flags:   append([]cli.Flag{idFlag(&opts.id)}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runDiscard),
	}
}

func runDiscard(ctx context.Context, in *invocation, p *project.Project, opts setAsideOptions) error {
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	j, err := lifecycle.Discard(ctx, p, cmp.Or(opts.id, in.words()), claim)
	if err != nil {
		return err
	}
	in.data = setAsideData{Workflow: judge.Summarise(&j.Workflow.State)}
	in.say("discarded %s", j.Workflow.ID)
	return nil
}
