package govern

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// CheckOptions says what zl check is to run.
type CheckOptions struct {
	ID string
	// Base and Intent describe a bare change. A workflow has its own.
	Base, Intent string
	// Only runs these checks, due or not, and no others.
	Only []string
	// Force ignores earlier results, and Afresh does so for some checks.
	Force  bool
	Afresh []string
}

// Outcome is a run as a user is told of it.
type Outcome struct {
	evidence.Run
	// Cached says that the run is an earlier pass on the same content.
	Cached   bool
	Excerpts []evidence.Excerpt
	Log      string
}

// Checked is the verdict after zl check, with the runs behind it.
type Checked struct {
	*Judgement
	Runs []Outcome
}

// A journal is where runs are recorded: a workflow's ledger, or a cache for a bare change.
type journal interface {
	// add records events and returns the verdict after them.
	add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*Judgement, error)
	leftovers() []git.File
}

type ledgerJournal struct {
	project *Project
	id      string
	latest  *Judgement
}

func (l *ledgerJournal) add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (j *Judgement, err error) {
	l.latest, err = l.project.recordOn(ctx, l.id, worktree, func(*Judgement) ([]workflow.Event, error) { return events, nil })
	return l.latest, err
}

func (l *ledgerJournal) leftovers() []git.File { return l.latest.Workflow.Leftovers }

// Check runs the checks and replays that are due, records them, and judges.
// Outside a workflow it judges the bare change and leaves nothing in the project.
func (p *Project) Check(ctx context.Context, options CheckOptions) (*Checked, error) {
	w, err := p.Active()
	if options.ID != "" {
		w, err = workflow.Open(p.Store, options.ID)
	}
	switch {
	case err != nil:
		return nil, err
	case w == nil:
		for _, step := range p.unattached() {
			p.Notify("judging without a workflow; " + step.Command + ": " + step.Reason)
		}
		return p.checkBare(ctx, options)
	case options.Base != "" || options.Intent != "" && options.Intent != w.Intent:
		return nil, fault.Failed("workflow_active", "workflow %s is active, and has its own base and intent", w.ID).Then("zl check")
	}
	return p.checkWorkflow(ctx, w, options, func(j *Judgement, _ []Outcome) ([]workflow.Event, error) {
		if w := j.Workflow; len(w.Records) == 0 {
			return one(&workflow.Recorded{Summary: cmp.Or(w.Request, w.Kind), Type: "verification"}, nil)
		}
		if j.Workflow.Status == workflow.Stopped {
			return one(&workflow.Resumed{}, nil)
		}
		if !j.Facts.HasEvidence || len(j.Facts.UnwrittenFiles) > 0 || len(j.view.news(&j.Workflow.State)) > 0 {
			return nil, save(j)
		}
		return nil, nil
	})
}

// checkWorkflow proves a workflow, and then lets conclude add to its record.
func (p *Project) checkWorkflow(ctx context.Context, w *workflow.Workflow, options CheckOptions, conclude func(*Judgement, []Outcome) ([]workflow.Event, error)) (*Checked, error) {
	if w.Ended() {
		return nil, w.ErrEnded()
	}
	if w.Break() != nil {
		j, err := p.Judge(ctx, w.ID)
		return &Checked{Judgement: j}, err
	}
	s, unlock, err := p.newSession(ctx, p.Store, &ledgerJournal{project: p, id: w.ID}, options)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if w.Status == workflow.Stopped {
		err = s.add(ctx, &workflow.Resumed{})
	}
	if err == nil && (w.Effect() == workflow.ChangesCode || w.Spec().Observes || len(w.Requirements) > 0 || options.Force || len(options.Only)+len(options.Afresh) > 0) {
		err = s.prove(ctx)
	}
	if err == nil {
		traced, traceErr := p.traced(s.Judgement)
		mapped, mapErr := p.mapped(ctx, s.Judgement)
		if err = cmp.Or(traceErr, mapErr); err == nil && len(traced)+len(mapped) > 0 {
			err = s.add(ctx, append(traced, mapped...)...)
		}
	}
	if err != nil {
		return &Checked{s.Judgement, s.outcomes}, err
	}
	if _, err := p.recordOn(ctx, w.ID, s.worktree, func(j *Judgement) ([]workflow.Event, error) { return conclude(j, s.outcomes) }); err != nil {
		return &Checked{s.Judgement, s.outcomes}, err
	}
	err = s.add(ctx)
	return &Checked{s.Judgement, s.outcomes}, err
}

