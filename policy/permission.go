package policy

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// call is a program with its options before the subcommand taken out, so that
// git -C . push reads as git push.
type call struct {
	program string
	args    []string
}

func newCall(words []string) call {
	program, args := shell.Program(words[0]), words[1:]
	if strings.HasPrefix(program, "python") && len(args) > 1 && args[0] == "-m" {
		program, args = args[1], args[2:]
	}
	valued, hasSubcommands := map[string][]string{
		"git": {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}, "gh": {"-R", "--repo"}, "go": {"-C"}, "cargo": {"-C"},
		"npm": {"--prefix", "-w", "--workspace"}, "pnpm": {"-C", "--dir", "-F", "--filter"}, "yarn": {"--cwd"}, "zl": {"--target"},
	}[program]
	if !hasSubcommands {
		return call{program, args}
	}
	rest := shell.AfterOptions(args, valued...)
	for _, option := range args[:len(args)-len(rest)] {
		if len(rest) > 0 && strings.HasPrefix(option, "alias."+rest[0]+"=") {
			_, alias, _ := strings.Cut(option, "=")
			rest = append(strings.Fields(strings.TrimPrefix(alias, "!git ")), rest[1:]...)
		}
	}
	return call{program, rest}
}

func (c call) String() string { return strings.Join(append([]string{c.program}, c.args...), " ") }

// is reports whether the call starts with one of the phrases.
func (c call) is(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(c.String()+" ", phrase+" ") })
}

func (c call) has(options ...string) bool {
	// A message is skipped, so that it cannot pose as an option.
	for i := 0; i < len(c.args); i++ {
		if slices.Contains(options, c.args[i]) {
			return true
		}
		if slices.Contains([]string{"-m", "-am", "--message", "-o"}, c.args[i]) {
			i++
		}
	}
	return false
}

// permissions lists what the call needs to be allowed.
func (c call) permissions() []string {
	operands := shell.Operands(c.args, "-r", "-e", "-c", "-m", "--requirement", "--prefix", "--filter", "-w", "--workspace", "--omit", "--contains", "--points-at")
	switch {
	case c.has("--dry-run", "--help", "--abort", "--quit"):
		return nil
	case c.is("npm", "pnpm", "bun") && c.has("-g", "--global", "--location=global") && !c.has("publish", "version"):
		return nil // a tool for the machine is no dependency of the project
	case c.is("git push") && c.has("--tags", "--follow-tags"):
		return []string{"push", "release"}
	case c.is("git push", "git send-pack", "git subtree push"):
		return []string{"push"}
	case c.is("git commit", "git cherry-pick", "git revert", "git am"):
		return []string{"commit"}
	case c.is("git merge", "git pull", "git rebase", "gh pr merge", "glab mr merge"):
		return []string{"merge"}
	case c.is("git tag", "npm version", "pnpm version") && len(operands) > 1 && !c.has("-l", "--list", "-v", "--no-git-tag-version"),
		c.is("gh release create", "gh release upload", "glab release create", "npm publish", "pnpm publish", "yarn publish", "yarn npm publish",
			"cargo publish", "twine upload", "poetry publish", "uv publish", "gem push", "docker push", "goreleaser release"),
		c.is("mvn", "mvnw", "gradle", "gradlew") && c.has("deploy", "release:perform", "publish"):
		return []string{"release"}
	case c.is("npm install", "npm i", "pnpm install", "pnpm i", "bun install", "pip install", "pip3 install") && len(operands) > 1 && operands[1] != ".",
		c.is("npm add", "npm uninstall", "npm remove", "npm rm", "npm update", "pnpm add", "pnpm remove", "pnpm update", "pnpm up",
			"yarn add", "yarn remove", "yarn upgrade", "yarn up", "bun add", "bun remove", "go get", "cargo add", "cargo remove",
			"poetry add", "poetry remove", "uv add", "uv remove", "bundle add", "composer require"):
		return []string{"dependencies"}
	}
	return nil
}
