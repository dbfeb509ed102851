package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// expectedReport is a JSON file with a version and a list, and the command that writes it.
type expectedReport struct {
	file    string
	list    string
	command string
}

func expectedReports() []expectedReport {
	return []expectedReport{
		{file: docs.InventoryFile, list: "documents", command: "zl docs sync"},
		{file: docs.CitationsFile, list: "citations", command: `zl docs citations "QUESTION"`},
		{file: AnswerFile, list: "citations", command: `zl answer audit --answer "TEXT"`},
		{file: AmbiguityFile, list: "records", command: "zl ambiguity audit"},
		{file: matrix.File, list: "rows", command: "zl trace build"},
	}
}

func (r expectedReport) isWhole(p *project.Project) bool {
	data, err := p.Store.Read(r.file)
	if err != nil {
		return false
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text.Decode(data)), &fields); err != nil {
		return false
	}
	return fields["version"] != nil && bytes.HasPrefix(fields[r.list], []byte("["))
}

// StructureVerdict says how many of the document reports exist and are whole.
type StructureVerdict struct {
	Status   gates.State `json:"status"`
	Passed   int         `json:"passed"`
	Total    int         `json:"total"`
	Problems []string    `json:"problems"`

	// next writes the first report that is not whole.
	next string
}

// Structure checks the document reports.
func Structure(p *project.Project, strict bool) StructureVerdict {
	verdict := StructureVerdict{Status: gates.Pass, Problems: []string{}}
	for _, expected := range expectedReports() {
		verdict.Total++
		if expected.isWhole(p) {
			verdict.Passed++
			continue
		}
		verdict.Status = riskOrFail(strict)
		verdict.Problems = append(verdict.Problems, fmt.Sprintf("%s is missing or damaged; %s writes it", expected.file, expected.command))
		verdict.next = cmp.Or(verdict.next, expected.command)
	}
	return verdict
}

// Failure is nil unless the audit fails.
func (v StructureVerdict) Failure() *fault.Error {
	if v.Status != gates.Fail {
		return nil
	}
	return fault.Failed("incomplete", "%s", v.Problems[0]).Then("%s", v.next)
}
