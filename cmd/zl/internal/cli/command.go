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

// command describes one command. The parser, the help, the completions, the
// aliases and the reference are all made from these descriptions.
type command struct {
	name    string
	summary string
	about   string // more than the summary says, if needed
	args    string // empty if it takes none
	example string
	// alias is a short spelling besides the path joined by hyphens.
	alias string
	// also is a second name under the same parent.
	also  string
	flags []cli.Flag
	// inherits holds the flags that its parent parses for it.
	inherits []cli.Flag
	run      func(*invocation) error
	sub      []command
}

func tree() command {
	return command{name: "zl", summary: "Decide whether an agent's work is done, from checks that zl runs itself", example: "zl check",
		flags: []cli.Flag{&cli.BoolFlag{Name: "version", Usage: "print zl's version", Local: true}}, run: runRoot,
		sub: []command{
			initCommand(), checkCommand(), nextCommand(), workflowCommands(), evidenceCommands(), contextCommands(),
			cockpitCommands(), runtimeCommands(), hookCommand(), mcpCommand(), gitHookCommands(), helpCommands(),
			docsCommands(), traceCommands(), ragCommands(), answerCommands(), ambiguityCommands(), structureCommands(),
			planCommands(), taskCommands(), memoryCommands(), graphCommands(), preflightCommand(), refreshCommands(),
			policyCommands(), privacyCommands(), licenseCommands(),
			codebaseCommands(), mapCommand(), modeCommands(), verifyCommand(), doctorCommand(), migrateCommand(), completionCommand(), manualCommand(), aliasCommands(),
		}}
}

func runRoot(in *invocation) error {
	if in.flags.Bool("version") {
		in.data = struct {
			Version string `json:"version"`
		}{version()}
		in.command = "version"
		in.say("zl %s", version())
		return nil
	}
	in.print(strings.TrimSuffix(help(tree(), nil), "\n"))
	return nil
}

// allFlags lists every flag that the command takes.
func (c command) allFlags() []cli.Flag { return slices.Concat(c.flags, c.inherits, globalFlags()) }

// walk visits every command below c, parents first.
func (c command) walk(path []string, visit func(c command, path []string)) {
	for _, sub := range c.sub {
		subPath := append(slices.Clip(path), sub.name)
		visit(sub, subPath)
		sub.walk(subPath, visit)
	}
}

// routes maps each one-word spelling to its command's path.
func routes(root command) map[string][]string {
	all := map[string][]string{}
	root.walk(nil, func(c command, path []string) {
		if len(path) <= 2 && (c.run != nil || len(path) == 2) {
			all[strings.Join(path, "-")] = path
		}
		if c.alias != "" {
			all[c.alias] = path
		}
	})
	return all
}

// find returns the deepest command that args name.
func (c command) find(args []string) (command, []string) {
	var path []string
	for _, word := range plainWords(args) {
		i := slices.IndexFunc(c.sub, func(sub command) bool { return sub.name == word || sub.also == word && word != "" })
		if i >= 0 {
			c, path = c.sub[i], append(path, c.sub[i].name)
		} else if len(c.flags) == 0 || len(path) == 0 { // otherwise the word may be a flag's value
			break
		}
	}
	return c, path
}

func (c command) build(path []string, in *invocation) *cli.Command {
	usage := "zl " + strings.Join(append(slices.Clip(path), "--help"), " ")
	built := &cli.Command{Name: c.name, Aliases: strings.Fields(c.also), Flags: c.flags, HideHelp: true, HideVersion: true, DisableSliceFlagSeparator: true,
		Writer: io.Discard, ErrWriter: io.Discard, ExitErrHandler: func(context.Context, *cli.Command, error) {}}
	built.OnUsageError = func(_ context.Context, parsed *cli.Command, err error, _ bool) error {
		return usageError(parsed, err).Then("%s", usage)
	}
	built.Action = func(ctx context.Context, parsed *cli.Command) error {
		in.ctx, in.flags = ctx, parsed
		switch first := parsed.Args().First(); {
		case len(c.sub) > 0 && first != "" && c.args == "":
			return unknownCommand(c, path, first)
		case c.run == nil:
			return fault.Usage("zl %s needs one of: %s", strings.Join(path, " "), strings.Join(c.names(), ", ")).Then("%s", usage)
		case c.args == "" && parsed.Args().Present():
			return fault.Usage("unexpected argument %q", first).Then("%s", usage)
		}
		err := c.run(in)
		if errors.Is(err, errOnlyPrinted) {
			return nil
		}
		if refusal := explainOrNil(err); refusal != nil && refusal.Kind == fault.KindUsage && refusal.Next == "" {
			refusal.Next = usage
		}
		return err
	}
	for _, sub := range c.sub {
		built.Commands = append(built.Commands, sub.build(append(slices.Clip(path), sub.name), in))
	}
	return built
}

func explainOrNil(err error) *fault.Error {
	if err == nil {
		return nil
	}
	return explain(err)
}

func (c command) names() []string {
	names := make([]string, len(c.sub))
	for i, sub := range c.sub {
		names[i] = sub.name
	}
	return names
}

func unknownCommand(parent command, path []string, word string) error {
	known := parent.names()
	if len(path) == 0 && text.Nearest(word, known) == "" || len(path) == 0 && strings.Contains(word, "-") {
		known = slices.Sorted(maps.Keys(routes(parent)))
	}
	hint := text.Choices(word, known)
	if len(path) == 0 && text.Nearest(word, known) == "" {
		hint = text.Choices(word, parent.names())
	}
	return fault.Usage("unknown command %q; %s", word, hint).Then("zl %s", strings.Join(append(slices.Clip(path), "--help"), " "))
}

func usageError(parsed *cli.Command, err error) *fault.Error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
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
