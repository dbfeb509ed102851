package drive

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Reviewer is the user at a terminal.
type Reviewer struct {
	// Ask shows a piece, as it stands in a worktree of its branch. The empty answer leaves it for later.
	Ask   func(ctx context.Context, worktree *project.Project, j *judge.Judgement) (logbook.Review, error)
	Claim consent.Claim
}

// Reviewed is a drive after the user has been through it.
type Reviewed struct {
	logbook.Report
	// Merge is the command that brings the accepted work into the checkout, or "".
	Merge string
}

// Review puts each ready piece to the user. One that is accepted is completed on its branch, and one that is rejected
// loses its branch. The user's checkout is not touched.
func Review(ctx context.Context, p *project.Project, id string, reviewer Reviewer) (Reviewed, error) {
	book, unlock, err := logbook.Take(ctx, p, id)
	if err != nil {
		return Reviewed{}, err
	}
	defer unlock()
	used := book.Used
	d := newDriver(p, book, nil)
	for _, piece := range book.Pieces {
		if piece.Status() != logbook.Ready || piece.Review != "" {
			continue
		}
		if beneath := unaccepted(book.Beneath(piece)); beneath != nil {
			p.Notify(piece.Milestone + " is passed over: its branch holds the work of " + beneath.Milestone + ", which is not accepted")
			continue
		}
		w := &workplace{driver: d, piece: piece, lane: piece.Lane()}
		if err := w.review(ctx, reviewer); err != nil {
			return Reviewed{}, err
		}
	}
	book.Used = used // the user's own time is not the drive's
	if err := logbook.Save(p, book); err != nil {
		return Reviewed{}, err
	}
	return Reviewed{Report: book.Report(), Merge: mergeCommand(ctx, p, book)}, nil
}

func unaccepted(pieces []*logbook.Piece) *logbook.Piece {
	at := slices.IndexFunc(pieces, func(piece *logbook.Piece) bool { return piece.Review != logbook.Accepted })
	if at < 0 {
		return nil
	}
	return pieces[at]
}

func (w *workplace) review(ctx context.Context, reviewer Reviewer) error {
	if err := w.enter(ctx); err != nil {
		return err
	}
	answer, err := w.askAndRecord(ctx, reviewer)
	if err := errors.Join(err, w.leave(context.WithoutCancel(ctx))); err != nil {
		return err
	}
	if answer == logbook.Rejected {
		if err := w.discard(ctx, w.lane); err != nil {
			return err
		}
		w.home.Notify("the branch is deleted; this brings it back: git branch " + w.lane.Branch() + " " + w.lane.Commit)
	}
	return w.update(func() { w.piece.Review = answer })
}

func (w *workplace) askAndRecord(ctx context.Context, reviewer Reviewer) (logbook.Review, error) {
	p, err := w.open(ctx)
	if err != nil {
		return "", err
	}
	defer p.Close()
	j, err := judge.Judge(ctx, p, w.own())
	if err != nil {
		return "", err
	}
	answer, err := reviewer.Ask(ctx, p, j)
	if err != nil || answer != logbook.Accepted || j.Workflow.Status == workflow.Complete {
		return answer, err
	}
	// A grant may have run out overnight. The user's yes then takes its place.
	if j.Verdict.Gate("authorization").NeedsUser {
		if _, err := lifecycle.Amend(ctx, p, w.own(), lifecycle.Amendment{Claim: reviewer.Claim}); err != nil {
			return "", err
		}
	}
	if _, err := lifecycle.Accept(ctx, p, w.own(), lifecycle.Acceptance{Claim: reviewer.Claim, Shown: j, ChangedTests: true}); err != nil {
		return "", err
	}
	completion, err := lifecycle.Complete(ctx, p, w.own())
	if err != nil {
		return "", err
	}
	if gate, blocked := completion.Verdict.Next(); blocked {
		return "", fault.Failed("blocked", "%s is no longer ready: %s: %s", w.lane.Branch(), gate.ID, gate.Detail).
			Then("git switch %s && zl workflow switch %s && zl check", w.lane.Branch(), w.lane.Workflow)
	}
	return answer, w.commit(ctx, completion.Judgement)
}

func mergeCommand(ctx context.Context, p *project.Project, book *logbook.Drive) string {
	var steps []string
	for _, piece := range book.Pieces {
		if piece.Review != logbook.Accepted {
			continue
		}
		commit := piece.Lane().Commit
		if p.Repo.History().MergeBase(ctx, commit, p.Repo.Head) != commit {
			steps = append(steps, "git merge --no-edit "+piece.Lane().Branch())
		}
	}
	if len(steps) > 0 && grantIsUncommitted(ctx, p, book.Grant) { // git would refuse to write the branch's copy over it
		dir := shell.Quote(p.Path(goalsDir + "/" + book.Grant))
		steps = slices.Insert(steps, 0, "git add "+dir, `git commit -m "Record the grant" `+dir)
	}
	return strings.Join(steps, " && ")
}

func grantIsUncommitted(ctx context.Context, p *project.Project, id string) bool {
	grant, _ := checkout.GrantIfPresent(p, id) // one that cannot be read is not worth committing
	if grant == nil || p.IgnoresRecords(ctx) {
		return false
	}
	committed, _ := p.Repo.TreeAt(ctx, p.Repo.Head, grant.Dir())
	return len(committed) == 0
}