// session is one call of zl check.
type session struct {
	*Judgement
	project  *Project
	journal  journal
	options  CheckOptions
	worktree git.Worktree
	runner   evidence.Runner
	outcomes []Outcome
	replayed bool
}

// newSession waits for any other check of this project. home holds the lock, the logs and the caches.
func (p *Project) newSession(ctx context.Context, home *planning.Store, j journal, options CheckOptions) (s *session, unlock func(), err error) {
	if os.Getenv(evidence.RunningIn) == p.Repo.Dir {
		return nil, nil, fault.Failed("nested_check", "a check of this project calls zl check, which would wait for itself").Then("take zl out of that check's command")
	}
	if unlock, err = home.Lock(ctx, "check", func() { p.Notify("waiting for another zl check to finish") }); err != nil {
		return nil, nil, err
	}
	s = &session{project: p, journal: j, options: options, runner: evidence.Runner{Repo: p.Repo, Force: options.Force, Watch: p.Watch}}
	if s.runner.Dir, err = home.Folder(planning.LocalDir); err == nil {
		if s.runner.Temp, err = p.temp(); err == nil {
			err = s.rescan(ctx)
		}
	}
	if err != nil {
		unlock()
	}
	return s, unlock, err
}

func (s *session) rescan(ctx context.Context, events ...workflow.Event) (err error) {
	if s.worktree, err = s.project.Scan(ctx); err != nil {
		return err
	}
	return s.add(ctx, events...)
}

func (s *session) add(ctx context.Context, events ...workflow.Event) error {
	j, err := s.journal.add(ctx, s.worktree, events...)
	if err == nil {
		s.Judgement, s.runner.Policy, s.runner.Files = j, j.Facts.Policy.Policy, j.view.files
	}
	return err
}

func (s *session) check(name string) gates.Check {
	return s.Facts.Checks[slices.IndexFunc(s.Facts.Checks, func(c gates.Check) bool { return c.Name == name })]
}

func (s *session) prove(ctx context.Context) error {
	declared := s.Facts.Policy.CheckNames()
	for _, name := range s.options.Only {
		if !slices.Contains(declared, name) {
			return fault.Usage("there is no check %q; %s", name, text.Choices(name, declared))
		}
	}
	names := slices.DeleteFunc(declared, func(name string) bool {
		if only := s.project.only; len(only) > 0 && !slices.Contains(only, name) {
			return true
		}
		if len(s.options.Only) > 0 {
			return !slices.Contains(s.options.Only, name)
		}
		return !s.check(name).Due && !s.options.Force && !slices.Contains(s.options.Afresh, name)
	})
	for _, name := range names {
		if run, ran := s.check(name).Latest(); ran && run.OK() && !s.options.Force && !slices.Contains(s.options.Afresh, name) {
			s.outcomes = append(s.outcomes, Outcome{Run: run, Cached: true})
		} else if err := s.run(ctx, name); err != nil {
			return err
		}
	}
	// One check can reveal that a file which another counted as source is a leftover.
	for _, earlier := range s.outcomes {
		if earlier.OK() && len(s.check(earlier.Check).Runs) == 0 {
			if err := s.run(ctx, earlier.Check); err != nil {
				return err
			}
		}
	}
	for _, name := range names {
		if err := s.replay(ctx, name); err != nil {
			return err
		}
	}
	if s.replayed { // a replay's key pins the content that it saw, so an edit meanwhile voids it
		return s.rescan(ctx)
	}
	return nil
}

