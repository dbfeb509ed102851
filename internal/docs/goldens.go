package docs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/trace"
	"github.com/zl/zl/planning"
)

const (
	// GoldensFile holds the questions with known answers.
	GoldensFile = planning.Dir + "/quality/rag-goldens.json"
	// GoldenHits is how many hits a golden's answer may be among.
	GoldenHits = 8
)

func readGoldens(p *project.Project) (golden.File, error) {
	data, err := p.Read(GoldensFile)
	if errors.Is(err, fs.ErrNotExist) {
		return golden.File{}, nil
	}
	if err != nil {
		return golden.File{}, fmt.Errorf("reading the goldens: %w", err)
	}
	parsed, err := datafile.Parse(GoldensFile, data)
	if err != nil {
		return golden.File{}, err
	}
	parsed.WrapList("cases")
	var goldens golden.File
	if err := parsed.Decode("goldens", &goldens); err != nil {
		return golden.File{}, err
	}
	return goldens, nil
}

// AddGolden stores a golden, in place of one with the same id.
func AddGolden(ctx context.Context, p *project.Project, added golden.Golden) error {
	if p.AwaitsMigration() && p.Store.Exists(GoldensFile) {
		return zhulong.Refusal()
	}
	if added.Citation != "" {
		reference, valid := trace.ParseReference(added.Citation)
		if !valid {
			return fault.Usage("--citation %q is not a document with an optional :line", added.Citation)
		}
		citation, err := Pin(p, reference)
		if err != nil {
			return err
		}
		added.Sentences = citation.Sentences
		added.Digest = citation.Digest
	}
	return p.Locked(ctx, func() error {
		stored, err := readGoldens(p)
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(stored.Cases, func(g golden.Golden) bool { return g.ID == added.ID })
		return p.Store.WriteJSON(GoldensFile, golden.File{Version: project.LocalVersion, Cases: append(others, added)})
	})
}

// RunGoldens asks each golden question.
func RunGoldens(ctx context.Context, p *project.Project) ([]golden.Result, error) {
	goldens, err := readGoldens(p)
	if err != nil {
		return nil, err
	}
	if len(goldens.Cases) == 0 {
		return nil, nil
	}
	var results []golden.Result
	err = withDocumentIndex(ctx, p, func(index *search.Index, _ []search.Document) error {
		results = nil // a damaged index makes this run twice
		for _, g := range goldens.Cases {
			matches, err := index.Query(ctx, g.Question, GoldenHits)
			if err != nil {
				return fmt.Errorf("asking %s: %w", g.ID, err)
			}
			at, passage := followGolden(p, g)
			results = append(results, g.Judge(matches, at, passage))
		}
		return nil
	})
	return results, err
}

// followGolden returns where a golden's citation stands now, and the text there.
func followGolden(p *project.Project, g golden.Golden) (at trace.Reference, passage string) {
	at, cites := trace.ParseReference(g.Citation)
	if !cites {
		return trace.Reference{}, ""
	}
	lines, err := Read(p, at.Path)
	if err != nil {
		return at, "" // no hit will be there, so the golden fails
	}
	citation := trace.Citation{Reference: at, Sentences: g.Sentences, Digest: g.Digest}
	if line := citation.Follow(lines); line > 0 && at.Line > 0 {
		moreLines := max(at.EndLine-at.Line, 0)
		at = trace.Reference{Path: at.Path, Line: line, EndLine: line + moreLines}
	}
	return at, passageAt(at, lines)
}
