package cockpit

import (
	"context"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// answer is what the page says to "Can I merge this?".
type answer struct {
	// Tone is pass only for a yes.
	Tone     string
	Headline string
	// Scope says what the answer covers, and what it leaves out.
	Scope string
	Next  string
	// Unproven says that no gate blocks, and yet some code has no proof on record.
	Unproven bool
	// Judged is nil if there is nothing to judge.
	Judged *judge.Judgement
}

// answerFor judges the whole branch. Unfinished work comes first, since it holds the next step.
func answerFor(ctx context.Context, p *project.Project, base string) (answer, error) {
	active, err := judge.Active(ctx, p)
	if err != nil {
		return answer{}, err
	}
	if base == "" && active == nil {
		base = defaultBase(ctx, p)
	}
	reviewed, err := check.Review(ctx, p, check.ReviewOptions{Base: base})
	if fault.Is(err, "no_workflow") {
		return answer{Headline: "zl cannot say. No workflow is on record.", Next: "zl check"}, nil
	}
	if err != nil {
		return answer{}, err
	}
	if base != "" {
		return answerForBranch(reviewed.Judgement, base), nil
	}
	return answerForWorkflow(reviewed.Judgement, defaultBase(ctx, p)), nil
}

// defaultBase names the default branch, or on that branch its remote, if HEAD or the working tree may differ from it.
func defaultBase(ctx context.Context, p *project.Project) string {
	history := p.Repo.History()
	name, _ := history.DefaultBranch(ctx)
	if name == "" {
		return ""
	}
	if name != p.Repo.Branch {
		for _, base := range []string{"origin/" + name, name} {
			if history.MergeBase(ctx, base, p.Repo.Head) != "" {
				return base
			}
		}
		return ""
	}
	if fork := history.MergeBase(ctx, "origin/"+name, p.Repo.Head); fork != "" && fork != p.Repo.Head {
		return "origin/" + name
	}
	return ""
}

func fromGates(j *judge.Judgement, scope string) answer {
	a := answer{Tone: "pass", Headline: "Yes. No gate blocks.", Scope: scope, Judged: j}
	if gate, blocked := j.Verdict.Next(); blocked {
		a.Tone = "fail"
		a.Headline = "No. Blocked by " + text.Count(len(j.Verdict.Blocking()), "gate") + "."
		a.Next = gate.NextForUser()
	}
	return a
}

// unsure takes the place of a yes that the record does not bear out.
func (a answer) unsure(headline, next string) answer {
	if a.Tone == "pass" {
		a.Tone = "risk"
		a.Headline = headline
		a.Next = next
	}
	return a
}

func answerForBranch(j *judge.Judgement, base string) answer {
	a := fromGates(j, "This covers everything since "+base+", by the runs on record. The page runs nothing itself.")
	isCode := func(f gates.Finding) bool { return !layout.Prose(j.Facts.Policy.Policy, f.Path) }
	if slices.ContainsFunc(j.Verdict.Gate("governed").Findings, isCode) {
		a.Unproven = true
		return a.unsure("zl cannot say. Some code changed outside any workflow.", "zl completion-check --base "+shell.Quote(base)+" --rerun")
	}
	return a
}

// answerForWorkflow is for a workflow that is unfinished, or for a checkout with no base to judge a branch from.
func answerForWorkflow(j *judge.Judgement, base string) answer {
	scope := "This covers only the workflow below, and no other commit."
	if base == "" {
		scope += " To cover a branch: zl cockpit build --base REF"
	}
	a := fromGates(j, scope)
	switch {
	case !j.Workflow.Ended():
		return a.unsure("Not yet. The workflow is still to be completed.", "zl workflow complete")
	case j.Workflow.Effect() != workflow.ChangesCode:
		return a.unsure("zl cannot say. The latest workflow proved no code.", "zl cockpit build --base REF")
	}
	return a
}
