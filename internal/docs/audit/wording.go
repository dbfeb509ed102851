package audit

import (
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/ambiguity"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
)

// WordingVerdict is AmbiguityFile.
type WordingVerdict struct {
	Version int                 `json:"version"`
	Status  gates.State         `json:"status"`
	Files   int                 `json:"files_scanned"`
	Hits    int                 `json:"ambiguity_hits"`
	Density float64             `json:"ambiguity_density"`
	Records []ambiguity.Finding `json:"records"`
}

// Wording finds the wording that no test can check, and writes AmbiguityFile.
func Wording(p *project.Project, strict bool) (WordingVerdict, error) {
	found, files, lines, err := docs.AuditAmbiguity(p)
	if err != nil {
		return WordingVerdict{}, err
	}
	verdict := WordingVerdict{
		Version: formatVersion,
		Status:  WordingState(len(found), strict),
		Files:   files,
		Hits:    len(found),
		Density: float64(len(found)) / float64(max(lines, 1)),
		Records: found,
	}
	return verdict, report.WriteJSON(p, AmbiguityFile, verdict)
}

// WordingState weighs a number of vague terms.
func WordingState(hits int, strict bool) gates.State {
	if hits == 0 {
		return gates.Pass
	}
	return riskOrFail(strict)
}

// VagueWording is the failure of documents whose WordingState is FAIL.
func VagueWording(hits int) error {
	return fault.Failed("vague_wording", "the documents use %s", text.Count(hits, "vague term")).
		Then("reword what zl ambiguity audit lists")
}
