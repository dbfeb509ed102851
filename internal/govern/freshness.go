package govern

import (
	"cmp"
	"context"
	"slices"

	codemap "github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const refreshFile = planning.Dir + "/refresh/REFRESH_STATE.json"

// refreshState remembers what each provider's work was made from.
type refreshState struct {
	Version int   `json:"version"`
	RAG     *made `json:"rag,omitempty"`
	Graph   *made `json:"graph,omitempty"`
}

type made struct {
	Commit string   `json:"commit"`
	Files  git.Tree `json:"files,omitempty"`
	// Failed says that a later attempt did not succeed.
	Failed bool `json:"failed,omitempty"`
}

// refreshState takes a file that it cannot read, such as Zhulong's, for an empty one: what is not on record is made again.
func (p *Project) refreshState() refreshState {
	var state refreshState
	if p.readLocal(refreshFile, &state) != nil {
		state = refreshState{}
	}
	state.Version = localVersion
	return state
}

func (p *Project) editRefreshState(ctx context.Context, edit func(*refreshState) error) error {
	return p.locked(context.WithoutCancel(ctx), func() error {
		state := p.refreshState()
		if err := edit(&state); err != nil {
			return err
		}
		return p.Store.WriteJSON(refreshFile, state)
	})
}

func (p *Project) markFailed(ctx context.Context, which func(*refreshState) *made) error {
	return p.editRefreshState(ctx, func(state *refreshState) error {
		if last := which(state); last != nil {
			last.Failed = true
		}
		return nil
	})
}

// The statuses of an index or a map.
const (
	notNeeded       = "optional-missing"
	Missing         = "missing"
	Untracked       = "untracked"
	StaleRelated    = "stale-related"
	behindUnrelated = "behind-unrelated"
	fresh           = "fresh"
)

// Freshness says whether the documents' index ("rag") or the code map ("graph") matches the content that it was made from.
type Freshness struct {
	Kind     string `json:"kind"`
	Provider string `json:"provider"`
	Status   string `json:"status"`
	Detail   string `json:"detail"`
	// Relevant lists the files that have changed and that it is made from.
	Relevant      []string `json:"relevant"`
	CommitsBehind int      `json:"commitsBehind"`
	Unrelated     int      `json:"unrelated"`

	commit string
}

// OK reports whether there is nothing to refresh.
func (f Freshness) OK() bool {
	return f.Status == fresh || f.Status == behindUnrelated || f.Status == notNeeded
}

// Command is what refreshes it.
func (f Freshness) Command() string { return "zl refresh run --" + f.Kind }

func (f Freshness) is(status, detail string) Freshness {
	f.Status, f.Detail, f.Relevant = status, detail, append([]string{}, f.Relevant...)
	return f
}

func (f Freshness) compare(last *made, present git.Tree) Freshness {
	if last == nil {
		return f.is(Untracked, "What it was made from is not on record.")
	}
	f.commit, f.Relevant = last.Commit, git.Tree(git.After(git.Diff(last.Files, present))).Paths()
	switch {
	case last.Failed:
		return f.is(StaleRelated, "The last build failed; this is the one before.")
	case len(f.Relevant) > 0:
		return f.is(StaleRelated, "Changed since it was made: "+text.Some(f.Relevant)+".")
	}
	return f.is(fresh, "It matches the files that it is made from.")
}

func isCode(f git.File) bool { return layout.Language(f.Path) != "" }

func (p *Project) graphFreshness(files git.Tree) Freshness {
	f, last := Freshness{Kind: "graph", Provider: p.MapProvider()}, p.refreshState().Graph
	if f.Provider == Graphify {
		if !p.hasImportedMap() {
			return f.is(Missing, "Graphify has made no map.")
		}
		return f.compare(last, files.Filter(isCode))
	}
	cache, _ := p.mapCache() // without the folder there is no map
	builtFrom, built := codemap.BuiltFrom(cache)
	if !built {
		return f.is(Missing, "The code map has not been built.")
	}
	return f.compare(&made{Commit: cmp.Or(last, &made{}).Commit, Files: builtFrom}, files.Filter(codemap.Source))
}

// GraphFreshness judges the code map.
func (p *Project) GraphFreshness(ctx context.Context) (Freshness, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Freshness{}, err
	}
	f := p.graphFreshness(worktree.Files)
	if f.Provider == Graphify && f.Status != Missing {
		if _, _, err := p.ReadGraph(p.GraphFile(GraphData)); err != nil {
			f = f.is(Untracked, err.Error()+".")
		}
	}
	return p.withHistory(ctx, f, isCode), nil
}

