package provider

import (
	"context"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// StateFile holds the State.
const StateFile = planning.Dir + "/refresh/REFRESH_STATE.json"

// Kind says what a provider makes.
type Kind string

// The kinds. Each is also the flag of zl refresh run that makes it.
const (
	RAG   Kind = "rag"   // the documents' index
	Graph Kind = "graph" // the code map
)

// State remembers the last good build of each kind. A kind without one is nil.
type State struct {
	Version int    `json:"version"`
	RAG     *Build `json:"rag,omitempty"`
	Graph   *Build `json:"graph,omitempty"`
}

// Build says what an index or a map was made from.
type Build struct {
	Commit string   `json:"commit"`
	Files  git.Tree `json:"files,omitempty"`
	// Failed says that a later attempt did not succeed.
	Failed bool `json:"failed,omitempty"`
}

// ReadState returns what is on record. A file that cannot be read, such as Zhulong's, counts as an empty one.
// That passes nothing off as fresh: a build that is not on record is Untracked, and is made again.
func ReadState(p *project.Project) State {
	var state State
	if err := p.ReadLocal(StateFile, &state); err != nil {
		state = State{}
	}
	state.Version = project.LocalVersion
	return state
}

// EditState runs edit under the project's lock, and saves the state unless edit fails.
// It goes on after ctx is cancelled, so that an interrupted build is still recorded.
func EditState(ctx context.Context, p *project.Project, edit func(*State) error) error {
	return p.Locked(context.WithoutCancel(ctx), func() error {
		state := ReadState(p)
		if err := edit(&state); err != nil {
			return err
		}
		return p.Store.WriteJSON(StateFile, state)
	})
}

// MarkFailed records that an attempt to replace the last good build did not succeed.
func MarkFailed(ctx context.Context, p *project.Project, kind Kind) error {
	return EditState(ctx, p, func(state *State) error {
		last := state.Graph
		if kind == RAG {
			last = state.RAG
		}
		if last != nil {
			last.Failed = true
		}
		return nil
	})
}
