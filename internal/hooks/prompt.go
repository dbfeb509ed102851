package hooks

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

// prompt keeps what the user typed, and acts on a message that is just a zl command.
func prompt(ctx context.Context, p *govern.Project, call runtimepacks.Call, problem error) (string, error) {
	if !call.Typed || strings.HasPrefix(call.Prompt, tag) {
		return "", p.Converse(ctx, call.Runtime, func(c *govern.Conversation) { c.Relay(call.Prompt) })
	}
	message, hearErr := p.Hear(ctx, call.Prompt, call.Via)
	repeated := false
	err := p.Converse(ctx, call.Runtime, func(c *govern.Conversation) {
		// Copilot delivers a prompt once for its own hook file and once for Claude Code's.
		last := c.Messages[call.Session]
		if repeated = last != nil && last.Text == message.Text && last.Via != call.Via && message.At.Sub(last.At).Abs() < 30*time.Second; !repeated {
			c.Messages[call.Session] = message
		}
	})
	act := literal(call.Prompt)
	if err = errors.Join(problem, hearErr, err); act == nil || repeated {
		return "", err
	}
	var done string
	if problem == nil {
		done, problem = act(ctx, p, govern.Word{Observed: true, Text: call.Prompt})
	}
	if problem != nil {
		return "The user's message could not be recorded; tell them why: " + text.Line(problem.Error()), err
	}
	return "Recorded from the user's own message: " + done, err
}

type literalAct func(context.Context, *govern.Project, govern.Word) (done string, err error)

// literal returns what a message asks for if it is a zl command and nothing else.
func literal(message string) literalAct {
	words := strings.Fields(strings.Trim(message, "`"))
	if len(words) < 2 || !strings.EqualFold(words[0], "zl") || strings.Contains(message, "\n") {
		return nil
	}
	if words = words[1:]; words[0] == "workflow" && len(words) > 1 {
		words = words[1:]
	}
	verb, object := strings.ToLower(words[0]), strings.ToLower(strings.Join(words[1:min(len(words), 2)], ""))
	next := func(done string, j *govern.Judgement, err error) (string, error) {
		if err == nil && len(j.Steps()) > 0 {
			done += " Next: " + j.Steps()[0].Command
		}
		return done, err
	}
	switch {
	case verb == "accept" && len(words) == 1:
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			j, err := p.Accept(ctx, "", word, nil)
			return next("they accept the result.", j, err)
		}
	case verb == "revoke" && len(words) == 1:
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			_, err := p.Revoke(ctx, "", word.Text)
			return "the grant is revoked. Stop the unattended work.", err
		}
	case verb == "allow" && len(words) == 2 && slices.Contains(workflow.PermissionNames(), object):
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			_, err := p.Allow(ctx, "", object, word)
			return "they allow " + object + " for this workflow.", err
		}
	case verb == "waive" && slices.Contains(gates.Waivable(), object):
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			reason := strings.Trim(strings.TrimPrefix(strings.Join(words[2:], " "), "--reason "), `"'`)
			if reason == "" {
				return "", errors.New("a waiver needs a reason: zl waive " + object + " REASON")
			}
			j, err := p.Waive(ctx, p.AwaitingReview(ctx, object), govern.Waiver{Gate: object, Reason: reason, Word: word})
			return next("they waive the findings of "+object+".", j, err)
		}
	}
	return nil
}
