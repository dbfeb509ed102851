package toolchain

import "github.com/zl/zl/internal/toolchain/report"

type jest struct{}

func (jest) Name() string { return "jest" }

func (jest) Conventions() Conventions {
	return Conventions{
		TestSupport: Paths{
			Extensions: []string{".snap"},
			Folders:    []string{"__tests__", "__snapshots__", "__mocks__", "__fixtures__"},
		},
		Harness:  Paths{NamePrefixes: []string{"jest.config.", "jest.setup."}},
		Messages: report.Dialect{BuildErrors: []string{"Test suite failed to run"}},
	}
}
