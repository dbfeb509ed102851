package checkform

import (
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/shell"
)

// A tool judges code without running its tests.
type tool struct {
	name string
	// calls lists the words that start it, if not its name. An option among them may stand anywhere.
	calls []string
	// files lists the patterns of its settings and ignore files, in any folder.
	files []string
	// keys are its members of package.json, and sections its sections of the files that several tools share.
	keys, sections []string
	// skipsIgnored says that it passes over what .gitignore lists.
	skipsIgnored bool
	// runsOthers says that its settings name further tools.
	runsOthers bool
}

var tools = sync.OnceValue(func() []*tool {
	list := strings.Fields
	const (
		eslint   = ".eslintrc* eslint.config.* .eslintignore eslint-suppressions.json "
		tsconfig = "tsconfig*.json jsconfig*.json "
	)
	return []*tool{
		{name: "eslint", calls: []string{"eslint", "next lint"}, files: list(eslint + tsconfig), keys: list("eslintConfig eslintIgnore")},
		{name: "tsc", calls: []string{"tsc", "tsgo", "vue-tsc", "svelte-check", "astro check"}, files: list(tsconfig)},
		{name: "tsd", files: list(tsconfig), keys: list("tsd")},
		{name: "prettier", files: list(".prettierrc* prettier.config.* .prettierignore .editorconfig"), keys: list("prettier"),
			skipsIgnored: true},
		{name: "biome", files: list("biome.json biome.jsonc .editorconfig"), skipsIgnored: true},
		{name: "oxlint", files: list(".oxlintrc* oxlint.config.* .eslintignore"), skipsIgnored: true},
		{name: "oxfmt", files: list(".oxfmtrc* .prettierignore .editorconfig"), skipsIgnored: true},
		{name: "xo", files: list(".xo-config* xo.config.* " + tsconfig), keys: list("xo"), skipsIgnored: true},
		{name: "standard", calls: list("standard ts-standard semistandard"), keys: list("standard ts-standard semistandard"), skipsIgnored: true},
		{name: "jshint", files: list(".jshintrc .jshintignore"), keys: list("jshintConfig")},
		{name: "stylelint", files: list(".stylelintrc* stylelint.config.* .stylelintignore"), keys: list("stylelint")},
		{name: "markdownlint", calls: list("markdownlint markdownlint-cli2"), files: list(".markdownlint*")},
		{name: "knip", files: list("knip.* .knip.*"), keys: list("knip")},
		{name: "flow", calls: []string{"flow check"}, files: list(".flowconfig")},
		{name: "deno", calls: []string{"deno lint", "deno check", "deno fmt"}, files: list("deno.json deno.jsonc")},
		{name: "node --check", calls: []string{"node --check", "node -c"}},

		{name: "ruff", files: list("ruff.toml .ruff.toml .ignore"), sections: list("ruff"), skipsIgnored: true},
		{name: "mypy", calls: list("mypy dmypy"), files: list("mypy.ini .mypy.ini"), sections: list("mypy pydantic-mypy")},
		{name: "pyright", calls: list("pyright basedpyright"), files: list("pyrightconfig.json"), sections: list("pyright basedpyright")},
		{name: "ty", calls: []string{"ty check"}, files: list("ty.toml"), sections: list("ty"), skipsIgnored: true},
		{name: "flake8", files: list(".flake8"), sections: list("flake8")},
		{name: "pycodestyle", sections: list("pycodestyle")},
		{name: "pyflakes"},
		{name: "pylint", files: list("pylintrc* .pylintrc*"), sections: list("pylint")},
		{name: "black", sections: list("black"), skipsIgnored: true},
		{name: "isort", files: list(".isort.cfg"), sections: list("isort")},
		{name: "bandit", files: list(".bandit"), sections: list("bandit")},
		{name: "codespell", files: list(".codespellrc"), sections: list("codespell")},
		{name: "compileall", calls: list("compileall py_compile")},

		{name: "golangci-lint", files: list(".golangci.*")},
		{name: "go vet"},
		{name: "gofmt", calls: list("gofmt gofumpt goimports")},
		{name: "staticcheck", files: list("staticcheck.conf")},
		{name: "revive", files: list("revive.toml")},

		{name: "clippy", calls: []string{"cargo clippy", "cargo check"}, files: list("clippy.toml .clippy.toml"), sections: list("lints")},
		{name: "rustfmt", calls: []string{"cargo fmt", "rustfmt"}, files: list("rustfmt.toml .rustfmt.toml")},
		{name: "rubocop", calls: list("rubocop standardrb"), files: list(".rubocop* .standard*.yml")},
		{name: "phpstan", files: list("phpstan*.neon*")},
		{name: "psalm", files: list("psalm*.xml*")},
		{name: "phpcs", files: list("phpcs.xml* .phpcs.xml*")},
		{name: "clang-tidy", calls: list("clang-tidy run-clang-tidy"), files: list(".clang-tidy")},
		{name: "clang-format", files: list(".clang-format*")},
		{name: "dotnet format", files: list(".editorconfig .globalconfig")},
		{name: "shellcheck", files: list(".shellcheckrc")},
		{name: "sh -n", calls: []string{"sh -n", "bash -n"}},
		{name: "yamllint", files: list(".yamllint*")},
		{name: "pre-commit", calls: list("pre-commit prek"), files: list(".pre-commit-config.yaml"), runsOthers: true},
	}
})

