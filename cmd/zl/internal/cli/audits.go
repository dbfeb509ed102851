package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const (
	quality        = planning.Dir + "/quality/"
	answerAudit    = quality + "ANSWER_AUDIT.json"
	ambiguityAudit = quality + "AMBIGUITY_AUDIT.json"
	auditVersion   = 1
)

func auditGroup(name, summary, example string, run func(*invocation, *govern.Project) error, flags ...cli.Flag) command {
	return command{name: name, summary: summary, sub: []command{{name: "audit", summary: summary, example: example, flags: append(flags, strictFlag()), run: with(run)}}}
}

func answerCommands() command {
	return auditGroup("answer", "Check an answer's numbers against the text that it cites", `zl answer audit --answer "The limit is 30,000 (docs/refunds.md:3)"`,
		auditAnswer, str("answer", "the answer's `TEXT`"), str("from", "the `FILE` that holds it; by default the provider's last answer"))
}

func ambiguityCommands() command {
	return auditGroup("ambiguity", "Find wording that no test can check", "zl ambiguity audit", auditAmbiguity)
}

func structureCommands() command {
	return auditGroup("structure", "Check that the document reports exist and are whole", "zl structure audit", auditStructure)
}

// saveAudit makes data the command's result, and stores it.
func (in *invocation) saveAudit(p *govern.Project, name string, data any) error {
	in.data = data
	in.wrote(p, name)
	in.say(noHeavyRefresh)
	return cmp.Or(p.Store.Prepare(), p.Store.WriteJSON(name, data))
}

type answerVerdict struct {
	Version   int               `json:"version"`
	Status    gates.State       `json:"status"`
	Citations []trace.Reference `json:"citations"`
	Issues    []trace.Issue     `json:"issues"`
}

func judgeAnswer(p *govern.Project, answer string) answerVerdict {
	cited, issues := trace.AuditAnswer(answer, p.Store.Exists, p.ReadDocument)
	v := answerVerdict{auditVersion, passOrFail(len(issues) == 0), append([]trace.Reference{}, cited...), append([]trace.Issue{}, issues...)}
	if len(cited) == 0 {
		v.Status, v.Issues = riskOrFail(p.Strict || p.Settings.Policy.Strict), []trace.Issue{{Citation: "answer", Detail: "cites no document"}}
	}
	return v
}

func riskOrFail(strict bool) gates.State {
	return map[bool]gates.State{true: gates.Fail, false: gates.Risk}[strict]
}

func auditAnswer(in *invocation, p *govern.Project) error {
	answer, source := in.flags.String("answer"), "--answer"
	if answer == "" {
		source = cmp.Or(in.flags.String("from"), providerAnswer)
		data, err := os.ReadFile(source)
		if err != nil {
			data, err = p.Store.Read(source)
		}
		if err != nil {
			return fault.Failed("no_answer", "%s cannot be read", source).Then(`zl answer audit --answer "TEXT"`)
		}
		answer = text.Decode(data)
	}
	v := judgeAnswer(p, answer)
	in.say("answer audit %s", v.Status)
	in.say("source %s", source)
	in.say("citations %d", len(v.Citations))
	for _, issue := range v.Issues {
		in.say("%s %s %s", v.Status, issue.Citation, issue.Detail)
	}
	if err := in.saveAudit(p, answerAudit, v); err != nil || v.Status != gates.Fail {
		return err
	}
	return in.failed(fault.Failed("unsupported_answer", "%s %s", v.Issues[0].Citation, v.Issues[0].Detail).Then(`find the passage with: zl docs query "WORDS"`))
}

func judgeWording(in *invocation, hits int) (gates.State, error) {
	switch {
	case hits == 0:
		return gates.Pass, nil
	case in.flags.Bool("strict"):
		return gates.Fail, fault.Failed("vague_wording", "the documents use %s", text.Count(hits, "vague term")).Then("reword what zl ambiguity audit lists")
	}
	return gates.Risk, nil
}

func auditAmbiguity(in *invocation, p *govern.Project) error {
	found, files, lines, err := p.AuditAmbiguity()
	if err != nil {
		return err
	}
	state, failure := judgeWording(in, len(found))
	density := float64(len(found)) / float64(max(lines, 1))
	in.say("ambiguity audit %s", state)
	in.say("files %d", files)
	in.say("ambiguity hits %d", len(found))
	in.say("ambiguity density %.6f", density)
	for _, a := range found[:min(len(found), 50)] {
		in.say("- %s:%d %s (%s): %s", a.Path, a.Line, a.Term, a.Category, a.Excerpt)
	}
	return cmp.Or(in.saveAudit(p, ambiguityAudit, struct {
		Version int               `json:"version"`
		Status  gates.State       `json:"status"`
		Files   int               `json:"files_scanned"`
		Hits    int               `json:"ambiguity_hits"`
		Density float64           `json:"ambiguity_density"`
		Records []trace.Ambiguity `json:"records"`
	}{auditVersion, state, files, len(found), density, found}), failure)
}

func auditStructure(in *invocation, p *govern.Project) error {
	reports := []struct{ path, list, command string }{
		{govern.InventoryFile, "documents", "zl docs sync"}, {govern.CitationsFile, "citations", `zl docs citations "QUESTION"`},
		{answerAudit, "citations", `zl answer audit --answer "TEXT"`}, {ambiguityAudit, "records", "zl ambiguity audit"}, {govern.MatrixFile, "rows", "zl trace build"},
	}
	problems, next := []string{}, ""
	for _, report := range reports {
		var fields map[string]json.RawMessage
		if json.Unmarshal([]byte(p.ReadText(report.path)), &fields) != nil || fields["version"] == nil || !strings.HasPrefix(string(fields[report.list]), "[") {
			problems, next = append(problems, fmt.Sprintf("%s is missing or damaged; %s writes it", report.path, report.command)), cmp.Or(next, report.command)
		}
	}
	passed, state := len(reports)-len(problems), gates.Pass
	if len(problems) > 0 {
		state = riskOrFail(p.Strict)
	}
	in.data = struct {
		Status   gates.State `json:"status"`
		Passed   int         `json:"passed"`
		Total    int         `json:"total"`
		Problems []string    `json:"problems"`
	}{state, passed, len(reports), problems}
	in.say("structure audit %s", state)
	in.say("structure compliance rate %.2f", float64(passed)/float64(len(reports)))
	in.say("passed %d/%d", passed, len(reports))
	for _, problem := range problems {
		in.say("FAIL %s", problem)
	}
	if in.say(noHeavyRefresh); state == gates.Fail {
		return in.failed(fault.Failed("incomplete", "%s", problems[0]).Then("%s", next))
	}
	return nil
}
