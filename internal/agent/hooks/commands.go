package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// A userCommand is a message that gives consent directly, such as "zl accept".
type userCommand interface {
	// carryOut records the consent, and says for the agent what was recorded.
	carryOut(ctx context.Context, p *project.Project, claim consent.Claim) (string, error)
}

// parseUserCommand returns nil and no error for an ordinary message,
// and an error for one that looks like a command and is none.
func parseUserCommand(message string) (userCommand, error) {
	words := strings.Fields(strings.TrimRight(strings.ReplaceAll(message, "`", ""), ".!。！ \t\r\n"))
	if len(words) < 2 || !strings.EqualFold(words[0], "zl") {
		return nil, nil
	}
	words = words[1:]
	if words[0] == "workflow" && len(words) > 1 {
		words = words[1:]
	}
	verb := strings.ToLower(words[0])
	operands := words[1:]

	meant := text.Nearest(verb, []string{"accept", "revoke", "allow", "waive"})
	isOtherTalk := meant == "" || levenshtein.Distance(verb, meant, nil) > 1 || verb == meant+"s"
	withChangedTests := verb == "accept" && len(operands) == 1 && strings.EqualFold(strings.TrimLeft(operands[0], "-–—"), "changed-tests")
	if withChangedTests { // editors turn two hyphens into a dash
		operands = nil
	}
	takesNoOperands := verb == "accept" || verb == "revoke"
	switch {
	case isOtherTalk:
		return nil, nil
	case verb != meant:
		return nil, fmt.Errorf("zl %s is no command; did they mean zl %s?", verb, meant)
	case strings.Contains(strings.TrimSpace(message), "\n"), takesNoOperands && len(operands) > 0:
		return nil, fmt.Errorf("zl %s counts only as a whole message, on one line", verb)
	case verb == "accept":
		return acceptCommand{changedTests: withChangedTests}, nil
	case verb == "revoke":
		return revokeCommand{}, nil
	case verb == "allow":
		return parseAllow(operands)
	}
	return parseWaive(operands)
}

func withNextStep(done string, j *judge.Judgement) string {
	steps := j.Steps()
	if len(steps) == 0 {
		return done
	}
	return done + " Next: " + steps[0].Command
}

type acceptCommand struct {
	changedTests bool
}

func (c acceptCommand) carryOut(ctx context.Context, p *project.Project, claim consent.Claim) (string, error) {
	j, err := lifecycle.Accept(ctx, p, judge.Options{}, lifecycle.Acceptance{Claim: claim, ChangedTests: c.changedTests})
	if err != nil {
		return "", err
	}
	return withNextStep("they accept the result.", j), nil
}

type revokeCommand struct{}

func (revokeCommand) carryOut(ctx context.Context, p *project.Project, claim consent.Claim) (string, error) {
	if _, err := lifecycle.Revoke(ctx, p, "", claim.Text); err != nil {
		return "", err
	}
	return "the grant is revoked. Stop the unattended work.", nil
}

type waiveCommand struct {
	gate, reason string
}

func parseWaive(operands []string) (userCommand, error) {
	var gate string
	if len(operands) > 0 {
		gate = strings.ToLower(operands[0])
	}
	if !slices.Contains(gates.Waivable(), gate) {
		return nil, fmt.Errorf("%q is no gate that can be waived; %s", gate, text.Choices(gate, gates.Waivable()))
	}
	reason := strings.Trim(strings.TrimPrefix(strings.Join(operands[1:], " "), "--reason "), `"'`)
	if reason == "" {
		return nil, fmt.Errorf("a waiver needs a reason: zl waive %s REASON", gate)
	}
	return waiveCommand{gate: gate, reason: reason}, nil
}

func (c waiveCommand) carryOut(ctx context.Context, p *project.Project, claim consent.Claim) (string, error) {
	id, err := lifecycle.AwaitingReview(ctx, p, c.gate)
	if err != nil {
		return "", err
	}
	j, err := lifecycle.Waive(ctx, p, judge.Options{ID: id}, lifecycle.Waiver{Gate: c.gate, Reason: c.reason, Claim: claim})
	if err != nil {
		return "", err
	}
	return withNextStep("they waive the findings of "+c.gate+".", j), nil
}

type allowCommand struct {
	permissions []string
}

// parseAllow takes every permission of a list, or none if a word of it is not understood.
func parseAllow(operands []string) (userCommand, error) {
	list := strings.ToLower(strings.ReplaceAll(strings.Join(operands, " "), ",", " "))
	permissions := slices.DeleteFunc(strings.Fields(list), func(word string) bool { return word == "and" })
	known := workflow.PermissionNames()
	if len(permissions) == 0 {
		return nil, fmt.Errorf("zl allow needs a permission; %s", text.Choices("", known))
	}
	for _, permission := range permissions {
		if !slices.Contains(known, permission) {
			return nil, fmt.Errorf("%q is no permission; %s", permission, text.Choices(permission, known))
		}
	}
	return allowCommand{permissions: permissions}, nil
}

func (c allowCommand) carryOut(ctx context.Context, p *project.Project, claim consent.Claim) (string, error) {
	for _, permission := range c.permissions {
		if _, err := lifecycle.Allow(ctx, p, judge.Options{}, permission, claim); err != nil {
			return "", err
		}
	}
	return "they allow " + strings.Join(c.permissions, " and ") + " for this workflow.", nil
}
