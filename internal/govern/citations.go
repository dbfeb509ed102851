package govern

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/search"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const (
	// citedDir keeps the text behind each citation, which the committed record must not hold.
	citedDir = planning.LocalDir + "/cited/"
	// CitationsFile holds the citations of the last zl docs citations.
	CitationsFile = planning.Dir + "/knowledge/CITATIONS.json"
	goldensFile   = planning.Dir + "/quality/rag-goldens.json"
)

// pin cites a reference as it reads now.
func (p *Project) pin(r trace.Reference) (citation trace.Citation, err error) {
	lines, err := p.ReadDocument(r.Path)
	var quoted string
	if err == nil {
		citation, quoted, err = trace.Pin(r, lines)
	}
	if err != nil {
		return citation, fault.Failed("bad_citation", "%s cannot be cited: %v", r, err).Then(`find the place with: zl docs query "WORDS"`)
	}
	return citation, p.Store.Write(citedDir+citation.Digest, []byte(quoted))
}

// pinSources cites the sources that are documents. Others, such as a ticket's number, stay plain text.
func (p *Project) pinSources(sources []string) (citations []trace.Citation, err error) {
	for _, source := range sources {
		if r, isDocument := trace.ParseReference(source); isDocument {
			citation, err := p.pin(r)
			if err != nil {
				return nil, err
			}
			citations = append(citations, citation)
		}
	}
	return citations, nil
}

// pinProse cites the lines of documents that a plan points to. A plan also names files that it is going to write, so only a line counts.
func (p *Project) pinProse(prose string) (citations []trace.Citation) {
	references, _ := trace.References(prose, p.Store.Exists)
	for _, r := range references {
		if r.Line == 0 || !layout.Document(p.Settings.Policy, r.Path) || path.Dir(path.Dir(r.Path)) == planning.Dir+"/workflows" {
			continue
		}
		if citation, err := p.pin(r); err == nil {
			citations = append(citations, citation)
		} else {
			p.Notify(err.Error())
		}
	}
	return citations
}

// standings says what has become of citations. It reads the documents themselves,
// never the index. Text is also looked for in the files that are new.
func (p *Project) standings(ctx context.Context, citations []trace.Citation, added []string, base string) []trace.Standing {
	standings := []trace.Standing{}
	for _, c := range citations {
		s := trace.Standing{Citation: c, Now: trace.Reference{Path: c.Path}}
		lines, err := p.ReadDocument(c.Path)
		s.Now.Line = c.Follow(lines)
		for _, name := range added {
			if s.Now.Line == 0 && layout.Document(p.Settings.Policy, name) && err != nil {
				moved, _ := p.ReadDocument(name) // then it is not there
				if line := c.Follow(moved); line > 0 {
					s.Now = trace.Reference{Path: name, Line: line}
				}
			}
		}
		if s.Now.Line == 0 {
			s.Problem, s.Before = "the cited text has changed", p.citedText(ctx, c, base)
			if s.After, s.Now.Line = c.Successor(lines, s.Before); err != nil {
				s.Problem = err.Error()
			}
			s.Before, s.After = text.Clip(s.Before, 1000), text.Clip(s.After, 1000)
		}
		standings = append(standings, s)
	}
	return standings
}

// citedText recovers what a citation said, from this checkout's note or from a commit.
func (p *Project) citedText(ctx context.Context, c trace.Citation, commit string) string {
	if kept := p.ReadText(citedDir + path.Base(c.Digest)); kept != "" {
		return kept
	}
	tree, _ := p.Repo.TreeAt(ctx, commit, c.Path)
	data, _ := p.Repo.Read(ctx, tree.Get(c.Path))
	lines, _ := p.reader().Read(c.Path, data)
	if line := c.Follow(lines); line > 0 {
		_, quoted, _ := trace.Pin(trace.Reference{Path: c.Path, Line: line}, lines)
		return quoted
	}
	return ""
}

