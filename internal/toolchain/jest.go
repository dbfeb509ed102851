package toolchain

import (
	"slices"

	"github.com/zl/zl/internal/toolchain/report"
)

// jest reports through the hooks that npm installs.
type jest struct{}

func (jest) Name() string { return "jest" }

func (jest) Conventions() Conventions {
	return Conventions{
		TestSupport: Paths{
			Extensions: []string{".snap"},
			Folders:    []string{"__tests__", "__snapshots__", "__mocks__", "__fixtures__", "__image_snapshots__", "__file_snapshots__"},
		},
		Harness: Paths{
			NamePrefixes: []string{"jest.config.", "jest.setup.", "jest-setup.", "jest.preset.", "jest-preset.", "setupTests."},
			Endings:      []string{".jestrc", ".jestrc.json", "jest.json", "jest-e2e.json"},
		},
		Messages: report.Dialect{BuildErrors: []string{"Test suite failed to run"}},
	}
}

func (jest) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsJest)
}

func runsJest(step Step) bool {
	return runsProgram("jest")(step) || runsProgram("react-scripts", "craco")(step) && slices.Contains(step.Args, "test")
}
