package brief

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Changed labels a test that now expects something else.
const Changed = "changed"

const (
	// maxChangedTests is high, since the user's yes covers only the tests that they were shown.
	maxChangedTests = 20
	maxFailures     = 5
	maxRisks        = 3
	longestLine     = 240
)

func (v *Verdict) add(label, line, diff string) {
	v.Lines = append(v.Lines, Line{Label: label, Text: text.Clip(text.Line(line), longestLine), Diff: diff})
}

func (v *Verdict) addLines(j *judge.Judgement) {
	if regression := j.Verdict.Gate("regression"); regression.State == gates.Pass && j.Facts.Intent == workflow.Fix {
		test, rest, _ := strings.Cut(regression.Detail, " ")
		v.add("proved", shortName(test)+" "+rest, "")
	}
	for _, gate := range j.Verdict.Pressing() {
		v.addBlocking(j, gate)
	}
	v.addAgreed(j.Verdict)
	v.addRisks(j.Verdict)
	v.addExcused(j.Verdict.Gate("shortcuts"))
}

func (v *Verdict) addBlocking(j *judge.Judgement, gate gates.Gate) {
	if isStillToCome(j, gate) {
		return
	}
	findings := blockingFindings(gate)
	if len(findings) == 0 {
		v.add(labelOf(gate, gates.Finding{}), gate.Detail, "")
		return
	}
	limit := maxFailures
	if gate.ID == "tests" {
		limit = maxChangedTests
	}
	listed := findings[:min(len(findings), limit)]
	for _, finding := range listed {
		v.add(labelOf(gate, finding), describe(finding), finding.Diff)
	}
	maps.Copy(v.Listed, gates.TestEdits(listed))
	v.addMore(len(findings) - len(listed))
}

// isStillToCome reports whether a gate blocks only because the work has not got that far. The next step says so in its turn.
func isStillToCome(j *judge.Judgement, gate gates.Gate) bool {
	notBegun := gate.ID == "implementation" && len(j.Facts.Change) == 0 && len(j.Facts.Tasks)+len(j.Facts.Unfinished) == 0
	repeatsPlan := gate.ID == "verification" && gate.Next == j.Verdict.Gate("plan").Next
	return gate.ID == "acceptance" || gate.AwaitsCheck() || notBegun || repeatsPlan
}

// blockingFindings leaves out what is waived, and the risks that stand beside a gate's failures.
func blockingFindings(gate gates.Gate) []gates.Finding {
	if open := gate.Open(); len(open) > 0 {
		return withoutRepeatedDoubt(open)
	}
	return slices.DeleteFunc(slices.Clone(gate.Findings), func(f gates.Finding) bool { return f.Waived })
}

// withoutRepeatedDoubt drops the finding that sums up an inconclusive replay, where its tests are named one by one.
func withoutRepeatedDoubt(findings []gates.Finding) []gates.Finding {
	namesTests := slices.ContainsFunc(findings, func(f gates.Finding) bool { return f.Kind == evidence.Unjudged })
	return slices.DeleteFunc(slices.Clone(findings), func(f gates.Finding) bool { return namesTests && f.Kind == "" && f.Edit != "" })
}

func labelOf(gate gates.Gate, finding gates.Finding) string {
	isUnwritten := slices.Contains([]string{"plan", "implementation", "decisions", "verification", "codebase"}, gate.ID)
	switch {
	case finding.Kind == evidence.Expectation:
		return Changed
	case finding.Kind != "":
		return string(finding.Kind)
	case gate.NeedsUser:
		return "waiting"
	case finding.Message == "" && isUnwritten:
		return "to do"
	case gate.ID == "verification":
		return "failing"
	}
	return gate.ID
}

// describe gives a finding with its place. For a changed test it says what happened, and not how zl found out.
func describe(finding gates.Finding) string {
	description := finding.Message
	if finding.Kind != "" {
		name := shortName(finding.Test)
		description = name + ": " + finding.Explanation
		if rest, startsWithIt := strings.CutPrefix(finding.Explanation, "it "); startsWithIt {
			description = name + " " + rest
		}
	}
	if finding.Place() == "" {
		return description
	}
	return text.Clip(description, max(longestLine-len(finding.Place())-len(" ()"), longestLine/2)) + " (" + finding.Place() + ")"
}

// shortName drops the package from a Go test's id. The finding's place says where the test is.
func shortName(id string) string {
	if at := strings.Index(id, ".Test"); at >= 0 && !strings.ContainsAny(id[:at], " :") && !strings.Contains(id[at+1:], ".test") {
		return id[at+1:]
	}
	return id
}

func (v *Verdict) addMore(count int) {
	if count > 0 {
		v.add("", fmt.Sprintf("and %d more; --full or --json lists them", count), "")
	}
}

// addAgreed gives one line to each gate with findings that the user has let stand.
func (v *Verdict) addAgreed(verdict gates.Verdict) {
	for _, gate := range verdict {
		agreed := slices.DeleteFunc(withoutRepeatedDoubt(gate.Findings), func(f gates.Finding) bool { return !f.Waived })
		switch {
		case len(agreed) == 1:
			v.add("agreed", describe(agreed[0]), "")
		case len(agreed) > 1:
			v.add("agreed", fmt.Sprintf("%s, and %d more", describe(agreed[0]), len(agreed)-1), "")
		}
	}
}

// addExcused shows the lines that excuse themselves, since an agent can write the excuse.
func (v *Verdict) addExcused(shortcuts gates.Gate) {
	if shortcuts.State != gates.Pass {
		return // they are among its risks
	}
	listed := shortcuts.Findings[:min(len(shortcuts.Findings), maxRisks)]
	for _, finding := range listed {
		v.add("excused", describe(finding), "")
	}
	v.addMore(len(shortcuts.Findings) - len(listed))
}

// addRisks lists the first findings of the gates that do not block, one of each gate before a second of any.
// A risk without a finding is true of the project and not of this change, so zl doctor says it.
func (v *Verdict) addRisks(verdict gates.Verdict) {
	var firsts, others []gates.Finding
	for _, gate := range verdict {
		if gate.State == gates.Pass || gate.AwaitsCheck() || gate.ID == "consent" {
			continue
		}
		blocksOnAll := gate.Blocking && len(gate.Open()) == 0
		risks := slices.DeleteFunc(withoutRepeatedDoubt(gate.Findings), func(f gates.Finding) bool {
			return f.Waived || blocksOnAll || gate.Blocking && f.Key != ""
		})
		if len(risks) > 0 {
			firsts = append(firsts, risks[0])
			others = append(others, risks[1:]...)
		}
	}
	risks := slices.Concat(firsts, others)
	shown := len(risks)
	if shown > maxRisks {
		shown = maxRisks - 1
	}
	for _, risk := range risks[:shown] {
		v.add("risk", describe(risk), mutantDiff(risk))
	}
	v.addMore(len(risks) - shown)
}

// addAdvice turns the risks that an agent can remove into work.
func (v *Verdict) addAdvice(verdict gates.Verdict) {
	for _, gate := range verdict {
		if advice := gate.Advice(); advice != "" {
			v.add("to do", Briefly(advice), "")
		}
	}
}

// mutantDiff keeps the diff of a risk if it is one line for another, which says more than any wording.
func mutantDiff(risk gates.Finding) string {
	removed, added, _ := strings.Cut(risk.Diff, "\n")
	if risk.Kind != "" || !strings.HasPrefix(removed, "-") || strings.Contains(added, "\n") {
		return ""
	}
	return risk.Diff
}