// run executes a check and records it, even if it was interrupted.
func (s *session) run(ctx context.Context, name string) error {
	p, before, check := s.project, s.view, s.Facts.Policy.Checks[name]
	run, err := s.runner.Run(ctx, name, check)
	if err != nil {
		return err
	}
	keepGoing := context.WithoutCancel(ctx)
	if s.worktree, err = p.Scan(keepGoing); err != nil {
		return err
	}
	var writebacks []string
	if s.Workflow != nil {
		writebacks = s.Workflow.Writebacks
	}
	run.Leftovers = leftBehind(before.worktree, s.worktree, s.journal.leftovers(), s.Facts.Policy.Policy)
	isSource := sourceFilter(slices.Concat(s.journal.leftovers(), run.Leftovers))
	tested := func(tree git.Tree) git.Tree {
		return p.withoutWritebacks(tree, writebacks).Filter(func(f git.File) bool {
			return isSource(f) && glob.Match(check.Paths, f.Path) && !slices.ContainsFunc(run.Leftovers, func(left git.File) bool { return left.Path == f.Path })
		})
	}
	run.Content = p.Repo.Fingerprint(tested(before.files))
	if changed := git.Diff(tested(before.files), tested(s.worktree.Files)); len(changed) > 0 {
		// Recorded against the content that is there now, the run says why it does not count.
		run.Content = p.Repo.Fingerprint(tested(s.worktree.Files))
		run.Problem = cmp.Or(run.Problem, "source changed while it ran: "+text.Some(git.Tree(git.After(changed)).Paths()))
	}
	s.report(run)
	return cmp.Or(s.add(keepGoing, &workflow.Ran{Run: run}), ctx.Err())
}

func (s *session) report(run evidence.Run) {
	outcome := Outcome{Run: run}
	if !run.OK() {
		outcome.Excerpts, outcome.Log = s.runner.Explain(run)
	}
	s.outcomes = append(slices.DeleteFunc(slices.Clone(s.outcomes), func(o Outcome) bool { return o.Check == run.Check }), outcome)
}

// leftBehind lists the untracked files that a run wrote. Snapshots are source,
// and so is untracked code that was there before and that no run is known to write.
func leftBehind(before, after git.Worktree, known []git.File, settings planning.Policy) []git.File {
	isSource := sourceFilter(known)
	var left []git.File
	for _, c := range git.Diff(before.Files, after.Files) {
		file := git.File{Path: c.Path, Blob: c.New}
		writtenBefore := slices.ContainsFunc(known, func(f git.File) bool { return f.Path == c.Path })
		if after.Untracked[c.Path] && isSource(file) && !layout.Test(settings, c.Path) && !layout.Harness(settings, c.Path) &&
			(c.Old == "" || writtenBefore || layout.Output(c.Path)) {
			left = append(left, file)
		}
	}
	return left
}

func (s *session) replay(ctx context.Context, name string) error {
	check := s.check(name)
	run, ran := check.Latest()
	if !ran || !check.HasTests || s.Facts.Effect() != workflow.ChangesCode {
		return nil
	}
	runner := s.runner
	replays := runner.Replays(s.subjects[name], check.Runs)
	defer replays.Close()
	for _, kind := range []evidence.ReplayKind{evidence.Base, evidence.OldTests, evidence.NewTests} {
		due := map[evidence.ReplayKind]bool{evidence.Base: len(run.Failures) > 0, evidence.OldTests: check.TouchesTests, evidence.NewTests: s.Facts.Intent == workflow.Fix}[kind]
		// While the change itself fails its tests, the replays would only be run again after the next edit.
		if kind != evidence.Base && s.check(name).BrokenByChange() && s.Verdict.Gate("verification").Blocking {
			return nil
		}
		if _, done := check.Replays[kind]; !due || done && !s.options.Force {
			continue
		}
		s.replayed = true
		replay, err := replays.Run(ctx, kind)
		if err != nil {
			return err
		}
		if err := s.add(ctx, &workflow.Replayed{Replay: replay}); err != nil {
			return err
		}
	}
	return nil
}
