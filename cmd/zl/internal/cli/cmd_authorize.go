package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

type authorizeOptions struct {
	goal            string
	scope           string
	contractFile    string
	milestones      list
	actions         list
	stopAfter       string
	expires         string
	maxWorkflows    uint
	maxFailures     uint
	deferTestReview bool
	id              string
	permissions     workflow.Permissions
	consent         consentOptions
}

func authorizeCommand() command {
	var opts authorizeOptions
	flags := []cli.Flag{
		stringFlag(&opts.goal, "goal", "the `GOAL` (default: the request)"),
		stringFlag(&opts.scope, "scope", "the `SCOPE` in words (default: the goal)"),
		stringFlag(&opts.contractFile, "contract-file", "a JSON or YAML `FILE` with a contract for each milestone"),
		listFlag(&opts.milestones, "milestones", "the `IDS` in order; without contracts, no mutating work is allowed"),
		listFlag(&opts.actions, "actions", "the `ACTIONS` that are allowed (default all): "+strings.Join(workflow.Actions(), ", ")),
		stringFlag(&opts.stopAfter, "stop-after", "the last `MILESTONE` to work on"),
		stringFlag(&opts.expires, "expires",
			"how long the grant lasts: a `DURATION` such as 8h or 3d, a time in RFC 3339, or never (default 24h)", "expires-in"),
		&cli.UintFlag{Destination: &opts.maxWorkflows, Name: "max-workflows", Usage: "allow at most `N` workflows"},
		&cli.UintFlag{
			Destination: &opts.maxFailures,
			Name:        "max-failures",
			Usage:       "stop when a check has failed `N` times in a row (default 3; 0 for no limit)",
			Value:       3,
		},
		boolFlag(&opts.deferTestReview, "defer-test-review", "let workflows complete with tests findings, which then wait for the user"),
		stringFlag(&opts.id, "id", "use this `ID`"),
		permissionFlag(&opts.permissions.Dependencies, "dependencies"),
		permissionFlag(&opts.permissions.Commit, "commit"),
		permissionFlag(&opts.permissions.Push, "push"),
		permissionFlag(&opts.permissions.Merge, "merge"),
		permissionFlag(&opts.permissions.Release, "release"),
	}
	return command{
		name:    "authorize",
		summary: "Record the user's leave to work through milestones unattended",
		args:    "[GOAL]",
		example: `zl workflow authorize --contract-file contracts.yml --stop-after M2 --commit ` +
			`--source user-message --request "run M1 and M2, then stop"`,
		flags: append(flags, opts.consent.signableFlags()...),
		run:   inProjectWith(&opts, runAuthorize),
	}
}

func permissionFlag(into *bool, name string) cli.Flag {
	return boolFlag(into, name, "give the "+name+" permission, where a contract gives it too")
}

func runAuthorize(ctx context.Context, in *invocation, p *project.Project, opts authorizeOptions) error {
	granted, err := opts.granted(in, p)
	if err != nil {
		return err
	}
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	grant, err := lifecycle.Authorize(ctx, p, lifecycle.GrantRequest{ID: opts.id, Granted: granted, Claim: claim})
	if err != nil {
		return err
	}
	return showGrant(in, p, grant)
}

func (o authorizeOptions) granted(in *invocation, p *project.Project) (workflow.Granted, error) {
	// A permission flag may be followed by the word true.
	goalWords := slices.DeleteFunc(slices.Clone(in.args), func(word string) bool { return word == "true" })
	if slices.Contains(goalWords, "false") {
		return workflow.Granted{}, fault.Usage("to withhold a permission, leave its flag out")
	}
	actions, err := chooseActions(o.actions)
	if err != nil {
		return workflow.Granted{}, err
	}
	contractFile, err := p.Resolve(o.contractFile)
	if err != nil {
		return workflow.Granted{}, err
	}
	expiresAt, isFixed, err := parseExpiry(cmp.Or(o.expires, "24h"), p.Now())
	if err != nil {
		return workflow.Granted{}, err
	}
	if o.consent.sign.signsElsewhere() && (o.id == "" || !isFixed) {
		return workflow.Granted{},
			fault.Usage("a grant that is signed elsewhere must come out the same twice: give --id, and --expires as a time")
	}
	const largestLimit = 1 << 30
	return workflow.Granted{
		Goal:            cmp.Or(o.goal, strings.Join(goalWords, " ")),
		Scope:           o.scope,
		Milestones:      o.milestones.items(),
		StopAfter:       o.stopAfter,
		Actions:         actions,
		Permissions:     o.permissions,
		ContractSource:  contractFile,
		ExpiresAt:       expiresAt,
		MaxWorkflows:    int(min(o.maxWorkflows, largestLimit)),
		MaxFailures:     int(min(o.maxFailures, largestLimit)),
		DeferTestReview: o.deferTestReview,
	}, nil
}

func chooseActions(given list) ([]string, error) {
	if len(given) == 0 {
		return workflow.Actions(), nil
	}
	var actions []string
	for _, typed := range given.items() {
		action, err := choose("action", typed, workflow.Actions()...)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return actions, nil
}

// parseExpiry reads --expires. Never is the zero time. isFixed says that the answer does not depend on now.
func parseExpiry(typed string, now time.Time) (at time.Time, isFixed bool, err error) {
	if typed == "never" {
		return time.Time{}, true, nil
	}
	if at, err := time.Parse(time.RFC3339, typed); err == nil {
		return at.UTC(), true, nil
	}
	duration, err := parseDaysOrDuration(typed)
	if err != nil || duration <= 0 {
		return time.Time{}, false, fault.Usage("--expires %q is not a duration such as 8h or 3d, or never", typed)
	}
	return now.Add(duration).Truncate(time.Millisecond), false, nil
}

func parseDaysOrDuration(typed string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(typed, "d")
	if !inDays {
		return time.ParseDuration(typed)
	}
	days, err := strconv.ParseUint(number, 10, 16)
	return time.Duration(days) * 24 * time.Hour, err
}
