package runners

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

func isGoTest(call shell.Call) bool { return goTestFlags(call) > 0 }

// goTestFlags returns the index of the first word at which a flag may be added
// to go test, or 0 if the call is something else. -C must stay first.
func goTestFlags(call shell.Call) int {
	args := call.Args()
	switch {
	case len(args) < 2 || shell.Program(args[0]) != "go":
		return 0
	case len(args) >= 4 && (args[1] == "test" && args[2] == "-C" || args[1] == "-C" && args[3] == "test"):
		return 4
	case args[1] == "test":
		return 2
	}
	return 0
}

// FreshGo turns go test's result cache off, which does not notice changes to
// the programs that a test executes. It goes through GOFLAGS so as to reach a
// go test inside make or a script, and drops filters that the caller left there.
func FreshGo(ctx context.Context, env Env) Env {
	flags := env.Get("GOFLAGS")
	if flags == "" {
		// Setting the variable would hide what go env -w stored.
		cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
		cmd.Env = env.With("GOTOOLCHAIN", "local")
		out, _ := cmd.Output()
		flags = string(out)
	}
	kept := slices.DeleteFunc(strings.Fields(flags), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return slices.Contains([]string{"run", "skip", "short", "count", "list", "exec", "overlay"}, name)
	})
	return env.With("GOFLAGS", strings.Join(append(kept, "-count=1"), " "))
}

// GoSelect returns the select template for a plain go test over all packages, or "".
func GoSelect(command string) string {
	calls := shell.Plain(command)
	if len(calls) != 1 || goTestFlags(calls[0]) != 2 {
		return ""
	}
	at := slices.IndexFunc(calls[0], func(word shell.Word) bool { return word.Text == "./..." })
	if at < 0 {
		return ""
	}
	return command[:calls[0][at].Start] + "{packages}" + command[calls[0][at].End:]
}

// GoDependents lists the folders of the packages whose tests import, however
// indirectly, one of the packages in dirs. It returns nil if it cannot tell.
func GoDependents(ctx context.Context, root string, dirs []string) []string {
	cmd := exec.CommandContext(ctx, "go", "list", "-e", "-test", "-f", "{{.Dir}}\t{{.ImportPath}}\t{{join .Deps \"\\t\"}}", "./...")
	cmd.Dir, cmd.Env = root, append(os.Environ(), "PWD="+root)
	out, err := cmd.Output()
	if err != nil {
		return nil
	}
	var rows [][]string
	changed := map[string]bool{}
	for line := range strings.Lines(text.Decode(out)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		dir, err := filepath.Rel(root, row[0])
		if err != nil || len(row) < 2 {
			return nil
		}
		row[0] = filepath.ToSlash(dir)
		changed[row[1]] = slices.Contains(dirs, row[0])
		rows = append(rows, row)
	}
	dependents := slices.Clone(dirs)
	for _, row := range rows {
		if slices.ContainsFunc(row[2:], func(dep string) bool { return changed[dep] }) {
			dependents = append(dependents, row[0])
		}
	}
	slices.Sort(dependents)
	return slices.Compact(dependents)
}
