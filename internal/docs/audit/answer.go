// Package audit checks the project's documents and what rests on them, and writes the reports:
// answers, wording, citations, golden questions, the trace of requirements, and the reports themselves.
package audit

import (
	"cmp"
	"os"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/answer"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// The files that the audits write and read.
const (
	knowledgeDir  = planning.Dir + "/knowledge/"
	AnswerFile    = planning.Dir + "/quality/ANSWER_AUDIT.json"
	AmbiguityFile = planning.Dir + "/quality/AMBIGUITY_AUDIT.json"
	// ProviderAnswerFile holds the document provider's last answer.
	ProviderAnswerFile = knowledgeDir + "RAG_QUERY_RESULT.md"
)

const formatVersion = 1

// AnswerOptions names the answer: its text, or else its file, or else the provider's last.
type AnswerOptions struct {
	Text   string
	File   string
	Strict bool
}

// AnswerVerdict is AnswerFile.
type AnswerVerdict struct {
	Version   int               `json:"version"`
	Status    gates.State       `json:"status"`
	Citations []trace.Reference `json:"citations"`
	Issues    []answer.Issue    `json:"issues"`
	// File is where the answer was read from. It is empty for one that was given as text.
	File string `json:"-"`
}

// Answer checks an answer's numbers against the text that it cites, and writes AnswerFile.
func Answer(p *project.Project, opts AnswerOptions) (AnswerVerdict, error) {
	if opts.Text != "" {
		verdict := JudgeAnswer(p, opts.Text, opts.Strict)
		return verdict, report.WriteJSON(p, AnswerFile, verdict)
	}
	file := cmp.Or(opts.File, ProviderAnswerFile)
	content, err := readAnswer(p, file)
	if err != nil {
		return AnswerVerdict{}, err
	}
	verdict := JudgeAnswer(p, content, opts.Strict)
	verdict.File = file
	return verdict, report.WriteJSON(p, AnswerFile, verdict)
}

// readAnswer looks for the file from the current folder, and then from the project's root.
func readAnswer(p *project.Project, file string) (string, error) {
	if data, err := os.ReadFile(file); err == nil {
		return text.Decode(data), nil
	}
	data, err := p.Store.Read(file)
	if err != nil {
		return "", fault.Failed("no_answer", "%s cannot be read", file).Then(`zl answer audit --answer "TEXT"`)
	}
	return text.Decode(data), nil
}

// JudgeAnswer holds an answer to what it cites, and writes nothing.
func JudgeAnswer(p *project.Project, content string, strict bool) AnswerVerdict {
	cited, issues := docs.AuditAnswer(p, content)
	verdict := AnswerVerdict{
		Version:   formatVersion,
		Status:    gates.Pass,
		Citations: append([]trace.Reference{}, cited...),
		Issues:    append([]answer.Issue{}, issues...),
	}
	switch {
	case len(cited) == 0:
		verdict.Status = riskOrFail(strict || p.Settings.Policy.Strict)
		verdict.Issues = []answer.Issue{{Citation: "answer", Detail: "cites no document"}}
	case len(issues) > 0:
		verdict.Status = gates.Fail
	}
	return verdict
}

// Failure is nil unless the answer fails.
func (v AnswerVerdict) Failure() *fault.Error {
	if v.Status != gates.Fail {
		return nil
	}
	return fault.Failed("unsupported_answer", "%s %s", v.Issues[0].Citation, v.Issues[0].Detail).
		Then(`find the passage with: zl docs query "WORDS"`)
}

func riskOrFail(strict bool) gates.State {
	if strict {
		return gates.Fail
	}
	return gates.Risk
}
