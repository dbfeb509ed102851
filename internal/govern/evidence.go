package govern

import (
	"cmp"
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// Record adds an entry to a workflow's evidence. If its command is a declared
// check, zl runs that check afresh; any other command is stored as a claim.
func (p *Project) Record(ctx context.Context, id string, record workflow.Recorded) (*Checked, error) {
	w, err := p.selectToChange(id)
	if err = cmp.Or(err, p.validTargets(record.Writebacks)); err != nil {
		return nil, err
	}
	var named []string
	for name, check := range w.Policy.Settings.With(p.Settings.Policy).Checks {
		if shell.Includes(record.Command, check.Run) {
			named = append(named, name)
		}
	}
	for _, field := range []*string{&record.Summary, &record.Type, &record.Command, &record.Result, &record.Risk, &record.Rollback, &record.Followup} {
		*field = stored(*field)
	}
	if record.Citations, err = p.pinSources(record.Sources); err != nil {
		return nil, err
	}
	for _, retracted := range record.Retracts {
		if !slices.ContainsFunc(w.Citations(), func(c trace.Citation) bool { return c.String() == retracted }) {
			return nil, fault.Failed("bad_citation", "the workflow does not cite %s", retracted).Then("zl citation-audit")
		}
	}
	record.Sources = storedAll(record.Sources)
	if len(named) == 0 {
		j, err := p.record(ctx, id, func(*Judgement) ([]workflow.Event, error) { return one(&record, nil) })
		return &Checked{Judgement: j}, err
	}
	// A target outside .planning changes how it is fingerprinted, which must happen before the run.
	if slices.ContainsFunc(record.Writebacks, func(target string) bool {
		return !strings.HasPrefix(target, planning.Dir+"/") && !slices.Contains(w.Writebacks, target)
	}) {
		early := &workflow.Recorded{Summary: record.Summary, Writebacks: record.Writebacks}
		if _, err := p.record(ctx, id, func(*Judgement) ([]workflow.Event, error) { return one(early, nil) }); err != nil {
			return nil, err
		}
	}
	return p.checkWorkflow(ctx, w, CheckOptions{Afresh: named}, func(_ *Judgement, outcomes []Outcome) ([]workflow.Event, error) {
		observed := "passed"
		for _, outcome := range outcomes {
			if slices.Contains(named, outcome.Check) {
				if record.Runs = append(record.Runs, outcome.ID); !outcome.OK() {
					observed = "failed"
				}
			}
		}
		if claimed := claim(record.Result); claimed != "" && claimed != observed {
			return nil, fault.Failed("result_contradicted", "--result says %q, but zl ran the check and it %s", record.Result, observed).Then("zl check")
		}
		record.Result = cmp.Or(record.Result, observed)
		return one(&record, nil)
	})
}

// claim reads a stated result as passed or failed, or returns "" if it says neither.
func claim(result string) string {
	result = regexp.MustCompile(`\b(0|no|zero|without) (tests? )?(fail|error)\w*|\b(fail|error)\w*[:=] ?0\b`).ReplaceAllString(strings.ToLower(result), "")
	switch {
	case regexp.MustCompile(`^(fail|error|red\b|not (ok|pass)|did not pass)|\b[1-9]\d* (tests? )?fail|失败|失敗|不合格|[不未]通过`).MatchString(result):
		return "failed"
	case regexp.MustCompile(`\b(pass(ed|es|ing)?|ok|success\w*|succeeded|green|complete\w*|verified|accepted)\b|通过|成功|合格`).MatchString(result):
		return "passed"
	}
	return ""
}

// RunExtra runs and records a command that is no declared check. It proves nothing to the gates.
func (p *Project) RunExtra(ctx context.Context, id, command string, limit time.Duration) (*Checked, error) {
	w, err := p.selectToChange(id)
	if err != nil {
		return nil, err
	}
	if w.Ended() {
		return nil, w.ErrEnded()
	}
	s, unlock, err := p.newSession(ctx, p.Store, &ledgerJournal{project: p, id: w.ID}, CheckOptions{})
	if err != nil {
		return nil, err
	}
	defer unlock()
	// A declared check counts as itself under any name, or its failure could be hidden.
	for _, name := range s.Facts.Policy.CheckNames() {
		if shell.Same(command, s.Facts.Policy.Checks[name].Run) {
			err := s.run(ctx, name)
			return &Checked{s.Judgement, s.outcomes}, err
		}
	}
	check := planning.NewCheck("", command)
	check.Timeout = limit.String()
	run, err := s.runner.Run(ctx, "", check)
	if err != nil {
		return nil, err
	}
	run.Content = s.view.fingerprint
	s.report(run)
	record := &workflow.Recorded{Summary: "extra command", Type: "run", Command: run.Command, Result: run.Summary(), Runs: []string{run.ID}}
	err = s.rescan(context.WithoutCancel(ctx), &workflow.Ran{Run: run}, record)
	return &Checked{s.Judgement, s.outcomes}, cmp.Or(err, ctx.Err())
}

// Target finds the file that --issue, --debug or --phase means: a path, or a
// name in folder. typed is the value as a project path, if it can be one.
func (p *Project) Target(folder, value, typed string) string {
	in := path.Join(planning.Dir, folder, value)
	for _, candidate := range []string{typed, value, in, in + ".md", in + "/VALIDATION.md", in + "/SUMMARY.md", in + "/README.md"} {
		if info, err := os.Stat(p.Store.Path(candidate)); err == nil && !info.IsDir() {
			return candidate
		}
	}
	if strings.Contains(value, "/") {
		return typed
	}
	return strings.TrimSuffix(in, ".md") + ".md"
}

// validTargets refuses to write results into code, or into zl's own files.
func (p *Project) validTargets(targets []string) error {
	var reserved []string
	for _, folder := range []string{"workflows", "goals", "evidence", "policies", "rules", "local", "context"} {
		reserved = append(reserved, planning.Dir+"/"+folder)
	}
	for _, target := range targets {
		inside, err := p.Store.Inside(p.Store.Path(target))
		if err != nil {
			return err
		}
		if info, err := os.Stat(p.Store.Path(inside)); err == nil && info.IsDir() || !strings.EqualFold(path.Ext(inside), ".md") || glob.Match(reserved, inside) ||
			layout.Test(p.Settings.Policy, inside) {
			return fault.Failed("invalid_target", "%s cannot carry a result", target).Then("name a Markdown file, such as %s/issues/CR-017.md", planning.Dir)
		}
		if data, _ := p.Store.Read(inside); slices.Contains(data, 0) {
			return fault.Failed("invalid_target", "%s is not UTF-8 text, so zl cannot add to it", target).Then("save it as UTF-8")
		}
	}
	return nil
}