// otherSettings holds the settings of programs whose steps are not read. They count wherever a command is not seen through.
var otherSettings = tool{
	files: []string{
		"justfile", "Justfile", ".justfile", "Taskfile.y*ml", "tox.toml", "noxfile.py", "turbo.json", "nx.json", "Rakefile",
		"checkstyle*.xml", "detekt*.yml", "spotbugs*.xml",
	},
	sections: []string{"tox", "testenv", "poe", "taskipy", "pdm.scripts", "hatch.envs"},
}

// toolAt returns the tool that the words start, or nil.
func toolAt(args []string) *tool {
	for _, t := range tools() {
		starts := func(call string) bool { return startsWith(args, call) }
		if slices.ContainsFunc(t.calls, starts) || len(t.calls) == 0 && starts(t.name) {
			return t
		}
	}
	return nil
}

func startsWith(args []string, call string) bool {
	program, second, _ := strings.Cut(call, " ")
	if programOf(args[0]) != program {
		return false
	}
	rest := args[1:]
	operand := slices.IndexFunc(rest, func(arg string) bool { return !isOption(arg) && !strings.HasPrefix(arg, "+") })
	if operand < 0 {
		operand = len(rest)
	}
	switch {
	case second == "":
		return true
	case isOption(second):
		return slices.Contains(rest[:operand], second)
	}
	return operand < len(rest) && rest[operand] == second
}

// programOf also drops the version from a word such as eslint@9.
func programOf(word string) string {
	program, _, _ := strings.Cut(shell.Program(word), "@")
	return program
}

func isOption(arg string) bool { return strings.HasPrefix(arg, "-") }

var (
	// wrappers start the program that a later word names.
	wrappers = []string{
		"npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "corepack", "cross-env", "env", "time", "exec", "command", "xargs", "find",
		"uv", "uvx", "poetry", "pdm", "pipenv", "pipx", "hatch", "python", "python3", "bundle", "go", "timeout", "nice",
	}
	testRunners = []string{
		"jest", "vitest", "mocha", "_mocha", "ava", "tap", "tape", "uvu", "jasmine", "karma", "playwright", "cypress", "c8", "nyc",
		"pytest", "unittest", "doctest", "coverage", "tox", "nox", "gotestsum", "nextest", "rspec", "phpunit", "ctest", "bats",
	}
	// utilities only prepare a step or look at its result.
	utilities = []string{
		":", ".", "[", "cat", "cd", "cut", "diff", "dirname", "echo", "exit", "false", "git", "grep", "head", "mkdir", "printf", "pwd",
		"return", "rm", "sed", "set", "sort", "source", "tee", "test", "tr", "true", "wc",
	}
	settingsOptions = []string{"-c", "--config", "--config-file", "--config-path", "--rcfile", "-p", "--project", "--ignore-path", "-config"}
)

// isNamedStatic recognises the name of a script or target that lints or checks types.
func isNamedStatic(name string) bool {
	return hasWord(name, "lint", "typecheck", "types", "typing", "vet", "fmt", "format", "style", "tsc", "eslint", "mypy")
}

// runsTests recognises a call that is not a tool, a script or a utility, and that may run tests.
func runsTests(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains(testRunners, programOf(arg)) || hasWord(arg, "test", "tests", "spec")
	})
}
