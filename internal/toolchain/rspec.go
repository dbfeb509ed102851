package toolchain

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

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

func (rspec) Detection() Detection {
	return Detection{
		Label:   "rspec",
		Markers: []string{".rspec"},
		Command: func(folder Folder) string {
			hasSpecs := slices.ContainsFunc(folder.testFiles(), func(name string) bool {
				return strings.HasPrefix(name, "spec/") && strings.HasSuffix(name, "_spec.rb")
			})
			gems := folder.read("Gemfile") + folder.read("Gemfile.lock")
			switch {
			case !hasSpecs || !folder.has(".rspec") && !strings.Contains(gems, "rspec"):
				return ""
			case folder.has("Gemfile"):
				return "bundle exec rspec"
			}
			return "rspec"
		},
	}
}

var rspecFilter = text.Pattern(`(^|\s)(--dry-run|--only-failures|--next-failure|-n|--fail-fast(=\d+)?|` +
	`(-[eEtP]|--example|--example-matches|--tag|--pattern|--exclude-pattern|--default-path)[ =]*("[^"]*"|'[^']*'|\S+))(\s|$)`)

// CleanEnv drops the filters of SPEC_OPTS, and SPEC, from which rake takes the files to run.
func (rspec) CleanEnv(_ context.Context, project Project, env Env) Env {
	if !project.hasFile(rspecFiles()) {
		return env
	}
	return withoutMatches(withoutVariables(env, "SPEC"), rspecFilter, "SPEC_OPTS")
}

func rspecFiles() Paths { return Paths{Names: []string{".rspec"}, Endings: []string{"_spec.rb"}} }

// rspecFilesVariable tells the listener which files to run.
const rspecFilesVariable = "ZL_RSPEC_FILES"

// Prepare has RSpec require a listener, wherever it is called from.
func (r rspec) Prepare(plan *Plan) error {
	if !plan.mayReach(rspecFiles(), "rspec") {
		return nil
	}
	scratch, err := plan.Scratch(r)
	if err != nil {
		return err
	}
	listener, err := copyListener(scratch, "listener.rb")
	if err != nil {
		return err
	}
	options := plan.Env.Get("SPEC_OPTS") + " " + shell.Join([]string{"--require", listener})
	plan.Env = withoutVariables(plan.Env, rspecFilesVariable).With("SPEC_OPTS", strings.TrimSpace(options))
	// The command may set the variable anew. A run that it names must report, though a helper exits before the listener loads.
	named := false
	for _, call := range slices.Backward(plan.Calls()) {
		at := rspecWord(call.Args())
		if at >= 0 && !containsAnyWord(call.Args(), "-v", "--version", "-h", "--help", "--init") {
			named = true
			plan.Insert(call[at], "--require", listener)
		}
	}
	format := report.Format{Name: r.Name(), Parse: func(into *report.Report, source io.Reader) error {
		_, err := readListenerEvents(into, source, func(test *report.Test) {
			test.File = plan.Project.nameOf(test.File)
			test.ID = test.File + "::" + test.Name
		})
		return err
	}}
	plan.Sources = append(plan.Sources, Source{Format: format, Dir: scratch, Glob: "*.events", Optional: !named})
	return nil
}

// rspecWord returns the place of the word that names RSpec, alone or after bundle exec, or -1.
func rspecWord(args []string) int {
	at := 0
	if isProgram(args, "bundle") && len(args) > 2 && args[1] == "exec" {
		at = 2
	}
	if !isProgram(args[at:], "rspec") {
		return -1
	}
	return at
}

func (rspec) Select(project Project, command string) (Selection, bool) {
	members := testMembers(project.Dir, command, 0)
	if slices.ContainsFunc(members, member.changesDir) {
		return Selection{}, false
	}
	template, ok := selectionFrom(project.Dir, members, func(m member) (string, bool) {
		args := m.call.Args()
		isOwn := rspecWord(args) >= 0 || slices.Contains(args, "rake") && args[len(args)-1] == "spec"
		return rspecFilesVariable + `=$(printf '%s\n' ` + filesPlaceholder + ") " + m.text, isOwn
	})
	return Selection{Template: template}, ok
}
