package codemap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/planning"
)

// The files in the folder that GraphFile names.
const (
	GraphData     = "graph.json"
	GraphReport   = "GRAPH_REPORT.md"
	GraphBaseline = "graph.baseline.json"
)

const maxGraphSize = 256 << 20

// GraphFile names one of the code map's files. GSD has a graphs folder of its own, so beside GSD they are kept elsewhere.
func GraphFile(p *project.Project, name string) string {
	if p.Store.Shared() {
		return planning.LocalDir + "/graphs/" + name
	}
	return planning.Dir + "/graphs/" + name
}

// ReadGraph reads a graph.json of the project.
func ReadGraph(p *project.Project, name string) (*graph.Graph, error) {
	g, _, err := readGraphAndData(p, name)
	return g, err
}

func readGraphAndData(p *project.Project, name string) (*graph.Graph, []byte, error) {
	data, err := p.Repo.ReadWithin(name, maxGraphSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, invalidGraph(name, "there is no such file")
	case errors.Is(err, git.ErrTooLarge):
		return nil, nil, invalidGraph(name, "it is larger than 256 MiB")
	case err != nil:
		return nil, nil, invalidGraph(name, err.Error())
	}
	g, err := graph.Import(data, p.Store.Root())
	if err != nil {
		return nil, nil, invalidGraph(name, err.Error())
	}
	return g, data, nil
}

func invalidGraph(name, reason string) error {
	return fault.Failed("invalid_graph", "%s is refused: %s", name, reason).Then("zl graph build --run")
}

// HasImportedMap reports whether the stored map is one that zl did not make.
func HasImportedMap(p *project.Project) bool {
	file, err := os.Open(p.Store.Path(GraphFile(p, GraphData)))
	if err != nil {
		return false
	}
	defer file.Close()
	return !graph.IsExport(file)
}

// storeMap keeps a new map, and records the files that it was made from. The map before it becomes the baseline.
func storeMap(ctx context.Context, p *project.Project, write func(io.Writer) error, madeFrom git.Tree) error {
	return provider.EditState(ctx, p, func(state *provider.State) error {
		if err := copyToBaseline(p); err != nil {
			return fmt.Errorf("keeping the last code map: %w", err)
		}
		state.Graph = &provider.Build{Commit: p.Repo.Head, Files: madeFrom}
		return p.Store.Stream(GraphFile(p, GraphData), write)
	})
}

func copyToBaseline(p *project.Project) error {
	last, err := os.Open(p.Store.Path(GraphFile(p, GraphData)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer last.Close()
	return p.Store.Stream(GraphFile(p, GraphBaseline), copyFrom(last))
}

func copyFrom(r io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

// SaveBaseline makes the present map the one that zl graph diff compares with.
func SaveBaseline(ctx context.Context, p *project.Project) error {
	g, err := CodeMap(ctx, p)
	if err != nil {
		return err
	}
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return p.Store.Stream(GraphFile(p, GraphBaseline), g.Export)
}
