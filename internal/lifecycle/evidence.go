package lifecycle

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// RecordEvidence adds an entry to a workflow's evidence. If its command is a declared
// check, zl runs that check afresh; any other command is stored as a claim.
func RecordEvidence(ctx context.Context, p *project.Project, options judge.Options, entry workflow.Recorded) (*check.Result, error) {
	w, err := checkout.SelectToChange(p, options.ID)
	if err != nil {
		return nil, err
	}
	var named []string
	for name, declared := range w.Policy.Settings.With(p.Settings.Policy).Checks {
		if shell.Includes(entry.Command, declared.Run) {
			named = append(named, name)
		}
	}
	entry, err = storableEntry(p, w, entry)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		j, err := record.Do(ctx, p, options, record.Events(&entry))
		if err != nil {
			return nil, err
		}
		return &check.Result{Judgement: j}, nil
	}

	// A target outside .planning changes how it is fingerprinted, which must happen before the run.
	isNewOutside := func(target string) bool {
		return !strings.HasPrefix(target, planning.Dir+"/") && !slices.Contains(w.Writebacks, target)
	}
	if slices.ContainsFunc(entry.Writebacks, isNewOutside) {
		targets := &workflow.Recorded{Summary: entry.Summary, Writebacks: entry.Writebacks}
		if _, err := record.Do(ctx, p, options, record.Events(targets)); err != nil {
			return nil, err
		}
	}
	return check.RunWorkflow(ctx, p, w, check.Options{Options: options, Afresh: named}, func(result *check.Result) ([]workflow.Event, error) {
		return observedEntry(entry, named, result.Runs)
	})
}

// storableEntry checks an entry, masks its texts and pins its sources.
func storableEntry(p *project.Project, w *workflow.Workflow, entry workflow.Recorded) (workflow.Recorded, error) {
	if err := validTargets(p, entry.Writebacks); err != nil {
		return workflow.Recorded{}, err
	}
	citations, err := docs.PinSources(p, entry.Sources)
	if err != nil {
		return workflow.Recorded{}, err
	}
	for _, retracted := range entry.Retracts {
		if !slices.ContainsFunc(w.Citations(), func(c trace.Citation) bool { return c.String() == retracted }) {
			return workflow.Recorded{}, fault.Failed("bad_citation", "the workflow does not cite %s", retracted).Then("zl citation-audit")
		}
	}
	entry.Citations = citations
	entry.Sources = secret.Excerpts(entry.Sources)
	for _, field := range []*string{&entry.Summary, &entry.Type, &entry.Command, &entry.Result, &entry.Risk, &entry.Rollback,
		&entry.Followup} {
		*field = secret.Excerpt(*field)
	}
	return entry, nil
}

const (
	resultPassed = "passed"
	resultFailed = "failed"
)

// observedEntry ties an entry to the runs of the checks that it names, and refuses a stated result that they contradict.
func observedEntry(entry workflow.Recorded, named []string, outcomes []check.Outcome) ([]workflow.Event, error) {
	observed := resultPassed
	for _, outcome := range outcomes {
		if !slices.Contains(named, outcome.Check) {
			continue
		}
		entry.Runs = append(entry.Runs, outcome.ID)
		if !outcome.OK() {
			observed = resultFailed
		}
	}
	if stated := statedResult(entry.Result); stated != "" && stated != observed {
		return nil, fault.Failed("result_contradicted", "--result says %q, but zl ran the check and it %s", entry.Result, observed).
			Then("zl check")
	}
	entry.Result = cmp.Or(entry.Result, observed)
	return []workflow.Event{&entry}, nil
}

// statedResult reads someone's words as passed or failed, or returns "" if they say neither.
func statedResult(words string) string {
	noFailures := regexp.MustCompile(`\b(0|no|zero|without) (tests? )?(fail|error)\w*|\b(fail|error)\w*[:=] ?0\b`)
	failure := regexp.MustCompile(`^(fail|error|red\b|not (ok|pass)|did not pass)|\b[1-9]\d* (tests? )?fail|失败|失敗|不合格|[不未]通过`)
	success := regexp.MustCompile(`\b(pass(ed|es|ing)?|ok|success\w*|succeeded|green|complete\w*|verified|accepted)\b|通过|成功|合格`)
	words = noFailures.ReplaceAllString(strings.ToLower(words), "")
	switch {
	case failure.MatchString(words):
		return resultFailed
	case success.MatchString(words):
		return resultPassed
	}
	return ""
}
