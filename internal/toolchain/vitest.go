package toolchain

import "github.com/zl/zl/internal/toolchain/report"

// vitest reports through the hooks that npm installs.
type vitest struct{}

func (vitest) Name() string { return "vitest" }

func (vitest) Conventions() Conventions {
	return Conventions{
		TestSupport: Paths{Extensions: []string{".snap"}, Folders: []string{"__snapshots__", "__screenshots__"}},
		Harness: Paths{NamePrefixes: []string{
			"vite.config.",
			"vitest.config.",
			"vitest.workspace.",
			"vitest.projects.",
			"vitest.shared.",
			"vitest.setup.",
			"vitest-setup.",
			"vitest.unit.config.",
			"vitest.integration.config.",
			"vitest.e2e.config.",
			"vitest.browser.config.",
		}},
		Messages: report.Dialect{BuildErrors: []string{"Failed to load url", "Failed to resolve import"}},
	}
}

func (vitest) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsProgram("vitest"))
}
