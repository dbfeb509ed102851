//go:build unix

package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// zhulongCommand is a row of testdata/zhulong-commands.txt.
type zhulongCommand struct {
	route    string
	alias    string
	args     string
	exitCode string
	prints   string
}

func zhulongCommands(t *testing.T) []zhulongCommand {
	t.Helper()
	separator := regexp.MustCompile(` *\| *`)
	rows := lines(readFile(t, "testdata/zhulong-commands.txt"))
	var commands []zhulongCommand
	for _, row := range rows[1:] {
		cells := separator.Split(row, -1)
		commands = append(commands, zhulongCommand{
			route:    cells[0],
			alias:    cmp.Or(cells[1], strings.ReplaceAll(cells[0], " ", "-")),
			args:     cells[2],
			exitCode: cells[3],
			prints:   cells[4],
		})
	}
	return commands
}

func TestZhulongsCommandsWorkInEverySpelling(t *testing.T) {
	slow(t)
	spellings := map[string]func(zhulongCommand) string{
		"zl docs sync":      func(c zhulongCommand) string { return "zl " + c.route },
		"zl docs-sync":      func(c zhulongCommand) string { return "zl " + c.alias },
		"zl-docs-sync":      func(c zhulongCommand) string { return "zl-" + c.alias },
		"zhulong docs sync": func(c zhulongCommand) string { return "zhulong " + c.route },
	}
	for name, spell := range spellings {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.sh(`mkdir docs
				printf '# Refunds\n\nREQ-1: The refund limit is 30,000 yen.\n' > docs/refund.md
				echo 'package limit' > src/limit.go
				echo limit=30000 >> src/refund.sh
				git add -A && git commit -qm more`)
			for _, c := range zhulongCommands(t) {
				command := spell(c) + " " + c.args
				out := r.sh(command + " 2>&1; echo exit $?")
				if !strings.Contains(out, c.prints) || !strings.HasSuffix(out, "exit "+c.exitCode+"\n") {
					t.Errorf("%s should exit %s and print %q:\n%s", command, c.exitCode, c.prints, out)
				}
			}
		})
	}
}

func TestTheListHasEveryCommandAndFlagOfZhulongs(t *testing.T) {
	reference := readShared(t, "reference/zhulong-interface.md")
	_, section, _ := strings.Cut(reference, "## 2. Commands")
	section, _, _ = strings.Cut(section, "## 3. ")
	section = strings.ReplaceAll(section, `\|`, "") // an escaped bar ends no cell

	routeAndFlags := regexp.MustCompile("(?m)^\\| `([a-z <>-]+)`[^|]*\\|([^|\n]*)")
	rows := routeAndFlags.FindAllStringSubmatch(section, -1)
	if len(rows) < 60 {
		t.Fatalf("only %d commands were found", len(rows))
	}

	r := newRepository(t, "shell")
	commands := zhulongCommands(t)
	flagName := regexp.MustCompile(`--[a-z-]+`)
	for _, row := range rows {
		route := strings.ReplaceAll(row[1], "<kind>", "ui-phase")
		if !slices.ContainsFunc(commands, func(c zhulongCommand) bool { return c.route == route }) {
			t.Errorf("%s is not in the list", route)
		}
		r.expect(r.sh("zl "+route+" --help"), flagName.FindAllString(row[2], -1)...)
	}
}
