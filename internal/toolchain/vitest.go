package toolchain

import "github.com/zl/zl/internal/toolchain/report"

type vitest struct{}

func (vitest) Name() string { return "vitest" }

func (vitest) Conventions() Conventions {
	return Conventions{
		Harness:  Paths{NamePrefixes: []string{"vite.config.", "vitest.config.", "vitest.workspace.", "vitest.setup."}},
		Messages: report.Dialect{BuildErrors: []string{"Failed to load url", "Failed to resolve import"}},
	}
}
