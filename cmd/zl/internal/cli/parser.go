package cli

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// parser turns the description into urfave/cli's command. That prints nothing: help and errors are zl's own.
func (c command) parser(path []string, in *invocation) *cli.Command {
	parser := &cli.Command{
		Name:                      c.name,
		Aliases:                   strings.Fields(c.also),
		Flags:                     c.flags,
		HideHelp:                  true,
		HideVersion:               true,
		DisableSliceFlagSeparator: true,
		Writer:                    io.Discard,
		ErrWriter:                 io.Discard,
		ExitErrHandler:            func(context.Context, *cli.Command, error) {},
		OnUsageError: func(_ context.Context, parsed *cli.Command, err error, _ bool) error {
			return flagError(parsed, err).Then("%s", helpCommandLine(path))
		},
		Action: func(ctx context.Context, parsed *cli.Command) error {
			in.args = parsed.Args().Slice()
			in.usesRecords = c.usesRecords
			return c.execute(ctx, in, path)
		},
	}
	for _, sub := range c.sub {
		sub.usesRecords = sub.usesRecords || c.usesRecords
		parser.Commands = append(parser.Commands, sub.parser(append(slices.Clip(path), sub.name), in))
	}
	return parser
}

// execute runs the command if its arguments fit, and gives every usage error a next step.
func (c command) execute(ctx context.Context, in *invocation, path []string) error {
	if err := c.checkArguments(in, path); err != nil {
		return err
	}
	err := c.run(ctx, in)
	if errors.Is(err, errOnlyPrinted) {
		return nil
	}
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if isRefusal && refusal.Kind == fault.KindUsage && refusal.Next == "" {
		refusal.Next = helpCommandLine(path)
	}
	return err
}

func (c command) checkArguments(in *invocation, path []string) error {
	if err := in.global.validate(); err != nil {
		return err
	}
	takesNone := c.args == ""
	switch {
	case takesNone && len(c.sub) > 0 && in.arg(0) != "":
		return unknownCommand(c, path, in.arg(0))
	case c.run == nil:
		return fault.Usage("zl %s needs one of: %s", strings.Join(path, " "), strings.Join(c.subNames(), ", ")).
			Then("%s", helpCommandLine(path))
	case takesNone && len(in.args) > 0:
		return fault.Usage("unexpected argument %q", in.arg(0)).Then("%s", helpCommandLine(path))
	}
	return nil
}

func helpCommandLine(path []string) string {
	return "zl " + strings.Join(append(slices.Clip(path), "--help"), " ")
}

func unknownCommand(parent command, path []string, word string) error {
	candidates := parent.subNames()
	mayBeAlias := len(path) == 0 && (strings.Contains(word, "-") || text.Nearest(word, candidates) == "")
	if mayBeAlias {
		if aliases := slices.Sorted(maps.Keys(parent.routes())); text.Nearest(word, aliases) != "" {
			candidates = aliases
		}
	}
	return fault.Usage("unknown command %q; %s", word, text.Choices(word, candidates)).Then("%s", helpCommandLine(path))
}

func flagError(parsed *cli.Command, err error) *fault.Error {
	// The library has no error type for this.
	name, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !isUnknown {
		return fault.Usage("%s", err)
	}
	var known []string
	for _, c := range parsed.Lineage() {
		for _, flag := range c.Flags {
			known = append(known, flag.Names()...)
		}
	}
	if nearest := text.Nearest(name, known); nearest != "" {
		return fault.Usage("unknown flag --%s; did you mean --%s?", name, nearest)
	}
	return fault.Usage("unknown flag --%s", name)
}
