package install

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/runtimepacks"
)

// npmFolder holds the npm packages of zl, one of which has the binary for each platform.
const npmFolder = "/node_modules/@zl/"

// bypassLauncher makes the hooks find this binary first, if it came from npm. The zl on PATH is then a Node script,
// whose start would cost each hook several times its own work. Where the folder does not exist, that one still serves.
func bypassLauncher(changes []runtimepacks.Change, site runtimepacks.Site) {
	program, err := os.Executable()
	if err != nil || runtime.GOOS == "windows" || !strings.Contains(program, npmFolder) {
		return
	}
	assignment := `PATH=` + portably(filepath.Dir(program), site) + `:$PATH; `
	inJSON := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(assignment)
	lookUp := regexp.MustCompile(`"(?:PATH=[^\n]*?:\$PATH; )?(command -v zl >/dev/null 2>&1 && zl hook )`)
	for i := range changes {
		changes[i].After = lookUp.ReplaceAllString(changes[i].After, `"`+strings.ReplaceAll(inJSON, "$", "$$")+"${1}")
	}
}

// portably writes a folder for the shell so that it holds for other people too, since a project's hooks are committed.
func portably(folder string, site runtimepacks.Site) string {
	if inside, isInside := strings.CutPrefix(folder, site.Root()+"/"); isInside && site.Project != nil {
		return `$(git rev-parse --show-toplevel 2>/dev/null)/` + shell.Quote(below(site.Root())+inside)
	}
	if inside, isInside := strings.CutPrefix(folder, homeOrNone()+"/"); isInside && homeOrNone() != "" {
		return `$HOME/` + shell.Quote(inside)
	}
	return shell.Quote(folder)
}

// below returns the path from the top of the repository to a project, which may be in a subfolder.
func below(root string) string {
	for top := root; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return strings.TrimPrefix(strings.TrimPrefix(root, top)+"/", "/")
		}
	}
	return ""
}
