package toolchain

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// linters lists the programs that only read the code.
func linters() []string {
	return []string{
		"golangci-lint", "staticcheck", "govulncheck", "revive", "errcheck",
		"flake8", "pylint", "mypy", "pyright", "pycodestyle", "pyflakes", "bandit", "codespell",
	}
}

// formatters lists the programs that check the code if they are asked to, and may otherwise take part in a build.
func formatters() []string {
	return []string{"gofmt", "gofumpt", "goimports", "ruff", "black", "isort"}
}

// isLinter recognises the steps that judge the code or its coverage, and leave nothing that a test needs.
func isLinter(step Step) bool {
	args := innermost(step.Args)
	if len(args) > 2 && args[1] == "-m" {
		args = args[2:]
	}
	if len(args) == 0 {
		return false
	}
	rest := strings.Join(args[1:], " ") + " "
	switch program := shell.Program(args[0]); program {
	case "go":
		return hasAnyPrefix(rest, []string{"vet ", "tool cover ", "tool golangci-lint ", "tool staticcheck "})
	case "coverage":
		return hasAnyPrefix(rest, []string{"report ", "xml ", "html ", "json ", "lcov ", "combine "})
	default:
		return slices.Contains(linters(), program) || slices.Contains(formatters(), program)
	}
}

const formatterShim = `case " $* " in
" check "* | *" --check "* | *" --check-only "* | *" -l "* | *" -d "*) [ -n "$ZL_IN_RUNNER" ] || exit 0 ;;
esac
`

// skipHiddenLinters stands in for the linters of a script that runs only selected tests. A test gets the real ones.
func (p *Plan) skipHiddenLinters() error {
	if !strings.Contains(p.written, testFilesVariable+"=") && !strings.Contains(p.written, testPackagesVariable+"=") {
		return nil
	}
	shims := filepath.Join(p.TempDir, "no-linters")
	scripts := strings.Join(scriptTexts(p.Project.Dir, p.written), "\n")
	for _, program := range slices.Concat(linters(), formatters()) {
		if !strings.Contains(scripts, program) {
			continue
		}
		_, err := exec.LookPath(program)
		if err != nil {
			continue // a script may ask whether it is installed
		}
		skip := `[ -n "$ZL_IN_RUNNER" ] || exit 0` + "\n"
		if slices.Contains(formatters(), program) {
			skip = formatterShim
		}
		err = writeShim(shims, program, skip+"exec "+program+` "$@"`+"\n")
		if err != nil {
			return err
		}
	}
	p.Env = p.Env.Prepend("PATH", shims)
	return nil
}
