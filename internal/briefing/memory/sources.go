package memory

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/trace"
)

// MarkOutdated notes on each memory which of its sources have changed.
func MarkOutdated(ctx context.Context, p *project.Project, memories ...*Memory) error {
	var files git.Tree
	if slices.ContainsFunc(memories, func(m *Memory) bool { return len(m.Pins) > 0 }) {
		worktree, err := p.Scan(ctx)
		if err != nil {
			return err
		}
		files = worktree.Files
	}
	markOutdated(ctx, p, files, memories)
	return nil
}

func markOutdated(ctx context.Context, p *project.Project, files git.Tree, memories Set) {
	for _, m := range memories {
		for _, pattern := range m.Paths {
			if pin, pinned := m.Pins[pattern]; pinned && pin != pinOf(p, files, pattern) {
				m.Outdated = append(m.Outdated, pattern)
			}
		}
		for _, standing := range standingsOf(ctx, p, m) {
			if standing.Problem != "" {
				m.Outdated = append(m.Outdated, standing.String())
			}
		}
	}
}

func standingsOf(ctx context.Context, p *project.Project, m *Memory) []trace.Standing {
	return docs.Standings(ctx, p, m.Citations, nil, p.Repo.Head)
}

// pinOf returns a digest of the files that match a pattern, or "" if none does.
func pinOf(p *project.Project, files git.Tree, pattern string) string {
	patterns := []string{pattern}
	matching := files.Filter(func(f git.File) bool { return glob.Match(patterns, f.Path) && !layout.Artefact(f.Path) })
	if len(matching) == 0 {
		return ""
	}
	return p.Repo.Fingerprint(matching)
}

// pinSources records in a memory what its paths and its places in documents hold now.
func pinSources(ctx context.Context, p *project.Project, e *Editor, paths []string, places []trace.Reference) error {
	pins, err := pinPaths(ctx, p, paths)
	if err != nil {
		return err
	}
	var citations []trace.Citation
	for _, place := range places {
		citation, err := docs.Pin(p, place)
		if err != nil {
			return err
		}
		citations = append(citations, citation)
	}
	e.Set("pins", pins)
	e.SetCitations(citations)
	return nil
}

func pinPaths(ctx context.Context, p *project.Project, patterns []string) (map[string]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	pins := map[string]string{}
	for _, pattern := range patterns {
		pin := pinOf(p, worktree.Files, pattern)
		if pin == "" {
			return nil, fault.Failed("no_match", "the path %s matches no file that git would commit", pattern).
				Then("correct the path, or cite a document with --source")
		}
		pins[pattern] = pin
	}
	return pins, nil
}

// placeNow returns a citation's place, moved by as many lines as its text has moved.
func placeNow(standing trace.Standing) trace.Reference {
	place := standing.Reference
	if place.Line == 0 || standing.Now.Line == 0 {
		return place
	}
	moved := standing.Now.Line - place.Line
	place.Line += moved
	if place.EndLine > 0 {
		place.EndLine += moved
	}
	return place
}
