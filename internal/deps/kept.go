package deps

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

// Decides reports whether the file at name has a say in which dependencies a project gets: it is a list or a lock file.
func Decides(name string) bool { return Declares(name) || lockListerFor(name) != nil }

// FetchedByBuild reports whether the tool that reads the file gets the listed versions by itself, with no install step.
func FetchedByBuild(name string) bool {
	names := []string{"go.mod", "Cargo.toml", "Cargo.lock", "pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"}
	return slices.Contains(names, path.Base(name))
}

// installers maps the start of a file's name to the commands that install what it lists.
var installers = sync.OnceValue(func() map[string]*regexp.Regexp {
	node := regexp.MustCompile(`\b(npm (ci|install|i)|(pnpm|bun) (install|i)|yarn install)\b`)
	python := regexp.MustCompile(`\b(pip3? install|pip-sync|uv (sync|run)|(poetry|pdm|pipenv) (install|sync))\b`)
	ruby := regexp.MustCompile(`\bbundle install\b`)
	php := regexp.MustCompile(`\bcomposer install\b`)
	return map[string]*regexp.Regexp{
		"package": node, "npm-shrinkwrap": node, "pnpm-lock": node, "yarn.lock": node, "bun.lock": node,
		"requirements": python, "pyproject": python, "uv.lock": python, "poetry.lock": python, "pdm.lock": python, "Pipfile": python,
		"Gemfile": ruby, "composer": php,
	}
})

// InstalledBy reports whether a shell command installs the dependencies that the file at name lists.
func InstalledBy(name, command string) bool {
	for prefix, installer := range installers() {
		if strings.HasPrefix(path.Base(name), prefix) {
			return installer.MatchString(command)
		}
	}
	return false
}

// Keeps reports whether the new version of a list or a lock file still gives every dependency of the old one, unchanged.
// A version that cannot be read does not.
func Keeps(name string, before, after []byte) bool {
	list := listerFor(name)
	if list == nil {
		list = lockListerFor(name)
	}
	if list == nil || text.Decode(before) == text.Decode(after) {
		return true
	}
	old, err := countEntries(list, before)
	if err != nil {
		return false
	}
	current, err := countEntries(list, after)
	if err != nil {
		return false
	}
	for entry, count := range old {
		if current[entry] < count {
			return false
		}
	}
	for entry := range current {
		if old[entry] == 0 && overrides(entry) {
			return false
		}
	}
	return true
}

// overrides reports whether an entry replaces the version of a dependency that another entry brings in.
func overrides(entry string) bool {
	signs := []string{".overrides.", ".resolutions.", ".patchedDependencies.", ".patch.", " => "}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(entry, sign) })
}

func countEntries(list lister, data []byte) (map[string]int, error) {
	content := text.Decode(data)
	if strings.TrimSpace(content) == "" {
		return nil, nil
	}
	entries, err := list(content)
	counts := map[string]int{}
	for _, entry := range entries {
		counts[entry]++
	}
	return counts, err
}

func lockListerFor(name string) lister {
	switch path.Base(name) {
	case "package-lock.json", "npm-shrinkwrap.json":
		return npmLocked
	case "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "poetry.lock", "uv.lock", "pdm.lock", "Pipfile.lock",
		"Gemfile.lock", "composer.lock", "Cargo.lock", "mix.lock":
		return lockedLines
	}
	return nil
}

// lockedLines takes every line for an entry, but for a digest of the list, which changes with any addition.
func lockedLines(content string) ([]string, error) {
	lines := strings.FieldsFunc(content, func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "content-hash") }), nil
}

// npmLocked leaves out the project's own packages.
func npmLocked(content string) ([]string, error) {
	var lock struct {
		Packages map[string]struct{ Version, Integrity string }
	}
	if err := json.Unmarshal([]byte(content), &lock); err != nil {
		return nil, err
	}
	if lock.Packages == nil {
		return lockedLines(content)
	}
	var entries []string
	for folder, locked := range lock.Packages {
		if strings.Contains(folder, "node_modules/") {
			entries = append(entries, folder+"@"+locked.Version+" "+locked.Integrity)
		}
	}
	return entries, nil
}
