package docs

import (
	"context"
	"path"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/trace"
	"github.com/zl/zl/planning"
)

const (
	// CitationsFile holds the citations of the last zl docs citations.
	CitationsFile = planning.Dir + "/knowledge/CITATIONS.json"
	// citedTextDir keeps the text behind each citation, which the committed record must not hold.
	citedTextDir = planning.LocalDir + "/cited"
)

// SavedCitations is CitationsFile.
type SavedCitations struct {
	Version   int              `json:"version"`
	Citations []trace.Citation `json:"citations"`
}

// Pin cites a reference as it reads now, and keeps its text in this checkout.
func Pin(p *project.Project, reference trace.Reference) (trace.Citation, error) {
	citation, passage, err := cite(p, reference)
	if err != nil {
		return trace.Citation{}, err
	}
	if err := p.Store.Write(citedTextFile(citation), []byte(passage)); err != nil {
		return trace.Citation{}, err
	}
	return citation, nil
}

func cite(p *project.Project, reference trace.Reference) (citation trace.Citation, passage string, err error) {
	lines, err := Read(p, reference.Path)
	if err != nil {
		return trace.Citation{}, "", errBadCitation(reference, err)
	}
	citation, passage, err = trace.Pin(reference, lines)
	if err != nil {
		return trace.Citation{}, "", errBadCitation(reference, err)
	}
	return citation, passage, nil
}

func errBadCitation(reference trace.Reference, cause error) error {
	return fault.Failed("bad_citation", "%s cannot be cited: %v", reference, cause).Then(`find the place with: zl docs query "WORDS"`)
}

// citedTextFile stays inside its folder whatever a record gives as the digest.
func citedTextFile(citation trace.Citation) string {
	return citedTextDir + "/" + path.Base(citation.Digest)
}

// PinSources cites the sources that are documents. Others, such as a ticket's number, stay plain text.
func PinSources(p *project.Project, sources []string) ([]trace.Citation, error) {
	var citations []trace.Citation
	for _, source := range sources {
		reference, isDocument := trace.ParseReference(source)
		if !isDocument {
			continue
		}
		citation, err := Pin(p, reference)
		if err != nil {
			return nil, err
		}
		citations = append(citations, citation)
	}
	return citations, nil
}

// PinProse cites the lines of documents that a plan points to, and tells the user of those that cannot be cited.
// A plan also names files that it is going to write, so only a reference with a line counts.
func PinProse(p *project.Project, plan string) []trace.Citation {
	references, _ := trace.References(plan, p.Store.Exists)
	var citations []trace.Citation
	for _, reference := range references {
		isWorkflowNote := path.Dir(path.Dir(reference.Path)) == planning.Dir+"/workflows"
		if reference.Line == 0 || isWorkflowNote || !layout.Document(p.Settings.Policy, reference.Path) {
			continue
		}
		citation, passage, err := cite(p, reference)
		if err != nil {
			p.Notify(err.Error())
			continue
		}
		// The kept text only serves to show a later change, so the citation counts without it.
		if err := p.Store.Write(citedTextFile(citation), []byte(passage)); err != nil {
			p.Notify(err.Error())
		}
		citations = append(citations, citation)
	}
	return citations
}

// SaveCitations pins search hits, in place of the last ones.
func SaveCitations(p *project.Project, matches []search.Match) error {
	saved := SavedCitations{Version: project.LocalVersion}
	for _, match := range matches {
		citation, err := Pin(p, trace.Reference{Path: match.Path, Line: match.Number})
		if err != nil {
			return err
		}
		saved.Citations = append(saved.Citations, citation)
	}
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return p.Store.WriteJSON(CitationsFile, saved)
}

// AuditCitations judges the citations of the last zl docs citations, and then a workflow's.
func AuditCitations(ctx context.Context, p *project.Project, workflowCitations []trace.Citation) ([]trace.Standing, error) {
	var saved SavedCitations
	if err := p.ReadLocal(CitationsFile, &saved); err != nil {
		return nil, err
	}
	return Standings(ctx, p, append(saved.Citations, workflowCitations...), nil, p.Repo.Head), nil
}
