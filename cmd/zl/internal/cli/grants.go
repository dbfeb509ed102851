package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func grantFlag() cli.Flag {
	return str("authorization", "the grant's `ID`, if not this checkout's", "id")
}

func grantCommands() []command {
	flags := []cli.Flag{
		str("goal", "the `GOAL` (default: the request)"), str("scope", "the `SCOPE` in words (default: the goal)"),
		str("contract-file", "a JSON or YAML `FILE` with a contract for each milestone"),
		list("milestones", "the `IDS` in order; without contracts, no mutating work is allowed"),
		list("actions", "the `ACTIONS` that are allowed (default all): "+strings.Join(workflow.Actions(), ", ")),
		str("stop-after", "the last `MILESTONE` to work on"),
		str("expires", "how long the grant lasts: a `DURATION` such as 8h or 3d, a time in RFC 3339, or never (default 24h)", "expires-in"),
		&cli.UintFlag{Name: "max-workflows", Usage: "allow at most `N` workflows"},
		&cli.UintFlag{Name: "max-failures", Value: 3, Usage: "stop when a check has failed `N` times in a row (default 3; 0 for no limit)"},
		toggle("defer-test-review", "let workflows complete with tests findings, which then wait for the user"),
		str("id", "use this `ID`"),
	}
	for _, name := range workflow.PermissionNames() {
		flags = append(flags, toggle(name, "give the "+name+" permission, where a contract gives it too"))
	}
	return []command{
		{name: "authorize", summary: "Record the user's leave to work through milestones unattended", args: "[GOAL]", flags: consentFlags(signFlags(flags...)...), run: with(authorize),
			example: `zl workflow authorize --contract-file contracts.yml --stop-after M2 --commit --source user-message --request "run M1 and M2, then stop"`},
		{name: "authorization-status", summary: "Show a grant and what is left of its budgets", args: "[ID]", example: "zl workflow authorization-status",
			flags: []cli.Flag{grantFlag()}, run: with(func(in *invocation, p *govern.Project) error {
				grant, err := p.Grant(cmp.Or(in.flags.String("authorization"), in.words()))
				if err != nil {
					return err
				}
				return in.showGrant(p, grant)
			})},
		{name: "grants", summary: "List the grants, oldest first", example: "zl workflow grants", run: with(listGrants)},
		{name: "revoke", alias: "revoke", summary: "End a grant", args: "[ID]", example: `zl workflow revoke --reason "plans changed"`,
			flags: consentFlags(grantFlag(), str("reason", "`WHY` it ends")), run: with(func(in *invocation, p *govern.Project) error {
				grant, err := p.Revoke(in.ctx, cmp.Or(in.flags.String("authorization"), in.words()), cmp.Or(in.flags.String("reason"), in.flags.String("request")))
				if err == nil {
					in.data = grantData{Grant: grant.View(time.Now())}
					in.say("revoked %s", grant.ID)
				}
				return err
			})},
		{name: "permission-check", summary: "Say whether a grant or the user has given a permission", args: "PERMISSION", example: "zl workflow permission-check push",
			about: "PERMISSION is one of " + strings.Join(workflow.PermissionNames(), ", ") + ".",
			flags: []cli.Flag{str("permission", "the `PERMISSION`"), idFlag()}, run: with(checkPermission)},
		{name: "allow", alias: "allow", summary: "Record that the user adds one permission for this workflow", args: "PERMISSION",
			example: `zl workflow allow push --source user-message --request "go ahead and push"`, flags: consentFlags(idFlag()), run: with(allow)},
	}
}

