package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// gatherChecks finds, for each check, the runs and replays that speak of the present content.
func (g *gatherer) gatherChecks(ctx context.Context) {
	g.Subjects = map[string]evidence.Subject{}
	work := g.View.Tested()
	for _, name := range g.Facts.Policy.CheckNames() {
		if len(g.options.OnlyChecks) == 0 || slices.Contains(g.options.OnlyChecks, name) {
			g.Facts.Checks = append(g.Facts.Checks, g.gatherCheck(ctx, name, work))
		}
	}
}

func (g *gatherer) gatherCheck(ctx context.Context, name string, work []git.Change) gates.Check {
	w := g.state
	settings := g.Facts.Policy.Policy
	declared := settings.Checks[name]
	content := g.contentOf(name)
	subject := evidence.NewSubjectByUse(g.project.Store.Root(), settings, name, content, work, g.View.TestUse()).
		WithContents(ctx, g.project.Repo, settings, content, work)
	g.Subjects[name] = subject

	c := gates.Check{
		Name:         name,
		Due:          g.isDue(declared, work),
		HasTests:     declared.Tests,
		TouchesTests: subject.TouchesTests(),
		Replays:      map[evidence.ReplayKind]evidence.Replay{},
	}
	terms := evidence.Terms(settings, name)
	for _, run := range w.Runs {
		if run.Check != name {
			continue
		}
		c.RanBefore = true
		if run.Content == content && run.Terms == terms {
			c.Runs = append(c.Runs, run)
		}
	}
	// A check that was run on this content and failed counts, due or not.
	if run, ran := c.Latest(); ran && !run.OK() {
		c.Due = true
	}
	for _, replay := range w.Replays {
		if replay.Check == name && replay.Key == subject.Key() {
			c.Replays[replay.Kind] = replay
		}
	}
	// Code can keep tests from running, and a draft can be dropped, with no test file changed.
	c.TouchesTests = c.TouchesTests || len(c.Replays[evidence.OldTests].Changes) > 0
	return c
}

// contentOf is the fingerprint of what a check is judged on.
func (g *gatherer) contentOf(check string) string {
	if g.state.Completion != nil {
		return g.state.Completion.Contents[check] // Superseded says whether it is still there
	}
	return g.View.ContentOf(g.Facts.Policy.Checks[check])
}

func (g *gatherer) isDue(declared planning.Check, work []git.Change) bool {
	// With nothing changed yet, or a change that cannot be seen whole, no check can be ruled out.
	if len(work) == 0 || g.View.Uncertain {
		return true
	}
	if declared.Tests && len(g.state.Requirements) > 0 {
		return true
	}
	return slices.ContainsFunc(work, func(c git.Change) bool { return g.dependsOn(declared, c.Path) })
}

// dependsOn reports whether a change to a file makes a check due. For light work, prose does only if the check names it.
func (g *gatherer) dependsOn(declared planning.Check, name string) bool {
	if !glob.Match(declared.Paths, name) {
		return false
	}
	if g.state.Kind != workflow.LightKind || !layout.Prose(g.Facts.Policy.Policy, name) {
		return true
	}
	named := slices.DeleteFunc(slices.Clone(declared.Paths), func(pattern string) bool { return pattern == "**" || pattern[0] == '!' })
	return len(named) > 0 && glob.Match(named, name) || strings.Contains(declared.Run, name)
}

// useRerun puts fresh runs in the place of the recorded ones.
func (g *gatherer) useRerun(rerun *Rerun) {
	f := g.Facts
	f.Waivers = WaiversForRerun(f)
	for i, recorded := range f.Checks {
		at := slices.IndexFunc(rerun.Checks, func(c gates.Check) bool { return c.Name == recorded.Name })
		fresh := gates.Check{Name: recorded.Name, Due: true}
		if at >= 0 {
			fresh = rerun.Checks[at]
		}
		if !rerun.Replayed { // the replays stay as recorded, and every check has been run
			fresh.Due = true
			fresh.TouchesTests = recorded.TouchesTests && recorded.Due
			fresh.Replays = recorded.Replays
		}
		f.Checks[i] = fresh
	}
	f.Superseded = false
	f.Rerun = true
}

// WaiversForRerun returns the waivers that hold for fresh runs. Once the content has changed,
// a failure need not be the one that was waived.
func WaiversForRerun(f *gates.Facts) []workflow.Waived {
	if !f.Superseded {
		return f.Waivers
	}
	return slices.DeleteFunc(slices.Clone(f.Waivers), func(waiver workflow.Waived) bool { return waiver.Gate == "verification" })
}

// KnownChecks refuses a name that is not among the declared checks.
func KnownChecks(settings planning.Policy, names []string) error {
	for _, name := range names {
		if _, declared := settings.Checks[name]; !declared {
			return fault.Usage("there is no check %q; %s", name, text.Choices(name, settings.CheckNames()))
		}
	}
	return nil
}
