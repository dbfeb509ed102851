package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"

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

// refusal is the act of a message that looks like a zl command but is none.
func refusal(format string, args ...any) literalAct {
	return func(context.Context, *govern.Project, govern.Word) (string, error) {
		return "", fmt.Errorf(format, args...)
	}
}

// literal returns what a message asks for if it opens with a zl command that only the user can give.
func literal(message string) literalAct {
	words := strings.Fields(strings.TrimRight(strings.ReplaceAll(message, "`", ""), ".!。！ \t\r\n"))
	if len(words) < 2 || !strings.EqualFold(words[0], "zl") {
		return nil
	}
	if words = words[1:]; words[0] == "workflow" && len(words) > 1 {
		words = words[1:]
	}
	verb, object := strings.ToLower(words[0]), strings.ToLower(strings.Join(words[1:min(len(words), 2)], ""))
	verbs := []string{"accept", "revoke", "allow", "waive"}
	meant := text.Nearest(verb, verbs)
	next := func(done string, j *govern.Judgement, err error) (string, error) {
		if err == nil && len(j.Steps()) > 0 {
			done += " Next: " + j.Steps()[0].Command
		}
		return done, err
	}
	switch {
	case levenshtein.Distance(verb, meant, nil) > 1 || meant == "" || verb == meant+"s": // another command, or talk about zl
		return nil
	case verb != meant:
		return refusal("zl %s is no command; did they mean zl %s?", verb, meant)
	case strings.Contains(strings.TrimSpace(message), "\n"), len(words) > 1 && (verb == "accept" || verb == "revoke"):
		return refusal("zl %s counts only as a whole message, on one line", verb)
	case verb == "accept":
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			j, err := p.Accept(ctx, "", word, nil)
			return next("they accept the result.", j, err)
		}
	case verb == "revoke":
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			_, err := p.Revoke(ctx, "", word.Text)
			return "the grant is revoked. Stop the unattended work.", err
		}
	case verb == "allow":
		return allow(words[1:])
	case !slices.Contains(gates.Waivable(), object):
		return refusal("%q is no gate that can be waived; %s", object, text.Choices(object, gates.Waivable()))
	default:
		return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
			reason := strings.Trim(strings.TrimPrefix(strings.Join(words[2:], " "), "--reason "), `"'`)
			if reason == "" {
				return "", errors.New("a waiver needs a reason: zl waive " + object + " REASON")
			}
			j, err := p.Waive(ctx, p.AwaitingReview(ctx, object), govern.Waiver{Gate: object, Reason: reason, Word: word})
			return next("they waive the findings of "+object+".", j, err)
		}
	}
}

// allow adds every permission of a list, or none if a word of it is not understood.
func allow(words []string) literalAct {
	permissions := slices.DeleteFunc(strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(words, " "), ",", " "))), func(word string) bool { return word == "and" })
	if len(permissions) == 0 {
		return refusal("zl allow needs a permission; %s", text.Choices("", workflow.PermissionNames()))
	}
	for _, permission := range permissions {
		if !slices.Contains(workflow.PermissionNames(), permission) {
			return refusal("%q is no permission; %s", permission, text.Choices(permission, workflow.PermissionNames()))
		}
	}
	return func(ctx context.Context, p *govern.Project, word govern.Word) (string, error) {
		for _, permission := range permissions {
			if _, err := p.Allow(ctx, "", permission, word); err != nil {
				return "", err
			}
		}
		return "they allow " + strings.Join(permissions, " and ") + " for this workflow.", nil
	}
}
