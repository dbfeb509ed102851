package drive

import (
	"context"
	"errors"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// scrutiny says how far a worktree is judged.
type scrutiny int

const (
	// withoutRuns reads the record and the files.
	withoutRuns scrutiny = iota
	// withRuns runs the checks that have no result for this content.
	withRuns
	// afterRound runs them all, whatever the agent's own zl check has recorded.
	afterRound
)

// firstFinding says where a lane stands before this process has played a round in it.
func (w *workplace) firstFinding(ctx context.Context) (finding, error) {
	if unjudgedRound(w.lane) != nil {
		return w.settle(ctx, afterRound)
	}
	if err := w.unblock(ctx); err != nil {
		return finding{}, err
	}
	isUntouched := len(w.lane.Rounds)+len(w.lane.Tasks) == 0
	// A failure that is not the agent's must not count against a grant.
	if w.owner != nil || isUntouched && (w.book.Grant != "" || w.piece.Plan != "") {
		return w.settle(ctx, withoutRuns)
	}
	return w.settle(ctx, withRuns)
}

// unblock takes up a workflow whose agent had stopped with a question.
func (w *workplace) unblock(ctx context.Context) error {
	own, err := workflow.Open(w.store, w.lane.Workflow)
	if err != nil || own.Status != workflow.Stopped || len(w.lane.Counted()) > 0 {
		return err
	}
	p, err := w.open(ctx)
	if err != nil {
		return err
	}
	defer p.Close()
	_, err = record.Do(ctx, p, w.own(), record.Events(&workflow.Resumed{}))
	return err
}

func (w *workplace) own() judge.Options { return judge.Options{ID: w.lane.Workflow} }

// settle judges the worktree, and commits it with its record.
func (w *workplace) settle(ctx context.Context, depth scrutiny) (finding, error) {
	found, err := w.examine(ctx, depth)
	if ctx.Err() != nil {
		return found, ctx.Err()
	}
	// Settings or rules that the agent has broken are the agent's to mend.
	if refusal, isFault := errors.AsType[*fault.Error](err); isFault && refusal.Kind == fault.KindFailed {
		found, err = findingOfRefusal(refusal), nil
	}
	if err != nil {
		return found, err
	}
	if err := w.commit(ctx, found.judged); err != nil {
		return found, err
	}
	err = w.update(func() {
		w.lane.Verdict = found.verdict
		if round := unjudgedRound(w.lane); round != nil {
			round.Tree = found.tree
			round.Failure = found.failure
			round.DurationMS += found.took.Milliseconds()
		}
	})
	if depth != withoutRuns {
		w.tell(Event{Type: Checked, Round: len(logbook.OnlyFinished(w.lane.Rounds)), Message: found.verdict.Lines[0]})
	}
	return found, err
}

func (w *workplace) examine(ctx context.Context, depth scrutiny) (finding, error) {
	p, err := w.open(ctx)
	if err != nil {
		return finding{}, err
	}
	defer p.Close()
	j, err := judge.Judge(ctx, p, w.own())
	if err != nil {
		return finding{}, err
	}
	unrun := findingOf(&check.Result{Judgement: j})
	switch {
	case j.Workflow.Status == workflow.Complete:
		return unrun.ending(logbook.Ready, ""), nil
	case j.Workflow.Status == workflow.Stopped:
		return unrun.ending(logbook.Blocked, j.Workflow.Reason), nil
	case depth == withoutRuns:
		return w.asPartOfPlan(unrun.notYetReady()), nil
	}

	w.checking.Lock()
	defer w.checking.Unlock()
	began := p.Now()
	if err := w.build(ctx); err != nil {
		return finding{}, err
	}
	found, err := w.runChecks(ctx, p, j, depth)
	found.took = p.Now().Sub(began)
	return found, err
}

func (w *workplace) runChecks(ctx context.Context, p *project.Project, j *judge.Judgement, depth scrutiny) (finding, error) {
	if w.owner != nil {
		return w.checkTask(ctx, p, j)
	}
	result, err := check.Run(ctx, p, check.Options{Options: w.own(), Force: depth == afterRound, ByPerson: true})
	if err != nil {
		return finding{}, err
	}
	found := findingOf(result)
	if w.lane.OwesRound {
		return found.notYetReady(), nil
	}
	// Under a grant, work that has nothing to show the user needs no acceptance.
	if found.status == logbook.Ready && result.Verdict.Eligible() && len(result.Verdict.ChangedExpectations()) == 0 {
		_, err = lifecycle.Complete(ctx, p, w.own())
	}
	return found, err
}

// commit leaves out what the checks and other tools dropped. j is nil if the worktree could not be judged.
func (w *workplace) commit(ctx context.Context, j *judge.Judgement) error {
	if err := w.keepRecord(); err != nil {
		return err
	}
	const longestSubject = 72
	subject := text.Clip(text.Line(w.piece.Request), longestSubject)
	snapshot := git.Snapshot{Parent: w.lane.Parent, Message: subject + "\n\nMade by zl drive, in the workflow " + w.lane.Workflow + ".\n"}
	if j != nil {
		isSource := change.SourceFilter(j.Workflow.Leftovers)
		for _, file := range j.View.Worktree.Files {
			if j.View.Worktree.Untracked[file.Path] && !isSource(file) {
				snapshot.LeaveOut = append(snapshot.LeaveOut, file.Path)
			}
		}
	}
	commit, err := w.writer.Commit(ctx, snapshot)
	if err != nil {
		return err
	}
	return w.update(func() { w.lane.Commit = commit })
}
