package govern

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/zl/zl/internal/base/fault"
	codemap "github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// The providers of a code map.
const (
	Builtin  = "builtin"
	Graphify = "graphify"
)

// The files in the folder that GraphFile names.
const (
	GraphData     = "graph.json"
	GraphReport   = "GRAPH_REPORT.md"
	GraphBaseline = "graph.baseline.json"
)

const (
	mapCache       = planning.LocalDir + "/codemap"
	largestGraph   = 256 << 20
	commitsOfChurn = 200
)

// GraphFile names one of the code map's files. GSD has a graphs folder of its own.
func (p *Project) GraphFile(name string) string {
	if p.Store.Shared() {
		return planning.LocalDir + "/graphs/" + name
	}
	return planning.Dir + "/graphs/" + name
}

// MapProvider is the one that the settings name or, failing that, Graphify where it has a command or made the last map.
func (p *Project) MapProvider() string {
	if p.Settings.MapProvider == "" && (p.graphifyCommand() != "" || p.hasImportedMap()) {
		return Graphify
	}
	return cmp.Or(p.Settings.MapProvider, Builtin)
}

func (p *Project) graphifyCommand() string {
	commands := p.Settings.Policy.Providers.Commands
	return cmp.Or(commands["code_map.update_command"], commands["graphify.update_command"])
}

// GraphifyCommand returns the command that makes Graphify's map. One that is given takes the place of the settings', also in the privacy audit.
func (p *Project) GraphifyCommand(given string) string {
	if given != "" {
		p.Settings.Policy.Providers.Commands["code_map.update_command"] = given
	}
	return cmp.Or(p.graphifyCommand(), "graphify update .")
}

func (p *Project) hasImportedMap() bool {
	file, err := os.Open(p.Store.Path(p.GraphFile(GraphData)))
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(codemap.ExportStart))
	_, _ = io.ReadFull(file, head) // a shorter file is not zl's
	return string(head) != codemap.ExportStart
}

// ReadGraph reads a graph.json of the project.
func (p *Project) ReadGraph(name string) (*codemap.Graph, []byte, error) {
	data, err := p.Repo.ReadWithin(name, largestGraph)
	var graph *codemap.Graph
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("there is no such file")
	case errors.Is(err, git.ErrTooLarge):
		err = errors.New("it is larger than 256 MiB")
	case err == nil:
		graph, err = codemap.Import(data, p.Store.Root())
	}
	if err != nil {
		return nil, nil, fault.Failed("invalid_graph", "%s is refused: %v", name, err).Then("zl graph build --run")
	}
	return graph, data, nil
}

// builtinMap brings the built-in map up to date, and says how many files that read.
func (p *Project) builtinMap(ctx context.Context, files git.Tree, change []git.Change, symbols bool) (*codemap.Graph, int, error) {
	cache, err := p.mapCache()
	if err != nil {
		return nil, 0, err
	}
	var objects sync.Mutex
	builder := codemap.Builder{Files: files, Cache: cache, Symbols: symbols, Read: func(file git.File, limit int64) ([]byte, error) {
		data, err := p.Repo.ReadWithin(file.Path, limit)
		if errors.Is(err, fs.ErrNotExist) { // deleted, or outside a sparse checkout
			objects.Lock()
			defer objects.Unlock()
			data, _ = p.Repo.Read(ctx, file.Blob)
			return data, nil
		}
		return data, err
	}}
	for _, c := range change {
		if c.New == "" {
			builder.Deleted = append(builder.Deleted, git.File{Path: c.Path, Blob: c.Old})
		}
	}
	return builder.Build(ctx)
}

// mapCache leaves nothing in a project that zl does not govern.
func (p *Project) mapCache() (string, error) {
	if !p.Store.Exists(planning.Dir) {
		return p.temp()
	}
	return p.Store.Folder(mapCache)
}

// currentMap returns the provider's map for a question. The built-in one is updated first; Graphify's is taken as it is.
func (p *Project) currentMap(ctx context.Context, files git.Tree, change []git.Change, symbols bool) (graph *codemap.Graph, provider string, err error) {
	if p.MapProvider() == Graphify {
		if !p.hasImportedMap() {
			p.Notify("Graphify has made no map yet, so the built-in one answers; zl graph build --run makes it")
		} else {
			if !p.graphFreshness(files).OK() {
				p.Notify("Graphify's map may be behind the code; zl refresh run --graph updates it")
			}
			graph, _, err = p.ReadGraph(p.GraphFile(GraphData))
			return graph, Graphify, err
		}
	}
	graph, _, err = p.builtinMap(ctx, files, change, symbols)
	return graph, Builtin, err
}

