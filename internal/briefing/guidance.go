package briefing

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// ruleLines returns every blocking rule, and the others that are about these paths, this topic, or everything.
func ruleLines(p *project.Project, paths []string, topic search.Topic) (blocking, advice []string) {
	var general []string
	for _, rule := range p.Rules {
		switch {
		case rule.Blocks():
			blocking = append(blocking, ruleLine(rule))
		case glob.Shared(rule.Paths, paths) != "" || topic.Touches(rule.Name+" "+rule.Description+" "+rule.Text):
			advice = append(advice, ruleLine(rule))
		case len(rule.Paths) == 0:
			general = append(general, ruleLine(rule))
		}
	}
	return blocking, append(advice, general...)
}

func ruleLine(rule policy.RuleFile) string {
	says := text.Line(rule.Description + " " + rule.Text)
	pattern := cmp.Or(rule.Pattern, rule.Command)
	if says == "" && pattern != "" {
		says = "no text like " + text.Markdown(pattern) + "."
	}
	line := fmt.Sprintf("%s (%s): %s", text.Markdown(rule.Name), rule.Action, cmp.Or(says, "no change."))
	if len(rule.Paths) > 0 {
		line += " Paths: " + text.Markdown(strings.Join(rule.Paths, ", "))
	}
	return line
}

type skill struct {
	Name, Description string
}

// skillLines lists the skills that the project has written for its agents, those on the topic first.
func skillLines(p *project.Project, topic search.Topic) []string {
	var patterns []string
	for _, folder := range runtimes.SkillFolders() {
		patterns = append(patterns, folder+"/*/SKILL.md")
	}
	var onTopic, others []string
	listed := map[string]bool{}
	for _, file := range p.Glob(patterns) {
		s := readSkill(p, file)
		if strings.HasPrefix(s.Name, "zl-") || listed[s.Name] {
			continue
		}
		listed[s.Name] = true
		line := text.Markdown(s.Name + ": " + text.Clip(s.Description, 300))
		if topic.Touches(line) {
			onTopic = append(onTopic, line)
		} else {
			others = append(others, line)
		}
	}
	return append(onTopic, others...)
}

// readSkill names a skill by its folder if its header cannot be read, as its runtime could not read it either.
func readSkill(p *project.Project, file string) skill {
	var s skill
	data, _ := p.Read(file)
	if header, _, err := datafile.FrontMatter(file, data); err == nil {
		_ = header.Decode("skill", &s)
	}
	s.Name = cmp.Or(s.Name, path.Base(path.Dir(file)))
	return s
}

// instructions returns what the project has written for a kind of workflow.
func instructions(p *project.Project, w *workflow.State) string {
	if w == nil {
		return ""
	}
	return p.ReadText(planning.Dir + "/skills/zl-" + w.Spec().Name + ".md")
}

func stepLines(w *workflow.State) []string {
	if w == nil {
		return nil
	}
	steps := slices.Clone(w.Spec().Steps)
	if w.Spec().Decisions {
		steps = append(steps, "Record the decisions: `zl workflow decisions --confirmed TEXT`.")
	}
	return append(steps,
		"Run `zl check`. Each gate that does not pass names the next command.",
		"Ask the user to accept the result, then run `zl workflow complete`.",
	)
}

// passages quotes the documents that fit a request best. It never waits for a long indexing.
func passages(ctx context.Context, p *project.Project, request string, topic search.Topic) []string {
	if request == "" || len(docs.Roots(p)) == 0 {
		return nil
	}
	var matches []search.Match
	err := docs.WithLightIndex(ctx, p, func(index *search.Index, _ []search.Document) (err error) {
		matches, err = index.Query(ctx, request, 3)
		return err
	})
	if err != nil {
		return []string{"The documents were not searched (" + text.Markdown(err.Error()) + "). Run `zl docs sync`, then `zl docs query WORDS`."}
	}
	var quoted []string
	for i, match := range matches {
		if i == 0 || topic.Touches(match.Passage) {
			match.Text = match.Passage
			quoted = append(quoted, text.Markdown(text.Clip(docs.Cite(match), 400)))
		}
	}
	return quoted
}

func backgroundFiles(p *project.Project) []string {
	names := []string{planning.Dir + "/PROJECT.md", planning.Dir + "/STATE.md", planning.Dir + "/codebase/STRUCTURE.md"}
	return slices.DeleteFunc(names, func(name string) bool { return !p.Store.Exists(name) })
}

// BlockingRules words each of the project's rules that blocks.
func BlockingRules(p *project.Project) []string {
	var lines []string
	for _, rule := range p.Rules {
		if rule.Action == "block" {
			lines = append(lines, ruleLine(rule))
		}
	}
	return lines
}
