package toolchain

import "github.com/zl/zl/internal/toolchain/report"

type ctest struct{}

func (ctest) Name() string { return "ctest" }

func (ctest) Conventions() Conventions {
	return Conventions{
		Harness: Paths{Names: []string{"CMakeLists.txt"}},
		Output:  Paths{Extensions: []string{".o"}},
		Messages: report.Dialect{
			BuildErrors: []string{"undefined reference to", "cc1: fatal error", "cc: error", "clang: error", "compilation terminated"},
		},
	}
}
