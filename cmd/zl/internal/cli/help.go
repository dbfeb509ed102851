package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
)

const everyday = `
Every day:
  zl init	set zl up in this repository
  zl debug "REQUEST" --intent fix	start a fix
  zl check	run the checks and replays that are due, and judge
  zl workflow complete	accept the result and finish
  zl completion-check	say whether the work is done, for CI
  zl next	say what to do now
`

func printHelp(in *invocation, target command, path, args []string) error {
	if words := plainWords(args); len(words) > len(path) && len(target.sub) > 0 {
		return unknownCommand(target, path, words[len(path)])
	}
	in.printText(help(target, path))
	return nil
}

func help(c command, path []string) string { return helpWithFlags(c, path, c.allFlags()) }

func helpWithFlags(c command, path []string, flags []cli.Flag) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 3, ' ', 0)
	fmt.Fprintf(w, "%s.\n", c.summary)
	if c.about != "" {
		fmt.Fprintf(w, "\n%s\n", c.about)
	}
	fmt.Fprintf(w, "\nUsage:\n  %s\n", c.usage(path))
	if c.alias != "" {
		fmt.Fprintf(w, "  %s\n", c.usage([]string{c.alias}))
	}
	if len(path) == 0 {
		fmt.Fprint(w, everyday)
	}
	if len(c.sub) > 0 {
		fmt.Fprint(w, "\nCommands:\n")
	}
	for _, sub := range c.sub {
		fmt.Fprintf(w, "  %s\t%s\n", sub.name, sub.summary)
	}
	if len(flags) > 0 {
		fmt.Fprint(w, "\nFlags:\n")
	}
	for _, flag := range flags {
		spelling, usage := flagUsage(flag)
		fmt.Fprintf(w, "  %s\t%s\n", spelling, usage)
	}
	fmt.Fprintf(w, "\nExample:\n  %s\n", c.firstExample())
	_ = w.Flush() // a strings.Builder does not fail
	return b.String()
}

// flagUsage returns a flag's spelling with its placeholder, and what it does. The placeholder is the word in backquotes.
func flagUsage(flag cli.Flag) (spelling, usage string) {
	spelling = "--" + flag.Names()[0]
	if documented, ok := flag.(cli.DocGenerationFlag); ok {
		usage = documented.GetUsage()
	}
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		spelling += " " + parts[1]
		usage = strings.Join(parts, "")
	}
	if aliases := flag.Names()[1:]; len(aliases) > 0 {
		usage += " (also --" + strings.Join(aliases, ", --") + ")"
	}
	return spelling, usage
}

func (c command) usage(path []string) string {
	words := append([]string{"zl"}, path...)
	if len(c.sub) > 0 {
		words = append(words, "COMMAND")
	}
	words = append(words, "[flags]", c.args)
	return strings.TrimSpace(strings.Join(words, " "))
}

func (c command) firstExample() string {
	if c.example == "" && len(c.sub) > 0 {
		return c.sub[0].firstExample()
	}
	return c.example
}
