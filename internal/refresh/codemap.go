package refresh

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/inspect"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
)

// MapOptions says how the code map is built.
type MapOptions struct {
	// Provider, if given, takes the place of the settings'.
	Provider string
	// Command, if given, takes the place of the settings' command for Graphify, and makes Graphify the provider.
	Command string
	Limit   time.Duration
	// Run lets Graphify be started. Without it, zl only says what it would run.
	Run bool
}

// MapBuild is what came of a build. At most one of Builtin, Graphify and Handoff is set.
type MapBuild struct {
	Builtin  *BuiltinBuild
	Graphify *GraphifyBuild
	Handoff  *Handoff
	// Files were written.
	Files []string
}

// BuiltinBuild is the built-in map, with how many files had to be read for it.
type BuiltinBuild struct {
	inspect.Summary
	Read int `json:"read"`
}

// GraphifyBuild is a run of Graphify, or an import of what it left.
type GraphifyBuild struct {
	ProviderRun
	// Copied says which of Graphify's files were taken.
	Copied []string
}

// BuildMap builds the code map. When Graphify fails, its output is returned with the error.
func BuildMap(ctx context.Context, p *project.Project, opts MapOptions) (MapBuild, error) {
	name, err := mapProvider(p, opts)
	if err != nil {
		return MapBuild{}, err
	}
	if name != codemap.Graphify {
		return buildBuiltin(ctx, p)
	}
	command := codemap.GraphifyCommand(p, opts.Command)
	if !opts.Run {
		return handOffMap(p, command)
	}
	imported, err := codemap.RunGraphify(ctx, p, codemap.GraphifyOptions{Command: opts.Command, Limit: opts.Limit})
	return reportGraphify(p, newProviderRun(command, imported.Result, err), imported)
}

// ImportMap takes the map that Graphify left in graphify-out.
func ImportMap(ctx context.Context, p *project.Project) (MapBuild, error) {
	imported, err := codemap.ImportGraphify(ctx, p)
	return reportGraphify(p, newProviderRun("", imported.Result, err), imported)
}

func mapProvider(p *project.Project, opts MapOptions) (string, error) {
	if opts.Command == "" {
		return cmp.Or(opts.Provider, codemap.MapProvider(p)), nil
	}
	if cmp.Or(opts.Provider, p.Settings.MapProvider) == codemap.Builtin {
		return "", fault.Usage("--update-command is for Graphify, and the provider is builtin")
	}
	return codemap.Graphify, nil
}

func buildBuiltin(ctx context.Context, p *project.Project) (MapBuild, error) {
	built, read, err := codemap.BuildMap(ctx, p)
	if err != nil {
		return MapBuild{}, err
	}
	summary := inspect.Summarise(built, codemap.Builtin)
	written := mapReport(p, summary.Lines(len(summary.Unresolved)))
	if err := report.Write(p, written); err != nil {
		return MapBuild{}, err
	}
	return MapBuild{
		Builtin: &BuiltinBuild{Summary: summary, Read: read},
		Files:   []string{codemap.GraphFile(p, codemap.GraphData), written.File},
	}, nil
}

func mapReport(p *project.Project, lines []string) report.Report {
	return report.Report{File: codemap.GraphFile(p, codemap.GraphReport), Title: "Code map", Status: "success", Details: lines}
}

func handOffMap(p *project.Project, command string) (MapBuild, error) {
	line := "zl graph build --run would run: " + secret.Mask(command)
	handoff, err := writeHandoff(p, codemap.GraphFile(p, "GRAPH_BUILD_HANDOFF.md"), "Code map handoff", line)
	if err != nil {
		return MapBuild{}, err
	}
	return MapBuild{Handoff: &handoff}, nil
}

// reportGraphify writes down how a run went, and returns its failure.
func reportGraphify(p *project.Project, run ProviderRun, imported codemap.Imported) (MapBuild, error) {
	copied := []string{copiedLine("graph", run.Failure == nil), copiedLine("report", imported.HasReport)}
	build := MapBuild{Graphify: &GraphifyBuild{ProviderRun: run, Copied: copied}}
	outcome := report.Report{
		File:    codemap.GraphFile(p, "GRAPH_BUILD_RESULT.md"),
		Title:   "Code map build",
		Status:  run.Status(),
		Details: slices.Clone(copied),
	}
	var reports []report.Report
	if run.Failure != nil {
		outcome.Details = append(outcome.Details, run.Failure.Error())
	} else if !imported.HasReport {
		reports = append(reports, mapReport(p, inspect.Summarise(imported.Graph, codemap.Graphify).Lines(0)))
	}
	for _, r := range append(reports, outcome) {
		if err := report.Write(p, r); err != nil {
			return build, errors.Join(run.Failure, err)
		}
		build.Files = append(build.Files, r.File)
	}
	return build, run.Failure
}

func copiedLine(what string, copied bool) string {
	if copied {
		return "copied " + what + " yes"
	}
	return "copied " + what + " no"
}
