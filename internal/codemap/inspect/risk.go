package inspect

import (
	"context"
	"fmt"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
)

// manyDependents is where a file counts as highly coupled.
const manyDependents = 5

// Ranking is the source files from the riskiest down.
type Ranking struct {
	Risks []graph.Risk `json:"risks"`

	Nodes int `json:"-"`
	Edges int `json:"-"`
	// Coupled counts the files with many dependents, and Entries the others that look like entry points.
	Coupled int `json:"-"`
	Entries int `json:"-"`
	// Lines describes each file.
	Lines  []string `json:"-"`
	Report string   `json:"-"`
}

// Rank ranks the source files, and writes a report.
func Rank(ctx context.Context, p *project.Project) (Ranking, error) {
	current, risks, err := codemap.Risks(ctx, p)
	if err != nil {
		return Ranking{}, err
	}
	ranking := Ranking{Risks: risks, Nodes: len(current.Nodes), Edges: len(current.Edges), Report: codemap.GraphFile(p, "GRAPH_RISK.md")}
	for _, risk := range risks {
		if risk.Dependents >= manyDependents {
			ranking.Coupled++
		} else if risk.Entry {
			ranking.Entries++
		}
		ranking.Lines = append(ranking.Lines, describeRisk(risk))
	}
	return ranking, report.Write(p, report.Report{
		File:    ranking.Report,
		Title:   "Graph risk",
		Status:  text.Count(len(risks), "file"),
		Details: ranking.Lines,
	})
}

func describeRisk(risk graph.Risk) string {
	tested := "no test reaches it"
	if risk.Tested {
		tested = "a test reaches it"
	}
	return fmt.Sprintf("%s score %d: %s, %s, %s",
		risk.File, risk.Score, text.Count(risk.Dependents, "dependent"), text.Count(risk.Commits, "recent commit"), tested)
}