// SavedCitations is CitationsFile.
type SavedCitations struct {
	Version   int              `json:"version"`
	Citations []trace.Citation `json:"citations"`
}

// SaveCitations pins search hits, in place of the last ones.
func (p *Project) SaveCitations(matches []search.Match) error {
	saved := SavedCitations{Version: localVersion}
	for _, m := range matches {
		citation, err := p.pin(trace.Reference{Path: m.Path, Line: m.Number})
		if err != nil {
			return err
		}
		saved.Citations = append(saved.Citations, citation)
	}
	return cmp.Or(p.Store.Prepare(), p.Store.WriteJSON(CitationsFile, saved))
}

// AuditCitations judges the active workflow's citations and those of the last zl docs citations.
// With orLatest, the latest workflow stands in if none is active.
func (p *Project) AuditCitations(ctx context.Context, orLatest bool) ([]trace.Standing, error) {
	var saved SavedCitations
	if err := p.readLocal(CitationsFile, &saved); err != nil {
		return nil, err
	}
	w, err := p.Active()
	if w == nil && orLatest {
		w, _ = p.Select("") // there may be none
	}
	if w != nil {
		saved.Citations = append(saved.Citations, w.Citations()...)
	}
	return p.standings(ctx, saved.Citations, nil, p.Repo.Head), err
}

func (p *Project) goldens() (trace.Goldens, error) {
	goldens := trace.Goldens{Cases: []trace.Golden{}}
	if !p.Store.Exists(goldensFile) {
		return goldens, nil
	}
	data, err := p.Read(goldensFile)
	if err != nil {
		return goldens, err
	}
	file, err := datafile.Parse(goldensFile, data)
	if err != nil {
		return goldens, err
	}
	file.WrapList("cases")
	return goldens, file.Decode("goldens", &goldens)
}

// AddGolden stores a golden, in place of one with the same id.
func (p *Project) AddGolden(ctx context.Context, golden trace.Golden) error {
	if p.AwaitsMigration() && p.Store.Exists(goldensFile) {
		return zhulong.Refusal()
	}
	if r, valid := trace.ParseReference(golden.Citation); valid {
		citation, err := p.pin(r)
		if err != nil {
			return err
		}
		golden.Sentences, golden.Digest = citation.Sentences, citation.Digest
	} else if golden.Citation != "" {
		return fault.Usage("--citation %q is not a document with an optional :line", golden.Citation)
	}
	return p.locked(ctx, func() error {
		goldens, err := p.goldens()
		if err != nil {
			return err
		}
		goldens.Version, goldens.Cases = localVersion, append(slices.DeleteFunc(goldens.Cases, func(g trace.Golden) bool { return g.ID == golden.ID }), golden)
		return p.Store.WriteJSON(goldensFile, goldens)
	})
}

// GoldenHits is how many hits a golden's answer may be among.
const GoldenHits = 8

// RunGoldens asks each golden question.
func (p *Project) RunGoldens(ctx context.Context) (results []trace.GoldenResult, err error) {
	goldens, err := p.goldens()
	if err != nil || len(goldens.Cases) == 0 {
		return nil, err
	}
	err = p.indexed(ctx, false, func(index *search.Index, _ []search.Document) error {
		for _, golden := range goldens.Cases {
			matches, err := index.Query(ctx, golden.Question, GoldenHits)
			if err != nil {
				return err
			}
			at, _ := trace.ParseReference(golden.Citation)
			lines, _ := p.ReadDocument(at.Path) // then no hit will be there
			if moved := (trace.Citation{Reference: at, Sentences: golden.Sentences, Digest: golden.Digest}).Follow(lines); moved > 0 && at.Line > 0 {
				at.Line, at.EndLine = moved, moved+max(at.EndLine-at.Line, 0)
			}
			_, quoted, _ := trace.Pin(at, lines)
			results = append(results, golden.Judge(matches, at, quoted))
		}
		return nil
	})
	return results, err
}
