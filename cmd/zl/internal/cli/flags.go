package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/text"
)

func stringFlag(into *string, name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Destination: into, Name: name, Usage: usage, Aliases: aliases}
}

func boolFlag(into *bool, name, usage string) cli.Flag {
	return &cli.BoolFlag{Destination: into, Name: name, Usage: usage}
}

// onlyHere keeps a command's flags from its subcommands, which would accept them and do nothing with them.
func onlyHere(flags []cli.Flag) []cli.Flag {
	for _, flag := range flags {
		switch flag := flag.(type) {
		case *cli.StringFlag:
			flag.Local = true
		case *cli.BoolFlag:
			flag.Local = true
		case *cli.StringSliceFlag:
			flag.Local = true
		}
	}
	return flags
}

// optional is a flag's value where giving the zero value differs from leaving the flag out.
type optional[T any] struct {
	value T
	given bool
}

func (o *optional[T]) markGiven(context.Context, *cli.Command, T) error {
	o.given = true
	return nil
}

func optionalStringFlag(into *optional[string], name, usage string) cli.Flag {
	return &cli.StringFlag{Destination: &into.value, Action: into.markGiven, Name: name, Usage: usage}
}

func optionalBoolFlag(into *optional[bool], name, usage string) cli.Flag {
	return &cli.BoolFlag{Destination: &into.value, Action: into.markGiven, Name: name, Usage: usage}
}

// list holds the values of a flag that may be repeated.
type list []string

func listFlag(into *list, name, usage string, aliases ...string) cli.Flag {
	return &cli.StringSliceFlag{Destination: (*[]string)(into), Name: name, Usage: usage, Aliases: aliases}
}

// items splits the values at commas, but not inside a pattern's braces. It is nil only if the flag was not given.
func (l list) items() []string {
	if len(l) == 0 {
		return nil
	}
	items := []string{}
	for _, value := range l {
		items = append(items, glob.Split(value)...)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// phrases splits the values at commas, but not inside a number such as 30,000. It is nil only if the flag was not given.
func (l list) phrases() []string {
	var phrases []string
	for _, value := range l {
		start := 0
		for i := range len(value) {
			if value[i] == ',' && !separatesThousands(value, i) {
				phrases = append(phrases, value[start:i])
				start = i + 1
			}
		}
		phrases = append(phrases, value[start:])
	}
	return phrases
}

// separatesThousands reports whether the comma has a digit before it and three after it.
func separatesThousands(s string, comma int) bool {
	if comma == 0 || comma+4 > len(s) {
		return false
	}
	neighbours := s[comma-1:comma] + s[comma+1:comma+4]
	return strings.Trim(neighbours, "0123456789") == ""
}

// choose returns the valid value that given spells, in any letter case. The empty value stays empty.
func choose(what, given string, valid ...string) (string, error) {
	if given == "" {
		return "", nil
	}
	for _, value := range valid {
		if foldSpelling(value) == foldSpelling(given) {
			return value, nil
		}
	}
	return "", fault.Usage("unknown %s %q; %s", what, given, text.Choices(given, valid))
}

func foldSpelling(s string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "_", "-")
}

// require is choose for a value that must be given.
func require(what, given string, valid ...string) (string, error) {
	if given == "" {
		return "", fault.Usage("name the %s: %s", what, strings.Join(valid, ", "))
	}
	return choose(what, given, valid...)
}

// globalOptions are the flags that every command takes.
// The output looks for its own among the arguments, since it must also report arguments that cannot be parsed.
type globalOptions struct {
	target      optional[string]
	brief, full bool
}

func globalFlags(opts *globalOptions) []cli.Flag {
	return []cli.Flag{
		optionalStringFlag(&opts.target, "target", "look for the project from `DIR` upwards, not from the current folder"),
		&cli.BoolFlag{Name: "json", Usage: "print one JSON object"},
		boolFlag(&opts.brief, "brief", "print a verdict briefly, as at a terminal"),
		boolFlag(&opts.full, "full", "print every gate of a verdict, as in a pipe"),
		&cli.BoolFlag{Name: "quiet", Usage: "print no results; errors still go to stderr"},
		&cli.BoolFlag{Name: "no-color", Usage: "print no colours, as does NO_COLOR"},
	}
}

func idFlag(into *string) cli.Flag {
	return stringFlag(into, "id", "the workflow's `ID`, if not the active one", "workflow", "workflowId")
}

func strictFlag(into *bool) cli.Flag {
	return boolFlag(into, "strict", "turn warnings into blocks")
}

func verboseFlag(into *bool) cli.Flag {
	return boolFlag(into, "verbose", "show the commands' output as it comes")
}

// strictOptions serves the commands whose only flag is --strict.
type strictOptions struct {
	strict bool
}

// idOptions serves the commands whose only flag is --id.
type idOptions struct {
	id string
}
