package memory

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
)

// Promotion says what the rule is to be, where the memory's words do not.
type Promotion struct {
	policy.Rule
	// Breaks and Keeps are lines or commands that the rule must catch, and must let through.
	Breaks, Keeps []string
}

// draftedRule is a rule's front matter.
type draftedRule struct {
	Version     int              `yaml:"version"`
	Description string           `yaml:"description"`
	Action      string           `yaml:"action"`
	Paths       []string         `yaml:"paths,omitempty"`
	Command     string           `yaml:"command,omitempty"`
	Pattern     string           `yaml:"pattern,omitempty"`
	Examples    []draftedExample `yaml:"examples,omitempty"`
}

type draftedExample struct {
	Command string `yaml:"command,omitempty"`
	Path    string `yaml:"path,omitempty"`
	Content string `yaml:"content,omitempty"`
	Expect  string `yaml:"expect"`
}

func ruleFile(m *Memory) string { return policy.RulesDir + "/" + m.ID + ".md" }

func isPromoted(p *project.Project, m *Memory) bool { return p.Store.Exists(ruleFile(m)) }

// Promote writes a project rule from a memory. It writes nothing unless the rule's examples hold.
func Promote(ctx context.Context, p *project.Project, id string, asked Promotion) (policy.RuleFile, error) {
	m, _, err := Show(ctx, p, id)
	if err != nil {
		return policy.RuleFile{}, err
	}
	if err := mayPromote(p, m); err != nil {
		return policy.RuleFile{}, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return policy.RuleFile{}, err
	}
	promotion := asked.completedFrom(m)
	covered := exampleOfGlob(promotion.Paths)
	for _, file := range worktree.Files {
		if len(promotion.Paths) > 0 && glob.Match(promotion.Paths, file.Path) {
			covered = file.Path
			break
		}
	}
	data, err := promotion.write(m, covered)
	if err != nil {
		return policy.RuleFile{}, err
	}
	rules, err := policy.ReadRules([]string{ruleFile(m)}, func(string) ([]byte, error) { return data, nil })
	if err != nil {
		return policy.RuleFile{}, fault.Usage("the rule would not be valid: %v", err)
	}
	rule := rules[0]
	for _, example := range rule.Examples {
		if got := rule.Try(example); got != example.Expect {
			subject := cmp.Or(example.Command, example.Content, example.Path)
			return policy.RuleFile{}, fault.Failed("example_failed", "the rule would %s %q, and should %s it", got, subject, example.Expect).
				Then("give another --pattern or --command, or examples with --breaks and --keeps")
		}
	}
	return rule, p.Store.Write(rule.File, data)
}

func mayPromote(p *project.Project, m *Memory) error {
	switch {
	case m.User:
		return fault.Failed("user_memory", "%s is your own, and a rule is committed", m.ID).Then("add it to the project first: zl memory add")
	case m.Status != Active:
		return fault.Failed("memory_inactive", "%s is %s", m.ID, m.Status).Then("zl memory list")
	case isPromoted(p, m):
		return fault.Failed("rule_exists", "%s is already a rule", m.ID).Then("edit %s, then: zl policy test", ruleFile(m))
	}
	return nil
}

// completedFrom fills in what the user left open. A rule blocks by default only if the user said what it matches.
func (r Promotion) completedFrom(m *Memory) Promotion {
	isSpelledOut := r.Pattern != "" || r.Command != "" || len(r.Paths) > 0
	shunned, favoured := quotedCode(m.Text)
	if r.Pattern == "" && r.Command == "" && len(shunned) > 0 {
		isSpelledOut = false
		if len(r.Paths) == 0 && !slices.ContainsFunc(shunned, func(code string) bool { return !looksLikeCommand(code) }) {
			r.Command = anyOf(shunned)
		} else {
			r.Pattern = anyOf(shunned)
		}
		r.Breaks = append(r.Breaks, shunned...)
	}
	if r.Pattern != "" && len(r.Paths) == 0 {
		r.Paths = m.Paths
	}
	if matcher, err := regexp.Compile(r.Pattern + r.Command); err == nil && matcher.String() != "" {
		if len(r.Breaks) == 0 {
			r.Breaks = []string{exampleOfPattern(matcher.String())}
		}
		if len(r.Keeps) == 0 {
			r.Keeps = slices.DeleteFunc(append(favoured, "true"), matcher.MatchString)
		}
	}
	switch {
	case r.Action != "":
	case isSpelledOut:
		r.Action = "block"
	case len(shunned) > 0:
		r.Action = "warn"
	default:
		r.Action = "advise"
		r.Paths = m.Paths
	}
	return r
}

// write makes the rule's file. covered is a file that the rule is about.
func (r Promotion) write(m *Memory, covered string) ([]byte, error) {
	rule := draftedRule{
		Version: 1, Description: text.Clip(text.Line(m.Text), 300),
		Action: r.Action, Paths: r.Paths, Command: r.Command, Pattern: r.Pattern,
	}
	addExamples := func(samples []string, expect string) {
		for _, sample := range samples {
			example := draftedExample{Path: covered, Content: sample, Expect: expect}
			if r.Command != "" {
				example = draftedExample{Command: sample, Expect: expect}
			}
			rule.Examples = append(rule.Examples, example)
		}
	}
	addExamples(r.Breaks, r.Action)
	addExamples(r.Keeps, "allow")
	if len(rule.Examples) == 0 && len(r.Paths) > 0 && r.Action != "advise" {
		addExamples([]string{""}, r.Action)
	}
	file := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(file)
	encoder.SetIndent(2)
	if err := encoder.Encode(rule); err != nil {
		return nil, err
	}
	file.WriteString("---\n\nIt comes from the " + m.Kind + " in " + m.File + ".\n")
	return file.Bytes(), nil
}