// DocumentFreshness judges the outside provider's index or, without one, the inventory that zl docs sync keeps.
func (p *Project) DocumentFreshness(ctx context.Context) (Freshness, error) {
	f, last := Freshness{Kind: "rag", Provider: Builtin}, p.refreshState().RAG
	if backend := p.Settings.Policy.Providers.RAGBackend; backend != "none" {
		f.Provider = backend
	} else {
		var inventory Inventory
		_ = p.readLocal(InventoryFile, &inventory) // a damaged one is as good as none
		if inventory.Version == 0 {
			return f.is(notNeeded, "The built-in search updates itself."), nil
		}
		last = &made{}
		for _, d := range inventory.Documents {
			last.Files = append(last.Files, git.File{Path: d.Path, Blob: git.Blob(d.SHA256)})
		}
	}
	present, err := p.documentContents(ctx)
	switch {
	case last == nil && len(present) == 0:
		return f.is(notNeeded, "The project has no documents."), err
	case last == nil && !p.Store.Exists(p.Settings.Policy.Providers.Workspace+"/output"):
		return f.is(Missing, "The provider has made no index."), err
	}
	return p.withHistory(ctx, f.compare(last, present), func(file git.File) bool { return present.Get(file.Path) != "" }), err
}

// documentContents lists the documents with their digests, which the search index keeps.
func (p *Project) documentContents(ctx context.Context) (contents git.Tree, err error) {
	err = p.indexed(ctx, false, func(_ *search.Index, documents []search.Document) error {
		for _, d := range documents {
			contents = append(contents, git.File{Path: d.Path, Blob: git.Blob(d.SHA256)})
		}
		return nil
	})
	return git.Tree{}.With(contents), err
}

// withHistory counts the commits since. They only inform: content decides.
func (p *Project) withHistory(ctx context.Context, f Freshness, related func(git.File) bool) Freshness {
	if f.commit == "" || f.commit == p.Repo.Head {
		return f
	}
	commits, _ := p.Repo.Commits(ctx, p.Repo.Head, f.commit) // the commit may be gone
	touched, _ := p.Repo.Touched(ctx, commits)
	slices.Sort(touched)
	f.CommitsBehind = len(commits)
	f.Unrelated = len(slices.DeleteFunc(slices.Compact(touched), func(name string) bool { return !layout.Content(name) || related(git.File{Path: name}) }))
	if f.Status == fresh && f.Unrelated > 0 {
		f.Status = behindUnrelated
	}
	return f
}

// Preflight judges the documents' index and the code map, and starts no provider.
func (p *Project) Preflight(ctx context.Context) ([]Freshness, error) {
	documents, err := p.DocumentFreshness(ctx)
	if err != nil {
		return nil, err
	}
	graph, err := p.GraphFreshness(ctx)
	return []Freshness{documents, graph}, err
}

// Severity is OK, WARN or FAIL. What zl makes by itself on demand is never missed badly.
func (p *Project) Severity(f Freshness) string {
	switch {
	case f.OK():
		return "OK"
	case f.Status == Missing && f.Provider != Builtin, f.Status == StaleRelated && p.IsStrict():
		return "FAIL"
	}
	return "WARN"
}
