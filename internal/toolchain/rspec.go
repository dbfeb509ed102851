package toolchain

import "github.com/zl/zl/internal/toolchain/report"

type rspec struct{}

func (rspec) Name() string { return "rspec" }

func (rspec) Conventions() Conventions {
	return Conventions{
		TestSourceFolders: []string{"spec"},
		Harness:           Paths{Names: []string{".rspec"}},
		Interpreters:      []string{"ruby"},
		DependencyFolders: []string{".bundle"},
		Messages:          report.Dialect{BuildErrors: []string{"LoadError"}},
	}
}
