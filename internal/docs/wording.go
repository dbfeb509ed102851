package docs

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/docs/ambiguity"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// wordlistsFile holds the project's own vague terms.
const wordlistsFile = planning.Dir + "/knowledge/ambiguity-wordlists.json"

type wordlists struct {
	Languages map[string]struct{ Ambiguous []ambiguity.VagueTerm }
}

// vagueTerms returns the built-in terms with the project's own.
func vagueTerms(p *project.Project) (ambiguity.Terms, error) {
	terms := ambiguity.BuiltIn()
	data, err := p.Read(wordlistsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return terms, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the project's vague terms: %w", err)
	}
	parsed, err := datafile.Parse(wordlistsFile, data)
	if err != nil {
		return nil, err
	}
	var own wordlists
	if err := parsed.Decode("wordlists", &own); err != nil {
		return nil, err
	}
	for language, list := range own.Languages {
		terms[language] = append(terms[language], list.Ambiguous...)
	}
	return terms, nil
}

// AuditAmbiguity finds the vague wording in the documents, and counts the files and lines that it read.
func AuditAmbiguity(p *project.Project) (found []ambiguity.Finding, fileCount, lineCount int, err error) {
	terms, err := vagueTerms(p)
	if err != nil {
		return nil, 0, 0, err
	}
	found = []ambiguity.Finding{}
	for _, name := range InFolders(p) {
		lines, readable := readOrSkip(p, name)
		if !readable {
			continue
		}
		found = append(found, ambiguity.Find(name, lines, terms)...)
		fileCount++
		lineCount += len(lines)
	}
	return found, fileCount, lineCount, nil
}
