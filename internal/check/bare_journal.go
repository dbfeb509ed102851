package check

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/proof"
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
	// places says where each cached run was made, by its id.
	places map[string]runPlace
}

// runPlace tells the runs of one piece of work from those of another in the same checkout.
type runPlace struct {
	Branch string `json:"branch"`
	Head   string `json:"head"`
	Base   string `json:"base"`
}

type runCache struct {
	Version   int                 `json:"version"`
	Runs      []evidence.Run      `json:"runs"`
	Replays   []evidence.Replay   `json:"replays"`
	Measures  []proof.Measure     `json:"measures,omitempty"`
	Mutations []proof.Mutation    `json:"mutations,omitempty"`
	Leftovers []git.File          `json:"leftovers"`
	Places    map[string]runPlace `json:"places,omitempty"`
}

func (b *bareJournal) state() *workflow.State { return &b.bare.State }

func (b *bareJournal) add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*judge.Judgement, error) {
	if b.cache != nil && !b.loaded {
		b.places = loadRunCache(b.cache, b.state(), worktree)
		b.loaded = true
	}
	for _, event := range events {
		b.notePlace(event)
		if err := b.state().Apply(event, b.project.Now()); err != nil {
			return nil, err
		}
	}
	if b.cache != nil && len(events) > 0 {
		if err := b.save(); err != nil {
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
func loadRunCache(home *planning.Store, into *workflow.State, worktree git.Worktree) map[string]runPlace {
	data, err := home.Read(runCacheFile)
	if err != nil {
		return nil
	}
	var cache runCache
	if json.Unmarshal(data, &cache) != nil || cache.Version != project.LocalVersion {
		return nil
	}
	into.Runs = cache.Runs
	into.Replays = cache.Replays
	into.Measures = cache.Measures
	into.Mutations = cache.Mutations
	into.Leftovers = change.StillUntracked(cache.Leftovers, worktree)
	return cache.Places
}

func (b *bareJournal) save() error {
	state := b.state()
	cache := runCache{
		Version:   project.LocalVersion,
		Runs:      latest(state.Runs),
		Replays:   latest(state.Replays),
		Measures:  latest(state.Measures),
		Mutations: latest(state.Mutations),
		Leftovers: state.Leftovers,
		Places:    map[string]runPlace{},
	}
	for _, run := range cache.Runs {
		cache.Places[run.ID] = b.places[run.ID]
	}
	return b.cache.WriteJSON(runCacheFile, cache)
}

func latest[T any](records []T) []T { return records[max(len(records)-keptRuns, 0):] }

func (b *bareJournal) notePlace(event workflow.Event) {
	ran, ok := event.(*workflow.Ran)
	if !ok {
		return
	}
	if b.places == nil {
		b.places = map[string]runPlace{}
	}
	b.places[ran.ID] = runPlace{Branch: b.project.Repo.Branch, Head: b.project.Repo.Head, Base: b.state().Base.Commit}
}

// runsOfThisWork lists the runs that were made on this branch, on top of the same base.
func (b *bareJournal) runsOfThisWork() []evidence.Run {
	base := b.state().Base.Commit
	cached := slices.DeleteFunc(slices.Clone(b.state().Runs), func(run evidence.Run) bool {
		place := b.places[run.ID]
		return place.Branch != b.project.Repo.Branch || place.Base != base && place.Head != base
	})
	return slices.Concat(b.bare.Earlier, cached)
}
