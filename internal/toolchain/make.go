package toolchain

import (
	"context"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// makefile is make.
type makefile struct{}

func (makefile) Name() string { return "make" }

func (makefile) Conventions() Conventions {
	return Conventions{
		Harness:  Paths{Names: []string{"Makefile", "makefile", "GNUmakefile"}, Extensions: []string{".mk"}},
		Messages: report.Dialect{BuildErrors: []string{"No rule to make target"}},
	}
}

// CleanEnv drops the options of a make that called zl, which could skip recipes, ignore failures or set a filter.
func (makefile) CleanEnv(_ context.Context, _ Project, env Env) Env {
	return withoutVariables(env, "MAKEFLAGS", "GNUMAKEFLAGS", "MFLAGS", "MAKEFILES")
}

// Script returns the recipe lines that a call of make would run if nothing were up to date.
func (makefile) Script(root string, step Step) string {
	recipe := recipeOf(root, step)
	if len(recipe.Lines) > 0 && recipe.Dir != "." {
		return "cd " + shell.Quote(recipe.Dir) + "\n" + strings.Join(recipe.Lines, "\n")
	}
	return strings.Join(recipe.Lines, "\n")
}

func (makefile) Detection() Detection {
	return Detection{Label: "make", Fallback: true, Command: makeTestCommand}
}

var (
	makeTestTarget  = text.Pattern(`(?m)^test\s*:([^=]|$)`)
	makeCheckTarget = text.Pattern(`(?m)^check\s*:([^=]|$)`)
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
