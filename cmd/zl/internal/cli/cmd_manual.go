package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

func manualCommand() command {
	return command{
		name:    "manual",
		summary: "Print the manual page",
		example: "zl manual > zl.1",
		run:     runManual,
	}
}

// runManual prints every command's help, in roff.
func runManual(_ context.Context, in *invocation) error {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH ZL 1 \"\" \"zl %s\"\n", version())
	fmt.Fprintf(&page, ".SH NAME\nzl \\- %s\n", in.root.summary)
	fmt.Fprintf(&page, ".SH DESCRIPTION\n%s", roffVerbatim(help(in.root, nil)))
	page.WriteString(".SH COMMANDS\n")
	in.root.walk(nil, func(c command, path []string) {
		if c.run != nil {
			commandHelp := helpWithFlags(c, path, slices.Concat(c.flags, c.inherits))
			fmt.Fprintf(&page, ".SS zl %s\n%s", strings.Join(path, " "), roffVerbatim(commandHelp))
		}
	})
	page.WriteString(".SH EXIT STATUS\n")
	page.WriteString("0 done, 1 blocked or failed, 2 a mistake on the command line, 3 something missing from the machine, 70 a bug in zl.")
	in.print(page.String())
	return nil
}

func roffVerbatim(s string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&").Replace(strings.TrimSpace(s))
	return ".nf\n\\&" + escaped + "\n.fi\n"
}