// CodeMap returns the map with its symbols.
func (p *Project) CodeMap(ctx context.Context) (*codemap.Graph, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	graph, _, err := p.currentMap(ctx, worktree.Files, nil, true)
	return graph, err
}

// StoredMap returns the map as it was last made, or nil. It updates nothing.
func (p *Project) StoredMap(ctx context.Context, symbols bool) (*codemap.Graph, error) {
	if p.MapProvider() == Graphify {
		if !p.hasImportedMap() {
			return nil, nil
		}
		graph, _, err := p.ReadGraph(p.GraphFile(GraphData))
		return graph, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	cache, err := p.mapCache()
	if err != nil {
		return nil, err
	}
	return codemap.Builder{Files: worktree.Files, Cache: cache, Symbols: symbols, Read: func(file git.File, limit int64) ([]byte, error) {
		return p.Repo.ReadWithin(file.Path, limit)
	}}.Stored(), nil
}

// Risks ranks the source files.
func (p *Project) Risks(ctx context.Context) (*codemap.Graph, []codemap.Risk, error) {
	graph, err := p.CodeMap(ctx)
	if err != nil {
		return nil, nil, err
	}
	return graph, graph.Risks(p.Repo.Churn(ctx, commitsOfChurn)), nil
}

// BuildMap makes the built-in map, exports it, and says how many files it had to read.
func (p *Project) BuildMap(ctx context.Context) (graph *codemap.Graph, read int, err error) {
	worktree, err := p.Scan(ctx)
	if err == nil {
		err = p.Store.Prepare()
	}
	if err == nil {
		graph, read, err = p.builtinMap(ctx, worktree.Files, nil, true)
	}
	if err == nil {
		err = p.keepGraph(ctx, graph.Export, nil)
	}
	return graph, read, err
}

// keepGraph stores a map that was made from files. The one before it becomes the baseline.
func (p *Project) keepGraph(ctx context.Context, write func(io.Writer) error, files git.Tree) error {
	return p.editRefreshState(ctx, func(state *refreshState) error {
		if old, err := os.Open(p.Store.Path(p.GraphFile(GraphData))); err == nil {
			err := p.Store.Stream(p.GraphFile(GraphBaseline), copyOf(old))
			if old.Close(); err != nil {
				return err
			}
		}
		state.Graph = &made{Commit: p.Repo.Head, Files: files}
		return p.Store.Stream(p.GraphFile(GraphData), write)
	})
}

func copyOf(r io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

// SaveBaseline makes the present map the one that zl graph diff compares with.
func (p *Project) SaveBaseline(ctx context.Context) error {
	graph, err := p.CodeMap(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(p.Store.Prepare(), p.Store.Stream(p.GraphFile(GraphBaseline), graph.Export))
}

// Imported is the outcome of a run of Graphify.
type Imported struct {
	Output string
	Leaks  []policy.Leak
	Graph  *codemap.Graph
	// HasReport says that Graphify's own report was taken too.
	HasReport bool
}

// RunGraphify runs the command, if one is given, and imports graphify-out. A failure keeps the last good map, marked stale.
func (p *Project) RunGraphify(ctx context.Context, command string, limit time.Duration) (result Imported, err error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return result, err
	}
	if command != "" {
		if result.Output, result.Leaks, err = p.RunProvider(ctx, command, limit); len(result.Leaks) > 0 {
			return result, err
		}
	}
	var data []byte
	if err == nil {
		result.Graph, data, err = p.ReadGraph("graphify-out/" + GraphData)
	}
	if err == nil && len(result.Graph.Files()) > 0 && !slices.ContainsFunc(result.Graph.Files(), func(name string) bool { return worktree.Files.Get(name) != "" }) {
		p.Notify("none of the map's files is in this project, so it will show no impact")
	}
	if err != nil {
		return result, cmp.Or(p.markFailed(ctx, func(state *refreshState) *made { return state.Graph }), err)
	}
	if err := p.keepGraph(ctx, copyOf(bytes.NewReader(data)), worktree.Files.Filter(isCode)); err != nil {
		return result, err
	}
	if report, readErr := p.Repo.ReadWithin("graphify-out/"+GraphReport, largestGraph); readErr == nil {
		result.HasReport, err = true, p.Store.Write(p.GraphFile(GraphReport), report)
	}
	return result, err
}
