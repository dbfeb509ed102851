package shortcuts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/git"
)

func weakenedCIRule() rule {
	return rule{name: "weakened-ci", remedy: "restore the step, so that CI fails when it does", inChange: weakenedCI}
}

var (
	ciFile = text.Pattern(`^((\.github/workflows|\.circleci|\.buildkite|\.woodpecker|\.gitlab)/.+\.ya?ml|` +
		`(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines)\.ya?ml|Jenkinsfile)$`)
	runsZl = text.Pattern(zlCommand)
	// Another workflow or a script may run anything.
	runsTests = text.Pattern(zlCommand + `|\b(go|cargo|dotnet|bun|deno|npm|pnpm|yarn|make|just|rake|` +
		`mvnw?|gradlew?|turbo|hatch|composer)\b.*` +
		`\b(test|nextest|verify|check|run ci)\b|\b(pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|ctest|gotestsum)\b|` +
		`\bnode .*--test\b|\.github/workflows/.+\.ya?ml|[\w-]*(test|ci)[\w/-]*\.sh\b`)
	installs       = text.Pattern(`^\s*(echo\b|[\w ./-]*\b(pip3?|apt-get|npm|go) (install|i)\b[^&;]*$)`)
	ignoresFailure = text.Pattern(`\|\|\s*(true|:|exit 0|echo\b.*)\s*$`)
)

const zlCommand = `\bzl (completion-check|check)\b|/zl@`

func isCIFile(name string) bool { return ciFile().MatchString(name) }

func weakenedCI(s *search) []hit {
	var hits []hit
	for _, c := range s.Changed {
		if c.Old == "" || !isCIFile(c.Path) {
			continue
		}
		before, _, ok := s.sides(c)
		if !ok {
			continue
		}
		switch {
		case s.stopsRunning(before, runsZl()):
			hits = append(hits, hit{path: c.Path, code: "zl", why: "CI no longer fails when zl does"})
		case s.stopsRunning(before, runsTests()):
			hits = append(hits, hit{path: c.Path, code: "tests", why: "CI no longer fails when the tests do"})
		}
	}
	return hits
}

// stopsRunning reports whether an old CI file ran a command that none runs now.
func (s *search) stopsRunning(before string, command *regexp.Regexp) bool {
	runsIt := func(content string) bool { return slices.ContainsFunc(commandsThatCount(content), command.MatchString) }
	return runsIt(before) && !slices.ContainsFunc(s.Files, func(file git.File) bool {
		return isCIFile(file.Path) && runsIt(s.present(file.Path))
	})
}

// commandsThatCount lists the lines of a CI file that run for a change, and whose failure fails it.
func commandsThatCount(content string) []string {
	scripts := []string{content}
	var root yaml.Node
	if yaml.Unmarshal([]byte(content), &root) == nil && len(root.Content) > 0 && root.Content[0].Kind == yaml.MappingNode {
		scripts = scriptsIn(root.Content[0])
	}
	var commands []string
	for line := range strings.Lines(strings.Join(scripts, "\n")) {
		line = strings.TrimSpace(withoutComment(line))
		if !installs().MatchString(line) && !ignoresFailure().MatchString(line) {
			commands = append(commands, line)
		}
	}
	return commands
}

func scriptsIn(node *yaml.Node) []string {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}
	}
	children := node.Content
	if node.Kind == yaml.MappingNode {
		children = nil
		for pair := range slices.Chunk(node.Content, 2) {
			if disables(pair[0].Value, pair[1]) {
				return nil
			}
			if !oneOf(pair[0].Value, "name", "on", "if", "key", "path", "needs", "stage", "stages", "id", "image") {
				children = append(children, pair[1])
			}
		}
	}
	var scripts []string
	for _, child := range children {
		scripts = append(scripts, scriptsIn(child)...)
	}
	return scripts
}

// disables recognises a key by which a step, a job or a workflow stops counting.
func disables(key string, value *yaml.Node) bool {
	plain := strings.Trim(value.Value, "${} ")
	switch key {
	case "continue-on-error", "allow_failure":
		return plain == "true"
	case "if":
		return plain == "false"
	case "when":
		return plain == "manual" || plain == "never"
	case "on":
		isForChanges := func(event *yaml.Node) bool {
			return oneOf(event.Value, "push", "pull_request", "pull_request_target", "merge_group", "workflow_call")
		}
		return !isForChanges(value) && !slices.ContainsFunc(value.Content, isForChanges)
	}
	return false
}
