package toolchain

import (
	"path"
	"slices"

	"github.com/zl/zl/internal/text"
)

var (
	nodeLinters = []string{
		"eslint", "oxlint", "tslint", "jshint", "stylelint", "standard", "xo", "biome",
		"prettier", "oxfmt", "dprint", "tsd", "attw", "publint", "knip", "markdownlint",
	}

	linterName = text.Pattern(`(?i)(?:^|[^a-z])(?:(?:es)?lint|prettier|format|fmt|type-?check|(?:test|check)[:_-]typ(?:es?|ings))(?:$|[^a-z])`)
)

// isNodeLinter recognises the linters and type checks that leave nothing which a test needs.
func isNodeLinter(step Step) bool {
	args := withoutLaunchers(step.Args)
	program := nodeProgram(args[0])
	checksTypes := slices.Contains([]string{"tsc", "tsgo", "vue-tsc"}, program) && slices.Contains(args, "--noEmit")
	isLintScript := !runsNodeRunner(step) && namedLikeLinter(path.Base(step.script()))
	return checksTypes || isLintScript || slices.Contains(nodeLinters, program)
}

// namedLikeLinter is false for a name such as test:format or format.test.js, which may test code that formats.
func namedLikeLinter(name string) bool {
	mayTest := containsAny(name, []string{"test", "spec"}) && !containsAny(name, []string{"lint", "typ", "prettier"})
	return linterName().MatchString(name) && !mayTest && !containsAny(name, []string{"build", "gen", ".test.", ".spec."})
}
