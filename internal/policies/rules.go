package policies

import (
	"context"
	"path/filepath"

	"github.com/zl/zl/internal/agent/guard"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
)

// Trial is one of a rule's examples, with the answer that the rule gave.
type Trial struct {
	Rule string
	File string
	// Subject is the example's command or path.
	Subject  string
	Got      string
	Expected string
}

// Passed reports whether the rule answered as the example expects.
func (t Trial) Passed() bool { return t.Got == t.Expected }

// Tested is the outcome of the examples that the project's rules list.
type Tested struct {
	Passed int     `json:"passed"`
	Failed int     `json:"failed"`
	Rules  int     `json:"-"`
	Trials []Trial `json:"-"`
}

// TestRules tries each rule on its examples.
func TestRules(p *project.Project) Tested {
	tested := Tested{Rules: len(p.Rules)}
	for _, rule := range p.Rules {
		for _, example := range rule.Examples {
			trial := Trial{
				Rule:     rule.Name,
				File:     rule.File,
				Subject:  example.Command + example.Path,
				Got:      rule.Try(example),
				Expected: example.Expect,
			}
			tested.Trials = append(tested.Trials, trial)
			if trial.Passed() {
				tested.Passed++
			} else {
				tested.Failed++
			}
		}
	}
	return tested
}

// EvalOptions is an act as a person typed it: a shell command, or a file to be written.
type EvalOptions struct {
	Command string
	Path    string
	Content string
	// HasContent says that Content is the whole of the new file, even if it is empty.
	HasContent bool
}

// Eval asks the guard about an act, as if that were done from the current folder.
func Eval(ctx context.Context, p *project.Project, opts EvalOptions) (policy.Decision, error) {
	act := policy.Act{Command: opts.Command, Path: opts.Path, After: opts.Content}
	// A path outside the project goes to the guard as it was typed.
	if name, err := p.Resolve(opts.Path); err == nil && name != "" {
		act.Path = p.Path(name)
		act.Whole = opts.HasContent
		act.Before = p.ReadText(name)
	}
	return guard.Decide(ctx, p, guard.Caller{Dir: workingDir(p)}, act)
}

// workingDir is the current folder if that is in the project, and otherwise the project's root.
func workingDir(p *project.Project) string {
	dir, err := filepath.Abs(".")
	if err != nil {
		return p.Root()
	}
	if _, err := p.Store.Inside(dir); err != nil {
		return p.Root()
	}
	return dir
}
