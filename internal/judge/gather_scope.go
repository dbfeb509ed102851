package judge

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// ruleViolations finds the changed files and the added lines that the project's rules match.
func ruleViolations(
	ctx context.Context, p *project.Project, rules map[string]policy.Rule, changed []gates.Changed,
) ([]gates.Violation, error) {
	names := slices.Sorted(maps.Keys(rules))
	patterns := map[string]*regexp.Regexp{}
	for _, name := range names {
		pattern, err := regexp.Compile(rules[name].Pattern)
		if err != nil {
			return nil, fault.Failed("invalid_record", "the pattern of the rule %s is not valid: %v", name, err).Then("zl workflow log")
		}
		patterns[name] = pattern
	}

	var violations []gates.Violation
	for _, c := range changed {
		covering := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return c.Exempt || !rules[name].Covers(c.Path) })
		byLine := slices.DeleteFunc(slices.Clone(covering), func(name string) bool { return rules[name].Pattern == "" })
		matched, err := matchAddedLines(ctx, p, c.Change, byLine, patterns)
		if err != nil {
			return nil, err
		}
		for _, name := range covering {
			lines := matched[name]
			if rules[name].Pattern == "" {
				lines = []int{0} // the rule is about the whole file
			}
			for _, line := range lines {
				violations = append(violations, gates.Violation{Rule: name, Blocks: rules[name].Blocks(), Path: c.Path, Line: line})
			}
		}
	}
	return violations, nil
}

// matchAddedLines returns, for each named pattern, the numbers of the added lines that it matches.
func matchAddedLines(
	ctx context.Context, p *project.Project, c git.Change, names []string, patterns map[string]*regexp.Regexp,
) (map[string][]int, error) {
	if len(names) == 0 {
		return nil, nil
	}
	matched := map[string][]int{}
	err := addedLines(ctx, p, c, func(number int, line string) {
		for _, name := range names {
			if patterns[name].MatchString(line) {
				matched[name] = append(matched[name], number)
			}
		}
	})
	return matched, err
}

// addedLines takes every line for new where the old version is not in this clone, so that none escapes.
func addedLines(ctx context.Context, p *project.Project, c git.Change, visit func(number int, line string)) error {
	if c.Old != "" && !p.Repo.Has(ctx, c.Old) {
		c.Old = ""
	}
	if err := p.Repo.AddedLines(ctx, c, visit); err != nil {
		return fmt.Errorf("reading the change to %s: %w", c.Path, err)
	}
	return nil
}

// newlyIgnoredSource finds source that an ignore rule of this very change keeps out of the fingerprint, and out of any commit.
func newlyIgnoredSource(ctx context.Context, p *project.Project, work []git.Change) ([]string, error) {
	var hidden []string
	for _, c := range work {
		if path.Base(c.Path) != ".gitignore" {
			continue
		}
		var newRules []int
		if err := addedLines(ctx, p, c, func(number int, _ string) { newRules = append(newRules, number) }); err != nil {
			return nil, err
		}
		ignored, err := p.Repo.Ignores().CoveredBy(ctx, c.Path, newRules)
		if err != nil {
			return nil, err
		}
		for _, name := range ignored {
			if holdsSource(p, name) {
				hidden = append(hidden, name)
			}
		}
	}
	return hidden, nil
}

func holdsSource(p *project.Project, name string) bool {
	if layout.Language(name) != "" {
		return true
	}
	if slices.Contains([]string{"dist/", "build/", "out/", "coverage/"}, name) {
		return false
	}
	entries, _ := os.ReadDir(p.Store.Path(name)) // a file has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return layout.Language(entry.Name()) != "" })
}

// markReproductions marks the files in which a diagnosis has only added tests.
func (g *gatherer) markReproductions(ctx context.Context) {
	settings := g.Facts.Policy.Policy
	for i, c := range g.Facts.Change {
		if g.state.Intent != workflow.DiagnoseOnly || c.New == "" || !layout.Test(settings, c.Path) {
			continue
		}
		if c.Old == "" {
			g.Facts.Change[i].AddsOnlyTests = !layout.Harness(settings, c.Path)
			continue
		}
		edits, isText := g.project.Repo.CompareRecorded(ctx, c.Change, !g.state.Ended())
		// An ended workflow passed this gate, and its file may be out of reach since.
		g.Facts.Change[i].AddsOnlyTests = isText && layout.AddsOnlyTests(settings, c.Path, edits) || !isText && g.state.Ended()
	}
}