func authorize(in *invocation, p *govern.Project) error {
	given := in.flags.Bool
	// A permission flag may be followed by the word true.
	goal := slices.DeleteFunc(in.flags.Args().Slice(), func(word string) bool { return word == "true" })
	if slices.Contains(goal, "false") {
		return fault.Usage("to withhold a permission, leave its flag out")
	}
	request := govern.GrantRequest{ID: in.id(), Granted: workflow.Granted{
		Goal: cmp.Or(in.flags.String("goal"), strings.Join(goal, " ")), Scope: in.flags.String("scope"), Milestones: in.items("milestones"), StopAfter: in.flags.String("stop-after"),
		Permissions:  workflow.Permissions{Dependencies: given("dependencies"), Commit: given("commit"), Push: given("push"), Merge: given("merge"), Release: given("release")},
		MaxWorkflows: int(min(in.flags.Uint("max-workflows"), 1<<30)), MaxFailures: int(min(in.flags.Uint("max-failures"), 1<<30)), DeferTestReview: given("defer-test-review"),
	}}
	for _, typed := range in.items("actions") {
		action, err := choose("action", typed, workflow.Actions()...)
		if err != nil {
			return err
		}
		if !slices.Contains(request.Actions, action) {
			request.Actions = append(request.Actions, action)
		}
	}
	if !in.flags.IsSet("actions") {
		request.Actions = workflow.Actions()
	}
	var wordErr, fileErr, err error
	request.Word, wordErr = in.word("")
	request.ContractSource, fileErr = in.path(p, in.flags.String("contract-file"))
	if request.ExpiresAt, err = expiry(cmp.Or(in.flags.String("expires"), "24h")); cmp.Or(wordErr, fileErr, err) != nil {
		return cmp.Or(wordErr, fileErr, err)
	}
	if _, relative := time.Parse(time.RFC3339, in.flags.String("expires")); (given("statement") || in.flags.IsSet("signature")) &&
		(request.ID == "" || relative != nil && !request.ExpiresAt.IsZero()) {
		return fault.Usage("a grant that is signed elsewhere must come out the same twice: give --id, and --expires as a time")
	}
	grant, err := p.Authorize(in.ctx, request)
	if err != nil {
		return err
	}
	return in.showGrant(p, grant)
}

func expiry(typed string) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, typed); err == nil || typed == "never" {
		return at.UTC(), nil
	}
	duration, err := time.ParseDuration(typed)
	if days, dayErr := strconv.ParseUint(strings.TrimSuffix(typed, "d"), 10, 16); dayErr == nil && strings.HasSuffix(typed, "d") {
		duration, err = time.Duration(days)*24*time.Hour, nil
	}
	if err != nil || duration <= 0 {
		return time.Time{}, fault.Usage("--expires %q is not a duration such as 8h or 3d, or never", typed)
	}
	return time.Now().UTC().Add(duration).Truncate(time.Millisecond), nil
}

type grantData struct {
	Grant    workflow.GrantView `json:"grant"`
	Warnings []string           `json:"warnings,omitempty"`
}

func (in *invocation) showGrant(p *govern.Project, grant *workflow.Grant) error {
	children, err := p.Children(grant)
	if err != nil {
		return err
	}
	view, warnings := grant.View(time.Now()), grant.Warnings(children, time.Now())
	in.data = grantData{view, warnings}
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
		in.say("workflows %d of %d", workflow.Covered(children), view.MaxWorkflows)
	}
	for _, warning := range warnings {
		in.say("warning: %s", warning)
	}
	if b := grant.Break(); b != nil {
		in.say("FAIL integrity %s:%d: %s", b.Path, b.Line, b.Problem)
		return in.failed(fault.Failed("broken_chain", "the grant's record is not whole").Then("undo the edit, or restore the folder %s from git", grant.Dir()))
	}
	return nil
}

func listGrants(in *invocation, p *govern.Project) error {
	grants, err := workflow.Grants(p.Store)
	views := []workflow.GrantView{}
	for _, grant := range grants {
		views = append(views, grant.View(time.Now()))
		in.say("%s %s %s", grant.ID, grant.Status(time.Now()), grant.Goal)
	}
	if len(grants) == 0 && err == nil {
		in.say("no grants")
	}
	in.data = struct {
		Grants []workflow.GrantView `json:"grants"`
	}{views}
	return err
}

func checkPermission(in *invocation, p *govern.Project) error {
	permission, err := require("permission", cmp.Or(in.flags.String("permission"), in.words()), workflow.PermissionNames()...)
	if err != nil {
		return err
	}
	given, reason, err := p.Permission(in.id(), permission)
	if err != nil {
		return err
	}
	in.data = struct {
		Permission string `json:"permission"`
		Allowed    bool   `json:"allowed"`
		Reason     string `json:"reason"`
	}{permission, given, reason}
	if in.say("%s permission %s %s", passOrFail(given), permission, reason); !given {
		return in.failed(fault.Failed("permission_denied", "%s", reason).
			Then(`ask the user; if they agree: zl workflow allow %s --source user-message --request "THEIR WORDS"`, permission))
	}
	return nil
}

func allow(in *invocation, p *govern.Project) error {
	permission, permissionErr := require("permission", in.words(), workflow.PermissionNames()...)
	word, err := in.word("")
	if err = cmp.Or(permissionErr, err); err != nil {
		return err
	}
	holder, err := p.Allow(in.ctx, in.id(), permission, word)
	if err == nil {
		in.say("allowed %s %s", permission, holder)
	}
	return err
}
