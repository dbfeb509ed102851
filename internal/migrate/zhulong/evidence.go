package zhulong

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const evidenceDir = planning.Dir + "/evidence"

// What Zhulong writes in place of an empty field.
const (
	notRecorded  = "Not recorded"
	noneRecorded = "None recorded"
)

// claimsByWorkflow reads the evidence records, oldest first, by the id that Zhulong gave their workflow.
func claimsByWorkflow(store *planning.Store) (map[string][]*workflow.Recorded, error) {
	entries, err := list(store, evidenceDir)
	if err != nil {
		return nil, err
	}
	claims := map[string][]*workflow.Recorded{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		data, err := datafile.Read(store.Path(evidenceDir + "/" + entry.Name()))
		if errors.Is(err, fs.ErrNotExist) { // a link that leads nowhere
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("reading Zhulong's evidence: %w", err)
		}
		record := evidenceRecord(text.Decode(data))
		if claim := record.claim(); claim.Summary != "" {
			id := record.get(workflowField)
			claims[id] = append(claims[id], claim)
		}
	}
	return claims, nil
}

// evidenceRecord is the Markdown of one record.
type evidenceRecord string

// The fields of a record.
var (
	summaryField  = field(`^# Evidence Record: (.*)`)
	followupField = field(`^## Follow-ups\s+[-*] \[.\] (.*)`)
	workflowField = bullet("Workflow")
	typeField     = bullet("Evidence type")
	commandField  = bullet("Command")
	resultField   = bullet("Result")
	sourcesField  = section("Specification Evidence")
	riskField     = section("Remaining Risk")
	rollbackField = section("Rollback")
)

// fieldPattern matches a field, with its value as the first group.
type fieldPattern func() *regexp.Regexp

func field(pattern string) fieldPattern {
	return text.Pattern("(?m)" + pattern)
}

func bullet(label string) fieldPattern { return field(`^[-*] ` + label + `: (.*)`) }

func section(title string) fieldPattern {
	return field(`^## ` + title + `[ \t]*\n((?s:.*?))(?:^## |\z)`)
}

func (r evidenceRecord) claim() *workflow.Recorded {
	return &workflow.Recorded{
		Summary:  r.get(summaryField),
		Type:     r.get(typeField),
		Command:  r.get(commandField),
		Result:   r.get(resultField),
		Sources:  r.sources(),
		Risk:     r.get(riskField),
		Rollback: r.get(rollbackField),
		Followup: strings.TrimSuffix(r.get(followupField), noneRecorded),
	}
}

func (r evidenceRecord) sources() []string {
	var sources []string
	for line := range strings.Lines(r.get(sourcesField)) {
		if source := strings.Trim(line, "-* \n"); source != "" && source != notRecorded {
			sources = append(sources, source)
		}
	}
	return sources
}

// get returns a field's value with secrets masked, or "".
func (r evidenceRecord) get(pattern fieldPattern) string {
	match := pattern().FindStringSubmatch(string(r))
	if match == nil {
		return ""
	}
	value := strings.TrimSpace(match[1])
	if value == notRecorded {
		return ""
	}
	return secret.Mask(value)
}
