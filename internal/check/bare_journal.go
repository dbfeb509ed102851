package check

import (
	"context"
	"encoding/json"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const (
	runCacheFile = "runs.json"
	keptRuns     = 50
)

// bareJournal keeps the runs of a change that no workflow governs. They are only a cache.
type bareJournal struct {
	project *project.Project
	bare    *judge.Bare
	options judge.Options
	// cache is nil to remember nothing.
	cache  *planning.Store
	loaded bool
}

type runCache struct {
	Version   int               `json:"version"`
	Runs      []evidence.Run    `json:"runs"`
	Replays   []evidence.Replay `json:"replays"`
	Leftovers []git.File        `json:"leftovers"`
}

func (b *bareJournal) state() *workflow.State { return &b.bare.State }

func (b *bareJournal) add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*judge.Judgement, error) {
	if b.cache != nil && !b.loaded {
		loadRunCache(b.cache, b.state(), worktree)
		b.loaded = true
	}
	for _, event := range events {
		if err := b.state().Apply(event, b.project.Now()); err != nil {
			return nil, err
		}
	}
	if b.cache != nil && len(events) > 0 {
		if err := saveRunCache(b.cache, b.state()); err != nil {
			return nil, err
		}
	}
	gathered, err := judge.GatherBare(ctx, b.project, b.bare, worktree, b.options)
	if err != nil {
		return nil, err
	}
	return gathered.Evaluate(), nil
}

// loadRunCache takes a cache that it cannot read for an empty one, which only makes the checks run again.
func loadRunCache(home *planning.Store, into *workflow.State, worktree git.Worktree) {
	data, err := home.Read(runCacheFile)
	if err != nil {
		return
	}
	var cache runCache
	if json.Unmarshal(data, &cache) != nil || cache.Version != project.LocalVersion {
		return
	}
	into.Runs = cache.Runs
	into.Replays = cache.Replays
	into.Leftovers = change.StillUntracked(cache.Leftovers, worktree)
}

func saveRunCache(home *planning.Store, state *workflow.State) error {
	return home.WriteJSON(runCacheFile, runCache{
		Version:   project.LocalVersion,
		Runs:      state.Runs[max(len(state.Runs)-keptRuns, 0):],
		Replays:   state.Replays[max(len(state.Replays)-keptRuns, 0):],
		Leftovers: state.Leftovers,
	})
}
