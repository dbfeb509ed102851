package docs

import (
	"context"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/trace"
)

// Standings says what has become of citations. It reads the documents themselves, never the index.
// The text of a document that is gone is looked for in addedFiles. The text that a stale citation had
// is taken from baseCommit, unless this checkout has kept it.
func Standings(
	ctx context.Context,
	p *project.Project,
	citations []trace.Citation,
	addedFiles []string,
	baseCommit string,
) []trace.Standing {
	standings := make([]trace.Standing, len(citations))
	for i, citation := range citations {
		standings[i] = standingOf(ctx, p, citation, addedFiles, baseCommit)
	}
	return standings
}

func standingOf(ctx context.Context, p *project.Project, citation trace.Citation, addedFiles []string, baseCommit string) trace.Standing {
	const longestQuote = 1000
	lines, readErr := Read(p, citation.Path)
	if line := citation.Follow(lines); line > 0 {
		return trace.Standing{Citation: citation, Now: trace.Reference{Path: citation.Path, Line: line}}
	}
	problem := "the cited text has changed"
	if readErr != nil {
		if now, moved := findMoved(p, citation, addedFiles); moved {
			return trace.Standing{Citation: citation, Now: now}
		}
		problem = readErr.Error()
	}
	before := earlierText(ctx, p, citation, baseCommit)
	after, line := citation.Successor(lines, before)
	return trace.Standing{
		Citation: citation,
		Now:      trace.Reference{Path: citation.Path, Line: line},
		Problem:  problem,
		Before:   text.Clip(before, longestQuote),
		After:    text.Clip(after, longestQuote),
	}
}

// findMoved looks for the cited text in the documents among the files.
func findMoved(p *project.Project, citation trace.Citation, files []string) (trace.Reference, bool) {
	for _, name := range files {
		if !layout.Document(p.Settings.Policy, name) {
			continue
		}
		lines, err := Read(p, name)
		if err != nil {
			continue // the citation then stays stale
		}
		if line := citation.Follow(lines); line > 0 {
			return trace.Reference{Path: name, Line: line}, true
		}
	}
	return trace.Reference{}, false
}

// earlierText recovers what a citation said, or returns "". It is only shown, and decides nothing.
func earlierText(ctx context.Context, p *project.Project, citation trace.Citation, commit string) string {
	if kept := p.ReadText(citedTextFile(citation)); kept != "" {
		return kept
	}
	lines, err := readAtCommit(ctx, p, citation.Path, commit)
	if err != nil {
		return ""
	}
	line := citation.Follow(lines)
	if line == 0 {
		return ""
	}
	return passageAt(trace.Reference{Path: citation.Path, Line: line}, lines)
}

func readAtCommit(ctx context.Context, p *project.Project, name, commit string) ([]prose.Line, error) {
	tree, err := p.Repo.TreeAt(ctx, commit, name)
	if err != nil {
		return nil, err
	}
	data, err := p.ReaderOf(ctx, tree)(name)
	if err != nil {
		return nil, err
	}
	return p.DocumentReader().Read(name, data)
}

// passageAt returns the sentences that a reference touches, or "" if it touches none.
func passageAt(reference trace.Reference, lines []prose.Line) string {
	_, passage, _ := trace.Pin(reference, lines)
	return passage
}
