package briefing

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// stateLines says where the work stands.
func stateLines(p *project.Project, about subject) []string {
	w, j := about.work, about.judged
	if w == nil {
		return idleLines(p)
	}
	terms := fmt.Sprintf("(%s, intent %s; it may change %s)", w.Kind, w.Intent, w.Effect())
	settings := p.Settings.Policy
	var lines labelledLines
	if j == nil {
		lines = labelledLines{"No workflow has been started " + terms + ". If the user asks for this work: `zl workflow run " + w.Kind + "`."}
	} else {
		lines = labelledLines{fmt.Sprintf("Workflow %s is %s %s.", w.ID, w.Status, terms), "Next: " + j.Steps()[0].Command}
		settings = j.Facts.Policy.Policy
	}

	lines.add("Request", text.Clip(w.Request, 400))
	lines.add("Allowed paths", w.Allow...)
	if j != nil && j.Facts.Grant != nil {
		lines.addContract(j.Facts.Grant.Contract(w.Milestone))
	}
	lines.add("Requirements", w.Requirements...)
	if j != nil {
		lines.addOpenGates(j.Verdict)
	}
	for _, name := range settings.CheckNames() {
		lines.add("Check "+text.Markdown(name), secret.Mask(settings.Checks[name].Run))
	}
	return lines
}

func idleLines(p *project.Project) []string {
	step, _ := grantStep(p) // zl next reports a grant that cannot be read
	if step != nil {
		return []string{"Unattended work: " + step.Reason + ".", "Next: " + step.Command}
	}
	const advice = `When the user asks for work, start one with its zl skill, or: zl debug "THEIR WORDS" --source user-message`
	return []string{"No workflow is active. " + advice}
}

type labelledLines []string

// add leaves out a line that would have nothing after its label.
func (l *labelledLines) add(label string, items ...string) {
	if joined := strings.Join(items, ", "); joined != "" {
		*l = append(*l, label+": "+text.Markdown(joined))
	}
}

func (l *labelledLines) addContract(contract *workflow.Contract) {
	if contract == nil {
		return
	}
	l.add("The contract's allowed paths", contract.AllowedPaths...)
	l.add("Permissions", cmp.Or(strings.Join(contract.Permissions.Names(), ", "), "none"))
	for _, criterion := range contract.Acceptance {
		l.add("Acceptance", criterion)
	}
}

func (l *labelledLines) addOpenGates(verdict gates.Verdict) {
	var open []string
	for _, gate := range verdict.Pressing() {
		open = append(open, gate.ID)
	}
	l.add("Open gates", cmp.Or(strings.Join(open, ", "), "none"))
	if first, blocked := verdict.Next(); blocked {
		l.add("First, "+first.ID, text.Clip(first.Detail, 160))
	}
}

func taskLines(j *judge.Judgement) []string {
	if j == nil || len(j.Board.Tasks) == 0 {
		return nil
	}
	all := j.Board.Tasks
	done := len(all.In(taskplan.Done))
	waiting := len(all.In(taskplan.Waiting))
	lines := []string{fmt.Sprintf("%d of %d done, %d waiting; the plan is %s", done, len(all), waiting, j.Board.File)}
	for _, task := range all.In(taskplan.Claimed, taskplan.Ready) {
		lines = append(lines, text.Markdown(task.String()))
	}
	return lines
}
