package refresh

import (
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
)

// RunOptions says what is refreshed, and how.
type RunOptions struct {
	Kinds []provider.Kind
	// Force refreshes even what is fresh.
	Force bool
	// Provider is for the documents. Its limit and its agreement also hold for Graphify.
	Provider ProviderOptions
	// MapCommand, if given, runs Graphify, and makes that the provider whose map is judged.
	MapCommand string
}

// Step is the refresh of one domain.
type Step struct {
	Before  provider.Freshness
	Skipped bool
	Map     MapBuild
	// Index is nil unless the document provider was called for.
	Index   *ProviderRun
	Failure error
}

// Outcome is skip, PASS or FAIL.
func (s Step) Outcome() string {
	if s.Skipped {
		return Skip
	}
	return report.PassOrFail(s.Failure == nil)
}

// Line says what was done.
func (s Step) Line() string {
	if s.Skipped {
		return fmt.Sprintf("skip %s: %s. %s", s.Before.Kind, s.Before.Status, s.Before.Detail)
	}
	return fmt.Sprintf("%s refresh %s", s.Before.Kind, s.Outcome())
}

// Refreshed is the steps of a refresh.
type Refreshed struct {
	Steps []Step
	// Failure is that of the first step that failed. The steps after it were still taken.
	Failure error
	Report  string
}

// Run refreshes what is stale. It may start an outside provider.
func Run(ctx context.Context, p *project.Project, opts RunOptions) (Refreshed, error) {
	mapOptions := MapOptions{Command: opts.MapCommand, Limit: opts.Provider.Limit, Run: true}
	name, err := mapProvider(p, mapOptions)
	if err != nil {
		return Refreshed{}, err
	}
	p = privacy.AllowingExternalRAG(codemap.WithProvider(p, name), opts.Provider.AllowExternalRAG)
	domains, err := Domains(ctx, p)
	if err != nil {
		return Refreshed{}, err
	}
	refreshed := Refreshed{Report: reportDir + "REFRESH_RUN.md"}
	var lines []string
	for _, f := range domains {
		if !slices.Contains(opts.Kinds, f.Kind) {
			continue
		}
		step := Step{Before: f}
		switch {
		case f.OK() && !opts.Force:
			step.Skipped = true
		case f.Kind == provider.Graph:
			step.Map, step.Failure = BuildMap(ctx, p, mapOptions)
		default:
			step.Index, step.Failure = refreshDocuments(ctx, p, f, opts.Provider)
		}
		if refreshed.Failure == nil {
			refreshed.Failure = step.Failure
		}
		refreshed.Steps = append(refreshed.Steps, step)
		lines = append(lines, step.Line())
	}
	return refreshed, report.Write(p, report.Report{
		File:    refreshed.Report,
		Title:   "Refresh",
		Status:  report.PassOrFail(refreshed.Failure == nil),
		Details: lines,
	})
}

func refreshDocuments(ctx context.Context, p *project.Project, f provider.Freshness, opts ProviderOptions) (*ProviderRun, error) {
	if _, err := docs.CompareDocuments(ctx, p, true); err != nil {
		return nil, err
	}
	if f.Provider == provider.Builtin && opts.Command == "" {
		return nil, nil
	}
	run := Index(ctx, p, opts)
	return &run, run.Failure
}
