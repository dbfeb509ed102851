//go:build unix

package main

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// zhulongCommand is a row of testdata/zhulong-commands.txt.
type zhulongCommand struct{ route, alias, args, exit, token string }

func zhulongCommands(t *testing.T) (commands []zhulongCommand) {
	t.Helper()
	data, err := os.ReadFile("testdata/zhulong-commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range lines(string(data))[1:] {
		cell := regexp.MustCompile(` *\| *`).Split(row, -1)
		commands = append(commands, zhulongCommand{cell[0], cmp.Or(cell[1], strings.ReplaceAll(cell[0], " ", "-")), cell[2], cell[3], cell[4]})
	}
	return commands
}

func TestZhulongsCommandsWorkInEverySpelling(t *testing.T) {
	for name, spell := range map[string]func(zhulongCommand) string{
		"zl docs sync":      func(c zhulongCommand) string { return "zl " + c.route },
		"zl docs-sync":      func(c zhulongCommand) string { return "zl " + c.alias },
		"zl-docs-sync":      func(c zhulongCommand) string { return "zl-" + c.alias },
		"zhulong docs sync": func(c zhulongCommand) string { return "zhulong " + c.route },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.sh(`mkdir docs && printf '# Refunds\n\nREQ-1: The refund limit is 30,000 yen.\n' > docs/refund.md && echo 'package limit' > src/limit.go
				echo limit=30000 >> src/refund.sh && git add -A && git commit -qm more`)
			for _, c := range zhulongCommands(t) {
				command := spell(c) + " " + c.args
				if out := r.sh(command + " 2>&1; echo exit $?"); !strings.Contains(out, c.token) || !strings.HasSuffix(out, "exit "+c.exit+"\n") {
					t.Errorf("%s should exit %s and print %q:\n%s", command, c.exit, c.token, out)
				}
			}
		})
	}
}

func TestTheListHasEveryCommandAndFlagOfZhulongs(t *testing.T) {
	reference, err := os.ReadFile("../../../shared/reference/zhulong-interface.md")
	if err != nil {
		t.Skip("needs the shared description of Zhulong")
	}
	r, commands := newRepository(t, "shell"), zhulongCommands(t)
	_, section, _ := strings.Cut(string(reference), "## 2. Commands")
	section, _, _ = strings.Cut(section, "## 3. ")
	rows := regexp.MustCompile("(?m)^\\| `([a-z <>-]+)`[^|]*\\|(.*)").FindAllStringSubmatch(strings.ReplaceAll(section, `\|`, ""), -1)
	if len(rows) < 60 {
		t.Fatalf("only %d commands were found", len(rows))
	}
	for _, row := range rows {
		route := strings.ReplaceAll(row[1], "<kind>", "ui-phase")
		if !slices.ContainsFunc(commands, func(c zhulongCommand) bool { return c.route == route }) {
			t.Errorf("%s is not in the list", route)
		}
		flags, _, _ := strings.Cut(row[2], "|")
		r.expect(route+r.sh("zl "+route+" --help"), regexp.MustCompile(`--[a-z-]+`).FindAllString(flags, -1)...)
	}
}
