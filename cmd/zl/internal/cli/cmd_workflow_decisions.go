package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

type decisionsOptions struct {
	confirmed      list
	assumptions    list
	contradictions list
	openQuestions  list
	pending        string
	file           string
	id             string
}

func decisionsCommand() command {
	var opts decisionsOptions
	return command{
		name:    "decisions",
		summary: "Show or update the decision record",
		about:   `Each list that is given replaces that list, and "" empties it. The others stay. Lists are split at commas.`,
		example: `zl workflow decisions --confirmed "the limit is 30000" --open-questions ""`,
		flags: []cli.Flag{
			listFlag(&opts.confirmed, "confirmed", "a `LIST` of what the user decided"),
			listFlag(&opts.assumptions, "assumptions", "a `LIST` of what is taken for granted"),
			listFlag(&opts.contradictions, "contradictions", "a `LIST` of what disagrees"),
			listFlag(&opts.openQuestions, "open-questions", "a `LIST` of what the user has yet to answer"),
			stringFlag(&opts.pending, "material-decision-required", "`true` while a decision that matters is pending, false once it is made"),
			stringFlag(&opts.file, "file", "read the lists from a JSON or YAML `FILE`"),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runDecisions),
	}
}

type decisionsData struct {
	judge.Report
	Decisions *workflow.Decided `json:"decisions"`
}

func runDecisions(ctx context.Context, in *invocation, p *project.Project, opts decisionsOptions) error {
	update, err := opts.update(p)
	if err != nil {
		return err
	}
	if update.Empty() {
		j, err := judge.Judge(ctx, p, judge.Options{ID: opts.id})
		if err != nil {
			return err
		}
		showDecisions(in, "unchanged", j)
		return nil
	}
	j, err := lifecycle.Decide(ctx, p, judge.Options{ID: opts.id}, update)
	if err != nil {
		return err
	}
	showDecisions(in, "recorded", j)
	return nil
}

// update takes the lists of the file, and in their place those that flags give.
func (o decisionsOptions) update(p *project.Project) (lifecycle.DecisionUpdate, error) {
	update, err := lifecycle.ReadDecisions(p, o.file)
	if err != nil {
		return lifecycle.DecisionUpdate{}, err
	}
	replace := func(part *[]string, given list) {
		if len(given) > 0 {
			*part = given.phrases()
		}
	}
	replace(&update.Confirmed, o.confirmed)
	replace(&update.Assumptions, o.assumptions)
	replace(&update.Contradictions, o.contradictions)
	replace(&update.OpenQuestions, o.openQuestions)
	pending, err := choose("--material-decision-required", o.pending, "true", "false")
	if err != nil {
		return lifecycle.DecisionUpdate{}, err
	}
	if pending != "" {
		update.MaterialDecisionRequired = new(pending == "true")
	}
	return update, nil
}

func showDecisions(in *invocation, verb string, j *judge.Judgement) {
	in.data = decisionsData{Report: j.Report(), Decisions: j.Workflow.Decisions}
	section := func(title string, items []string) {
		in.say("%s %d", title, len(items))
		in.bullets(items)
	}
	record := cmp.Or(j.Workflow.Decisions, &workflow.Decided{})
	in.say("decisions %s %s", verb, j.Workflow.ID)
	section("open questions", record.OpenQuestions)
	section("contradictions", record.Contradictions)
	section("confirmed", record.Confirmed)
	section("assumptions", record.Assumptions)
	if len(j.Facts.Disputed) > 0 {
		section("contradictions in memory", j.Facts.Disputed)
	}
}
