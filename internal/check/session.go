package check

import (
	"context"
	"os"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// A journal is where runs are recorded: a workflow's ledger, or a cache for a bare change.
type journal interface {
	// add records events and returns the verdict after them.
	add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*judge.Judgement, error)
	state() *workflow.State
}

// session is one call of zl check. It holds the lock that keeps two from running at once.
type session struct {
	project *project.Project
	journal journal
	options Options
	runner  *evidence.Runner
	close   func()

	worktree git.Worktree
	latest   *judge.Judgement
	outcomes []Outcome
	// code is the new code of the change with this digest.
	code       newcode.Change
	codeDigest string
}

// openSession waits for any other check of this project. home holds the lock, the logs and the caches.
func openSession(ctx context.Context, p *project.Project, home *planning.Store, j journal, options Options) (*session, error) {
	if os.Getenv(evidence.RunningIn) == p.Repo.Dir {
		return nil, fault.Failed("nested_check", "a check of this project calls zl check, which would wait for itself").
			Then("take zl out of that check's command")
	}
	runner, err := newRunner(p, home)
	if err != nil {
		return nil, err
	}
	runner.Force = options.Force
	unlock, err := lockChecks(ctx, p, home)
	if err != nil {
		return nil, err
	}
	s := &session{project: p, journal: j, options: options, runner: runner, close: unlock}
	if err := s.rescan(ctx); err != nil {
		unlock()
		return nil, err
	}
	return s, nil
}

func lockChecks(ctx context.Context, p *project.Project, home *planning.Store) (unlock func(), err error) {
	return home.Lock(ctx, "check", func() { p.Notify("waiting for another zl check to finish") })
}

func newRunner(p *project.Project, home *planning.Store) (*evidence.Runner, error) {
	logs, err := home.Folder(planning.LocalDir)
	if err != nil {
		return nil, err
	}
	temp, err := p.TempDir()
	if err != nil {
		return nil, err
	}
	return &evidence.Runner{Repo: p.Repo, Dir: logs, Temp: temp, Watch: p.Watch, Now: p.Now, Environ: p.Host().Environ}, nil
}

func (s *session) result() *Result { return &Result{Judgement: s.latest, Runs: s.outcomes} }

// rescan reads the working tree again before it adds events.
func (s *session) rescan(ctx context.Context, events ...workflow.Event) error {
	worktree, err := s.project.Scan(ctx)
	if err != nil {
		return err
	}
	s.worktree = worktree
	return s.add(ctx, events...)
}

func (s *session) add(ctx context.Context, events ...workflow.Event) error {
	j, err := s.journal.add(ctx, s.worktree, events...)
	if err != nil {
		return err
	}
	s.latest = j
	s.runner.Policy = j.Facts.Policy.Policy
	s.runner.Files = j.View.Files
	return nil
}

// known returns what is known of a check now.
func (s *session) known(name string) gates.Check {
	for _, c := range s.latest.Facts.Checks {
		if c.Name == name {
			return c
		}
	}
	return gates.Check{Name: name}
}

// runWhatIsDue runs the checks that are due, then their replays, and then the mutants.
func (s *session) runWhatIsDue(ctx context.Context) error {
	if err := judge.KnownChecks(s.latest.Facts.Policy.Policy, s.options.Only); err != nil {
		return err
	}
	names := s.dueChecks()
	for _, name := range names {
		if err := s.runUnlessPassed(ctx, name); err != nil {
			return err
		}
	}
	// One check can reveal that a file which another counted as source is a leftover.
	for _, earlier := range slices.Clone(s.outcomes) {
		if earlier.OK() && len(s.known(earlier.Check).Runs) == 0 {
			if err := s.run(ctx, earlier.Check); err != nil {
				return err
			}
		}
	}
	if err := s.replayAll(ctx, names); err != nil {
		return err
	}
	return s.mutate(ctx)
}

func (s *session) runUnlessPassed(ctx context.Context, name string) error {
	run, ran := s.known(name).Latest()
	// A test that was skipped for want of a variable may run here.
	mayRunMore := run.Skipped > 0 && run.Environment != "" && run.Environment != s.options.Environment
	if !ran || !run.OK() || mayRunMore || s.mustRunAgain(name) {
		return s.run(ctx, name)
	}
	needsMeasuring, err := s.needsMeasuring(ctx, name)
	if err != nil {
		return err
	}
	if needsMeasuring {
		return s.run(ctx, name)
	}
	s.outcomes = append(s.outcomes, Outcome{Run: run, Cached: true})
	return nil
}

func (s *session) dueChecks() []string {
	var names []string
	for _, c := range s.latest.Facts.Checks {
		due := c.Due || s.mustRunAgain(c.Name)
		if len(s.options.Only) > 0 {
			due = slices.Contains(s.options.Only, c.Name)
		}
		if due {
			names = append(names, c.Name)
		}
	}
	return names
}

func (s *session) mustRunAgain(name string) bool {
	return s.options.Force || slices.Contains(s.options.Afresh, name)
}
