package cli

import (
	"slices"
	"strings"
)

func manualCommand() command {
	return command{name: "manual", summary: "Print the manual page", example: "zl manual > zl.1", run: func(in *invocation) error {
		in.print(manual(tree()))
		return nil
	}}
}

// manual is every command's help, in roff.
func manual(root command) string {
	verbatim := func(s string) string {
		return ".nf\n\\&" + strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&").Replace(strings.TrimSpace(s)) + "\n.fi\n"
	}
	page := `.TH ZL 1 "" "zl ` + version() + "\"\n.SH NAME\nzl \\- " + root.summary + "\n.SH DESCRIPTION\n" + verbatim(help(root, nil)) + ".SH COMMANDS\n"
	root.walk(nil, func(c command, path []string) {
		if c.run != nil {
			page += ".SS zl " + strings.Join(path, " ") + "\n" + verbatim(helpWith(c, path, slices.Concat(c.flags, c.inherits)))
		}
	})
	return page + ".SH EXIT STATUS\n0 done, 1 blocked or failed, 2 a mistake on the command line, 3 something missing from the machine, 70 a bug in zl."
}
