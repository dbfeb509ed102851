// Package requirement finds the requirements that documents define, in each format that zl knows.
package requirement

import (
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

// DefaultIDPattern matches the ids of requirements unless the settings give another.
const DefaultIDPattern = `(?:REQ|CR|FR|NFR|SC|BR)-\d+[a-z]?`

// The formats of a requirement.
const (
	PlainID       = "id"
	GSD           = "gsd"
	SpecKit       = "spec-kit"
	OpenSpec      = "openspec"
	Kiro          = "kiro"
	OpenFastTrace = "openfasttrace"
)

const (
	gsdFile        = ".planning/REQUIREMENTS.md"
	openSpecFolder = "openspec/specs"
)

// SpecFolders lists where other tools keep requirements, beside the document folders.
func SpecFolders() []string {
	return []string{gsdFile, openSpecFolder, ".kiro/specs", "REQUIREMENTS.md"}
}

// Label matches the word for a requirement in English, Chinese and Japanese.
const Label = `(?:Requirements?|需求|要求事項|要求|要件)`

// TitleID returns the short id of an OpenSpec requirement, which has only a title.
func TitleID(title string) string { return text.Slug(title, 80) }

// Find returns the requirements that name may mean: the one with that id, or else all with that short id.
func Find(requirements []trace.Requirement, name string) []trace.Requirement {
	name = prose.Plain(name)
	var byShortID []trace.Requirement
	for _, r := range requirements {
		if strings.EqualFold(r.ID, name) {
			return []trace.Requirement{r}
		}
		hasTitle := r.Format == OpenSpec && r.Short() == TitleID(name)
		if hasTitle || strings.EqualFold(r.Short(), name) {
			byShortID = append(byShortID, r)
		}
	}
	return byShortID
}
