package codemap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

const (
	commandKey     = "code_map.update_command"
	olderKey       = "graphify.update_command"
	defaultCommand = "graphify update ."
	graphifyOutDir = "graphify-out/"
)

func configuredCommand(p *project.Project) string {
	commands := p.Settings.Policy.Providers.Commands
	return cmp.Or(commands[commandKey], commands[olderKey])
}

// GraphifyCommand returns the command that makes Graphify's map: the one given, or else the settings', or else the default.
func GraphifyCommand(p *project.Project, given string) string {
	return cmp.Or(given, configuredCommand(p), defaultCommand)
}

// GraphifyOptions says how Graphify is run.
type GraphifyOptions struct {
	// Command, if given, takes the place of the settings', also in the privacy audit.
	Command string
	Limit   time.Duration
	// StrictFlag makes the privacy audit ask for the offline lock.
	StrictFlag bool
}

// Imported is the outcome of taking Graphify's map.
type Imported struct {
	provider.Result
	Graph *graph.Graph
	// HasReport says that Graphify's own report was taken too.
	HasReport bool
}

// RunGraphify runs Graphify and imports what it made, unless the privacy audit finds leaks.
// A failure keeps the last good map, marked stale, and returns the command's output with the error.
func RunGraphify(ctx context.Context, p *project.Project, options GraphifyOptions) (Imported, error) {
	// The tree is read first, so that a file edited during the run makes the map stale.
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Imported{}, err
	}
	result, err := provider.Run(ctx, provider.WithCommand(p, commandKey, options.Command), provider.Job{
		Command:    GraphifyCommand(p, options.Command),
		Limit:      options.Limit,
		StrictFlag: options.StrictFlag,
	})
	if err != nil {
		return Imported{Result: result}, recordFailure(ctx, p, err)
	}
	if len(result.Leaks) > 0 {
		return Imported{Result: result}, nil
	}
	imported, err := importMap(ctx, p, worktree.Files)
	imported.Result = result
	return imported, err
}

// ImportGraphify takes the map that Graphify left in graphify-out to be of the code as it is now.
// A failure keeps the last good map, marked stale.
func ImportGraphify(ctx context.Context, p *project.Project) (Imported, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Imported{}, err
	}
	return importMap(ctx, p, worktree.Files)
}

func importMap(ctx context.Context, p *project.Project, files git.Tree) (Imported, error) {
	g, data, err := readGraphAndData(p, graphifyOutDir+GraphData)
	if err != nil {
		return Imported{}, recordFailure(ctx, p, err)
	}
	mapped := g.Files()
	inProject := func(name string) bool { return files.Get(name) != "" }
	if len(mapped) > 0 && !slices.ContainsFunc(mapped, inProject) {
		p.Notify("none of the map's files is in this project, so it will show no impact")
	}
	if err := storeMap(ctx, p, copyFrom(bytes.NewReader(data)), codeIn(files)); err != nil {
		return Imported{}, err
	}
	hasReport, err := importReport(p)
	if err != nil {
		return Imported{}, err
	}
	return Imported{Graph: g, HasReport: hasReport}, nil
}

// recordFailure marks the last good map stale, and returns the cause.
func recordFailure(ctx context.Context, p *project.Project, cause error) error {
	if err := provider.MarkFailed(ctx, p, provider.Graph); err != nil {
		return err
	}
	return cause
}

// importReport copies Graphify's own report, and says whether there was one.
func importReport(p *project.Project) (bool, error) {
	report, err := p.Repo.ReadWithin(graphifyOutDir+GraphReport, maxGraphSize)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		p.Notify("Graphify's report was passed over: " + err.Error())
		return false, nil //nolint:nilerr // the map is stored, and zl writes a report of its own
	}
	if err := p.Store.Write(GraphFile(p, GraphReport), report); err != nil {
		return false, err
	}
	return true, nil
}
