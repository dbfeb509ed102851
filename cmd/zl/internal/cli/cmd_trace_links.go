package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/suggest"
	"github.com/zl/zl/internal/project"
)

type traceSuggestOptions struct {
	limit string
}

func traceSuggestCommand() command {
	var opts traceSuggestOptions
	return command{
		name:    "suggest",
		summary: "Propose tests for requirements, and say why",
		about:   "It takes ids and features, or else every uncovered requirement. A suggestion verifies nothing until it is linked.",
		args:    "[ID...]",
		example: "zl trace suggest",
		flags:   []cli.Flag{stringFlag(&opts.limit, "limit", "at most `N` tests for each (3)")},
		run:     inProjectWith(&opts, runTraceSuggest),
	}
}

type traceSuggestData struct {
	Requirements []suggest.Suggested `json:"requirements"`
}

func runTraceSuggest(ctx context.Context, in *invocation, p *project.Project, opts traceSuggestOptions) error {
	const mostOnScreen = 3
	limit, err := strconv.Atoi(cmp.Or(opts.limit, "3"))
	if err != nil || limit < 1 {
		return fault.Usage("--limit takes a number from 1 up")
	}
	suggested, err := suggest.Tests(ctx, p, in.args, limit)
	if err != nil {
		return err
	}
	in.data = traceSuggestData{Requirements: suggested}
	if len(suggested) == 0 {
		in.say("no requirement is uncovered")
	}
	example := ""
	for i, r := range suggested {
		if in.isBrief() && len(in.args) == 0 && i == mostOnScreen {
			in.say("and %d more; name a feature or an id, or add --full", len(suggested)-i)
			break
		}
		showSuggestions(in, r)
		if example == "" && len(r.Tests) > 0 {
			example = shell.Join([]string{"zl", "trace", "link", r.ID, fmt.Sprintf("%s:%d", r.Tests[0].Path, r.Tests[0].Line)})
		}
	}
	if example != "" {
		in.say("read a test before you link it, as with: %s", example)
	}
	return nil
}

func showSuggestions(in *invocation, r suggest.Suggested) {
	in.say("%s %s:%d", r.ID, r.Path, r.Line)
	if len(r.Tests) == 0 {
		in.print("  no test shares a word with it")
	}
	for i, test := range r.Tests {
		in.print(withoutControls(fmt.Sprintf("  %d. %s:%d %s", i+1, test.Path, test.Line, test.Name)))
		in.print("     " + withoutControls(strings.Join(test.Why, "; ")))
	}
}

type traceLinkOptions struct {
	remove bool
}

func traceLinkCommand() command {
	var opts traceLinkOptions
	return command{
		name:    "link",
		summary: "Record that a test verifies a requirement, with no edit to the test",
		about:   "TEST is FILE::NAME, FILE:LINE, or a name that only one test has. Commit " + matrix.LinksFile + ".",
		args:    "ID TEST",
		example: "zl trace link REQ-1 TestOverLimit",
		flags:   []cli.Flag{boolFlag(&opts.remove, "remove", "take the link back, or without TEST all of the requirement's links")},
		run:     inProjectWith(&opts, runTraceLink),
	}
}

func runTraceLink(ctx context.Context, in *invocation, p *project.Project, opts traceLinkOptions) error {
	if len(in.args) != 2 && (!opts.remove || len(in.args) != 1) {
		return fault.Usage("give a requirement and a test")
	}
	if opts.remove {
		if err := matrix.Unlink(ctx, p, in.arg(0), in.arg(1)); err != nil {
			return err
		}
		in.wrote(p, matrix.LinksFile)
		in.say("unlinked %s", in.words())
		return nil
	}
	link, err := matrix.Link(ctx, p, in.arg(0), in.arg(1))
	if err != nil {
		return err
	}
	in.data = link
	in.wrote(p, matrix.LinksFile)
	in.say("linked %s to %s in %s; it is verified once that test passes in zl check", link.Requirement, link.Test, link.Path)
	return nil
}
