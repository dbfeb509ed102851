package toolchain

import "github.com/zl/zl/internal/toolchain/report"

// makefile is make.
type makefile struct{}

func (makefile) Name() string { return "make" }

func (makefile) Conventions() Conventions {
	return Conventions{
		Harness:  Paths{Names: []string{"Makefile", "makefile", "GNUmakefile"}, Extensions: []string{".mk"}},
		Messages: report.Dialect{BuildErrors: []string{"No rule to make target"}},
	}
}

func (makefile) Detection() Detection {
	return Detection{Label: "make", Fallback: true, Command: makeTestCommand}
}

var (
	makeTestTarget  = lazyPattern(`(?m)^test\s*:([^=]|$)`)
	makeCheckTarget = lazyPattern(`(?m)^check\s*:([^=]|$)`)
)

func makeTestCommand(folder Folder) string {
	rules := folder.read("GNUmakefile") + folder.read("Makefile") + folder.read("makefile")
	switch {
	case makeTestTarget().MatchString(rules):
		return "make test"
	case makeCheckTarget().MatchString(rules):
		return "make check"
	}
	return ""
}
