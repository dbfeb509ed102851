package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

func grantFlag(into *string) cli.Flag {
	return stringFlag(into, "authorization", "the grant's `ID`, if not this checkout's", "id")
}

func grantStatusCommand() command {
	var opts idOptions
	return command{
		name:    "authorization-status",
		summary: "Show a grant and what is left of its budgets",
		args:    "[ID]",
		example: "zl workflow authorization-status",
		flags:   []cli.Flag{grantFlag(&opts.id)},
		run:     inProjectWith(&opts, runGrantStatus),
	}
}

func runGrantStatus(_ context.Context, in *invocation, p *project.Project, opts idOptions) error {
	grant, err := checkout.Grant(p, cmp.Or(opts.id, in.words()))
	if err != nil {
		return err
	}
	return showGrant(in, p, grant)
}

func showGrant(in *invocation, p *project.Project, grant *workflow.Grant) error {
	status, err := overview.StatusOf(p, grant)
	if err != nil {
		return err
	}
	view := status.Grant
	in.data = status
	in.say("authorization %s", view.ID)
	in.say("status %s", view.Status)
	in.say("mode %s", view.Mode)
	in.say("goal %s", view.Goal)
	in.say("scope %s", view.Scope)
	in.say("milestones %s", strings.Join(view.Milestones, ", "))
	in.say("scope enforcement %s", view.ScopeEnforcement)
	for _, contract := range view.Contracts {
		in.say("contract %s %s %s", contract.ID, contract.Digest(), contract.Objective)
	}
	in.say("actions %s", strings.Join(view.Actions, ", "))
	in.say("permissions %s", cmp.Or(strings.Join(view.Permissions.Names(), ", "), "none"))
	in.say("stop after %s", view.StopAfter)
	if !view.ExpiresAt.IsZero() {
		in.say("expires %s", view.ExpiresAt.Format(time.RFC3339))
	}
	if view.MaxWorkflows > 0 {
		in.say("workflows %d of %d", status.Workflows, view.MaxWorkflows)
	}
	for _, warning := range status.Warnings {
		in.say("warning: %s", warning)
	}
	if broken := grant.Break(); broken != nil {
		in.say("FAIL integrity %s:%d: %s", broken.Path, broken.Line, broken.Problem)
		return in.failed(fault.Failed("broken_chain", "the grant's record is not whole").
			Then("undo the edit, or restore the folder %s from git", grant.Dir()))
	}
	return nil
}

func grantsCommand() command {
	return command{
		name:    "grants",
		summary: "List the grants, oldest first",
		example: "zl workflow grants",
		run:     inProject(runGrants),
	}
}

func runGrants(_ context.Context, in *invocation, p *project.Project) error {
	listed, err := overview.Grants(p)
	if err != nil {
		return err
	}
	in.data = listed
	for _, view := range listed.Grants {
		in.say("%s %s %s", view.ID, view.Status, view.Goal)
	}
	if len(listed.Grants) == 0 {
		in.say("no grants")
	}
	return nil
}

type revokeOptions struct {
	id      string
	reason  string
	consent consentOptions
}

func revokeCommand() command {
	var opts revokeOptions
	return command{
		name:    "revoke",
		alias:   "revoke",
		summary: "End a grant",
		args:    "[ID]",
		example: `zl workflow revoke --reason "plans changed"`,
		flags:   append([]cli.Flag{grantFlag(&opts.id), stringFlag(&opts.reason, "reason", "`WHY` it ends")}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runRevoke),
	}
}

func runRevoke(ctx context.Context, in *invocation, p *project.Project, opts revokeOptions) error {
	grant, err := lifecycle.Revoke(ctx, p, cmp.Or(opts.id, in.words()), cmp.Or(opts.reason, opts.consent.request.value))
	if err != nil {
		return err
	}
	in.data = overview.GrantStatus{Grant: grant.View(p.Now())}
	in.say("revoked %s", grant.ID)
	return nil
}

type permissionCheckOptions struct {
	permission string
	id         string
}

func permissionCheckCommand() command {
	var opts permissionCheckOptions
	return command{
		name:    "permission-check",
		summary: "Say whether a grant or the user has given a permission",
		about:   "PERMISSION is one of " + strings.Join(workflow.PermissionNames(), ", ") + ".",
		args:    "PERMISSION",
		example: "zl workflow permission-check push",
		flags:   []cli.Flag{stringFlag(&opts.permission, "permission", "the `PERMISSION`"), idFlag(&opts.id)},
		run:     inProjectWith(&opts, runPermissionCheck),
	}
}

type permissionData struct {
	Permission string `json:"permission"`
	Allowed    bool   `json:"allowed"`
	Reason     string `json:"reason"`
}

func runPermissionCheck(_ context.Context, in *invocation, p *project.Project, opts permissionCheckOptions) error {
	permission, err := require("permission", cmp.Or(opts.permission, in.words()), workflow.PermissionNames()...)
	if err != nil {
		return err
	}
	limits, err := consent.ReadLimits(p, opts.id)
	if err != nil {
		return err
	}
	allowed, reason := limits.Permission(permission)
	in.data = permissionData{Permission: permission, Allowed: allowed, Reason: reason}
	in.say("%s permission %s %s", passOrFail(allowed), permission, reason)
	if !allowed {
		return in.failed(fault.Failed("permission_denied", "%s", reason).
			Then(`ask the user; if they agree: zl workflow allow %s --source user-message --request "THEIR WORDS"`, permission))
	}
	return nil
}

type allowOptions struct {
	id      string
	consent consentOptions
}

func allowCommand() command {
	var opts allowOptions
	return command{
		name:    "allow",
		alias:   "allow",
		summary: "Record that the user adds one permission for this workflow",
		args:    "PERMISSION",
		example: `zl workflow allow push --source user-message --request "go ahead and push"`,
		flags:   append([]cli.Flag{idFlag(&opts.id)}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runAllow),
	}
}

func runAllow(ctx context.Context, in *invocation, p *project.Project, opts allowOptions) error {
	permission, err := require("permission", in.words(), workflow.PermissionNames()...)
	if err != nil {
		return err
	}
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	holder, err := lifecycle.Allow(ctx, p, judge.Options{ID: opts.id}, permission, claim)
	if err != nil {
		return err
	}
	in.say("allowed %s %s", permission, holder)
	return nil
}
