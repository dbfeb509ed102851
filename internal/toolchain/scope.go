package toolchain

import (
	"path"
	"slices"
	"strings"
)

// ecosystems lists the languages whose tests each group of programs runs.
var ecosystems = []struct{ programs, languages string }{
	{"go gotestsum", "Go"},
	{"python python3 pytest py.test uv poetry tox nox", "Python"},
	{"node npm npx pnpm yarn bun turbo jest vitest mocha ava", "JavaScript TypeScript Vue Svelte"},
	{"cargo", "Rust"},
	{"mvn mvnw gradle gradlew", "Java Kotlin Scala"},
	{"rspec bundle rake", "Ruby"},
	{"phpunit composer", "PHP"},
	{"dotnet", "C#"},
}

// Scope is where a command's tests can be, as far as its programs and their folders tell.
type Scope struct {
	project Project
	steps   []Step
	// open says that the command may run anything.
	open bool
}

// ScopeOf reads a command, and the scripts that it calls.
func ScopeOf(project Project, command string) Scope {
	scope := Scope{project: project}
	for _, step := range stepsOf(project.Dir, command) {
		if len(languagesOf(step)) > 0 {
			scope.steps = append(scope.steps, step)
		} else if step.script() != "" {
			scope.open = true
		}
	}
	scope.open = scope.open || len(scope.steps) == 0
	return scope
}

func languagesOf(step Step) []string {
	for _, ecosystem := range ecosystems {
		if slices.Contains(strings.Fields(ecosystem.programs), step.program()) {
			return strings.Fields(ecosystem.languages)
		}
	}
	return nil
}

// Speaks reports whether the command may run code in the language of a source file.
func (s Scope) Speaks(name string) bool {
	return s.open || slices.ContainsFunc(s.steps, func(step Step) bool { return slices.Contains(languagesOf(step), Language(name)) })
}

// Holds reports whether the command may run a test file.
func (s Scope) Holds(name string) bool {
	return s.open || slices.ContainsFunc(s.steps, func(step Step) bool { return s.stepHolds(step, name) })
}

func (s Scope) stepHolds(step Step, name string) bool {
	if !slices.Contains(languagesOf(step), Language(name)) {
		return false
	}
	// ./... stops at a nested module.
	stopsAtModules := step.program() == "go" && slices.Contains(step.Args, "./...") && !slices.Contains(step.Args, "-C")
	for dir := path.Dir(name); dir != step.Dir; dir = path.Dir(dir) {
		if dir == "." || stopsAtModules && s.project.Files.Get(dir+"/go.mod") != "" {
			return false
		}
	}
	return true
}

// Heeds reports whether the command may notice an edit to a harness file. Those of tox and nox mean nothing to a
// command that calls its runner by itself.
func (s Scope) Heeds(file SettingsFile) bool {
	callsEnvironments := func(step Step) bool {
		return slices.ContainsFunc(step.Args, func(arg string) bool { return path.Base(arg) == "tox" || path.Base(arg) == "nox" })
	}
	if s.open || slices.ContainsFunc(s.steps, callsEnvironments) {
		return true
	}
	switch file.Name {
	case "tox.toml", "noxfile.py":
		return false
	case "tox.ini", "setup.cfg", "pyproject.toml":
		runners := sectionsNamed("pytest", "tool:pytest", "tool.pytest", "coverage:", "tool.coverage", "tool.hatch.envs.hatch-test")
		isAddedOrDeleted := file.Name == "pyproject.toml" && (file.Old == "" || file.New == "")
		return isAddedOrDeleted || !sameButForSpace(joinParts(file.Old, runners), joinParts(file.New, runners))
	}
	return true
}
