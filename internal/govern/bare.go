package govern

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// bareJournal judges a change that no workflow governs. Its runs are a cache,
// kept in the temporary folder.
type bareJournal struct {
	project *Project
	home    *planning.Store // nil to remember nothing
	state   workflow.State
	waivers []workflow.Waived
	drift   []policy.Difference
	loaded  bool
}

type bareCache struct {
	Version   int               `json:"version"`
	Runs      []evidence.Run    `json:"runs"`
	Replays   []evidence.Replay `json:"replays"`
	Leftovers []git.File        `json:"leftovers"`
}

const (
	bareCacheFile = "runs.json"
	keptRuns      = 50
)

func (b *bareJournal) leftovers() []git.File { return b.state.Leftovers }

func (b *bareJournal) load(worktree git.Worktree) {
	if !b.loaded && b.home != nil {
		var cache bareCache
		if data, err := b.home.Read(bareCacheFile); err == nil && json.Unmarshal(data, &cache) == nil && cache.Version == localVersion {
			b.state.Runs, b.state.Replays = cache.Runs, cache.Replays
			b.state.Leftovers = slices.DeleteFunc(cache.Leftovers, func(f git.File) bool { return !worktree.Untracked[f.Path] })
		}
	}
	b.loaded = true
}

func (b *bareJournal) add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*Judgement, error) {
	b.load(worktree)
	for _, event := range events {
		if err := b.state.Apply(event, now()); err != nil {
			return nil, err
		}
	}
	if s := b.state; len(events) > 0 && b.home != nil {
		cache := bareCache{localVersion, s.Runs[max(len(s.Runs)-keptRuns, 0):], s.Replays[max(len(s.Replays)-keptRuns, 0):], s.Leftovers}
		if err := b.home.WriteJSON(bareCacheFile, cache); err != nil {
			return nil, err
		}
	}
	j, err := b.project.gatherChange(ctx, &b.state, worktree)
	if err == nil {
		j.Facts.Waivers, j.Facts.Drift = b.waivers, b.drift
		j.Verdict = gates.Evaluate(j.Facts)
	}
	return j, err
}

func (p *Project) checkBare(ctx context.Context, options CheckOptions) (*Checked, error) {
	base, err := p.baseAt(ctx, options.Base)
	if err != nil {
		return nil, err
	}
	settings := p.Settings.Policy
	if !p.Settings.HasManifest {
		// The base is asked too, so that removing a test script does not remove the check.
		if settings.Checks, err = p.detectAt(ctx, base.Commit); err != nil {
			return nil, err
		}
	}
	journal := &bareJournal{state: workflow.State{Started: workflow.Started{Intent: cmp.Or(options.Intent, workflow.AsKind), Base: base}}}
	if journal.state.Policy, err = p.baseline(settings); err != nil {
		return nil, err
	}
	// A change may not set the terms on which it is judged. Without --base, the settings are the user's, who may be trying them out.
	if atBase, found, _ := p.policyAt(ctx, base.Commit); found && options.Base != "" {
		journal.drift = slices.DeleteFunc(policy.Drift(atBase.Settings, journal.state.Policy.Settings), func(d policy.Difference) bool { return !d.Loosens })
		journal.state.Policy = atBase
	}
	return p.proveBare(ctx, journal, options, true)
}

func (p *Project) detectAt(ctx context.Context, commit string) (map[string]planning.Check, error) {
	tree, err := p.treeAt(ctx, commit)
	read := p.readerAt(ctx, tree)
	return survey.Checks(survey.Source{Files: tree, Read: func(name string) string {
		if data, err := read(name); err == nil {
			return text.Decode(data)
		}
		return p.ReadText(name)
	}}), err
}

// proveBare runs the checks and replays for a journal's change. Unless it may
// remember, it trusts nothing from earlier.
func (p *Project) proveBare(ctx context.Context, journal *bareJournal, options CheckOptions, remember bool) (*Checked, error) {
	dir, err := p.temp()
	if err != nil {
		return nil, err
	}
	home, err := planning.At(dir)
	if err != nil {
		return nil, err
	}
	journal.project, journal.state.Status = p, workflow.Running
	if remember {
		journal.home = home
	}
	s, unlock, err := p.newSession(ctx, home, journal, options)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s.runner.Force = options.Force || !remember
	err = s.prove(ctx)
	return &Checked{s.Judgement, s.outcomes}, err
}
