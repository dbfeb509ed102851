package toolchain

import (
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// nodeTest is node --test. It reports through the hooks that npm installs.
type nodeTest struct{}

func (nodeTest) Name() string { return "nodetest" }

func (nodeTest) Conventions() Conventions {
	return Conventions{
		TestSupport: Paths{Extensions: []string{".snapshot"}},
		Harness:     Paths{Names: []string{"node.config.json"}},
		Messages:    report.Dialect{BuildErrors: []string{"Test suite failed to run"}},
	}
}

func (nodeTest) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsNodeTest)
}

func runsNodeTest(step Step) bool {
	args := withoutLaunchers(step.Args)
	return slices.Contains([]string{"node", "tsx"}, shell.Program(args[0])) && slices.Contains(args, "--test")
}

// startsNodeTest is runsNodeTest for a call that is sure to load the hooks.
func startsNodeTest(step Step) bool { return step.program() == "node" && runsNodeTest(step) }
