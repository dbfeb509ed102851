package policy

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// permissions lists what the call needs to be allowed.
func (c call) permissions() []string {
	switch {
	case c.has("--dry-run", "--help", "--abort", "--quit"):
		return nil
	case c.managesGlobalTools():
		return nil // a tool for the machine is no dependency of the project
	case c.is("git push") && c.has("--tags", "--follow-tags"):
		return []string{"push", "release"}
	case c.is("git push", "git send-pack", "git subtree push"):
		return []string{"push"}
	case c.is("git commit", "git cherry-pick", "git revert", "git am"):
		return []string{"commit"}
	case c.is("git merge", "git pull", "git rebase", "gh pr merge", "glab mr merge"):
		return []string{"merge"}
	case c.makesTag() || c.publishes():
		return []string{"release"}
	case c.installsNamedPackage() || c.editsDependencies():
		return []string{"dependencies"}
	}
	return nil
}

// operands returns the subcommand, and the arguments that are neither options nor their values.
func (c call) operands() []string {
	return shell.Operands(c.args,
		"-r", "-e", "-c", "-m", "--requirement", "--prefix", "--filter", "-w", "--workspace", "--omit",
		"--contains", "--points-at",
	)
}

// updatesBranch recognises a pull, and a merge or a rebase of the upstream or the default branch.
func (c call) updatesBranch() bool {
	if !c.is("git pull", "git merge", "git rebase") || c.has("-i", "--interactive", "--onto", "--exec", "-x") {
		return false
	}
	sources := c.operands()[1:]
	isUpstream := func(name string) bool {
		isRemote := strings.HasPrefix(name, "origin/") || strings.HasPrefix(name, "upstream/")
		return isRemote || slices.Contains([]string{"main", "master", "trunk", "develop", "@{u}", "@{upstream}", "FETCH_HEAD"}, name)
	}
	return c.is("git pull") || len(sources) == 0 || len(sources) == 1 && isUpstream(sources[0])
}

func (c call) managesGlobalTools() bool {
	return c.is("npm", "pnpm", "bun") && c.has("-g", "--global", "--location=global") && !c.has("publish", "version")
}

func (c call) makesTag() bool {
	if !c.is("git tag", "npm version", "pnpm version") {
		return false
	}
	return len(c.operands()) > 1 && !c.has("-l", "--list", "-v", "--no-git-tag-version")
}

func (c call) publishes() bool {
	if c.is("mvn", "mvnw", "gradle", "gradlew") {
		return c.has("deploy", "release:perform", "publish")
	}
	return c.is(
		"gh release create", "gh release upload", "glab release create", "goreleaser release",
		"npm publish", "pnpm publish", "yarn publish", "yarn npm publish",
		"twine upload", "poetry publish", "uv publish",
		"cargo publish", "gem push", "docker push",
	)
}

// installsNamedPackage is false of an install that only fetches what the project already declares.
func (c call) installsNamedPackage() bool {
	if !c.is("npm install", "npm i", "pnpm install", "pnpm i", "bun install", "pip install", "pip3 install") {
		return false
	}
	operands := c.operands()
	return len(operands) > 1 && operands[1] != "."
}

func (c call) editsDependencies() bool {
	return c.is(
		"npm add", "npm uninstall", "npm remove", "npm rm", "npm update",
		"pnpm add", "pnpm remove", "pnpm update", "pnpm up",
		"yarn add", "yarn remove", "yarn upgrade", "yarn up",
		"bun add", "bun remove",
		"poetry add", "poetry remove", "uv add", "uv remove",
		"go get", "cargo add", "cargo remove", "bundle add", "composer require",
	)
}

func (c call) callsHook() bool {
	return c.is("zl hook", "zl-hook", "zhulong hook") && !c.has("--help")
}

func (c call) removesHooks() bool {
	uninstalls := c.is("zl runtime uninstall", "zl runtime-uninstall", "zl-runtime-uninstall", "zl git-hooks uninstall")
	return uninstalls && !c.has("--help", "--dry-run")
}
