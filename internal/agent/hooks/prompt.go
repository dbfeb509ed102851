package hooks

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/runtimepacks"
)

// redeliveryWindow is how soon the same prompt through another hook file counts as one message.
// A runtime that also reads another's hook files delivers each prompt once for each.
const redeliveryWindow = 30 * time.Second

// onPrompt keeps what the user typed, and acts on a message that is just a zl command.
func onPrompt(ctx context.Context, p *project.Project, call runtimepacks.Call, settingsErr error) (string, error) {
	if !call.Typed || consent.Driven(p.Store) || strings.HasPrefix(call.Prompt, tag) || isPlayback(p, call) {
		err := consent.EditConversation(ctx, p, call.Runtime, func(c *consent.Conversation) { c.AddRelay(call.Prompt) })
		if !call.Subagent {
			return "", err
		}
		rules, unreadable := forSubagent(p, call)
		return rules, errors.Join(err, unreadable)
	}
	// The message is kept even if the work cannot be looked at, so that it can still be quoted.
	message := consent.NewMessage(call.Prompt, call.Via, p.Now())
	call.Guarded = call.Guarded && settingsErr == nil
	lookErr := noteStateOfWork(ctx, p, call, message)
	redelivered, keepErr := keepMessage(ctx, p, call, message)
	problems := errors.Join(settingsErr, lookErr, keepErr)

	command, refusal := parseUserCommand(call.Prompt)
	switch {
	case redelivered || command == nil && refusal == nil:
		return "", problems
	case settingsErr != nil:
		return notRecorded(settingsErr), problems
	case refusal != nil:
		return notRecorded(refusal), problems
	}
	done, refusal := command.carryOut(ctx, p, consent.Claim{Observed: true, Text: call.Prompt, Shown: message.Shown})
	if refusal != nil {
		return notRecorded(refusal), problems
	}
	return "Recorded from the user's own message: " + done, problems
}

func notRecorded(cause error) string {
	return "The user's message could not be recorded; tell them why: " + text.Line(cause.Error())
}

// noteStateOfWork notes on a message what the user had before them.
func noteStateOfWork(ctx context.Context, p *project.Project, call runtimepacks.Call, message *consent.Message) error {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return err
	}
	message.Fingerprint = p.Repo.Fingerprint(worktree.Files)
	if call.Guarded {
		err = turn.Begin(ctx, p, call.Session, worktree)
	} else {
		err = turn.Forget(p, call.Session)
	}
	return errors.Join(err, noteResult(ctx, p, worktree, message))
}

func noteResult(ctx context.Context, p *project.Project, worktree git.Worktree, message *consent.Message) error {
	w, err := checkout.Active(p)
	if err != nil || w == nil {
		return err
	}
	j, err := judge.Workflow(ctx, p, w, worktree, judge.Options{})
	if err != nil {
		return err
	}
	message.Result = j.ResultDigest()
	return nil
}

func keepMessage(ctx context.Context, p *project.Project, call runtimepacks.Call, message *consent.Message) (redelivered bool, err error) {
	err = consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		last := conversation.Messages[call.Session]
		redelivered = last != nil && last.Text == message.Text && last.Via != call.Via && message.At.Sub(last.At).Abs() < redeliveryWindow
		if last != nil {
			message.Joined = last.Joined
			message.Shown = last.ShownSince
			message.ShownSince = last.ShownSince
		}
		if !redelivered {
			conversation.Messages[call.Session] = message
		}
	})
	return redelivered, err
}
