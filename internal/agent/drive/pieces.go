package drive

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// workThroughPieces takes the pieces in their order. One that ends unready holds up only those that need it.
func (d *driver) workThroughPieces(ctx context.Context) error {
	for place, piece := range d.book.Pieces {
		if piece.Review != "" {
			continue
		}
		if piece.Lane() == nil {
			if err := d.beginPiece(place); err != nil {
				return err
			}
		}
		if piece.Lane() == nil {
			continue
		}
		if err := d.workOnPiece(ctx, piece); err != nil {
			return err
		}
	}
	return nil
}

// beginPiece gives a piece its attempts, unless it must wait.
func (d *driver) beginPiece(place int) error {
	piece := d.book.Pieces[place]
	if len(d.book.UnreadyNeeds(piece)) > 0 || d.allowance().exhausted != "" {
		return nil
	}
	beneath, found := d.foundationOf(place)
	if !found {
		return nil
	}
	base := d.book.Base
	if beneath != nil {
		base = beneath.Lane().Commit
	}
	name := d.book.ID
	if piece.Milestone != "" {
		name += "-" + laneWord(piece.Milestone, place)
	}
	return d.update(func() {
		if beneath != nil {
			piece.After = beneath.Milestone
		}
		for attempt := 1; attempt <= d.book.Terms.Attempts; attempt++ {
			lane := newLane(name, workflow.NewID(piece.Kind+" "+piece.Request), base)
			lane.Attempt = attempt
			if d.book.Terms.Attempts > 1 {
				lane.Name += "-try-" + strconv.Itoa(attempt)
			}
			piece.Attempts = append(piece.Attempts, lane)
		}
	})
}

func newLane(name, workflowID, base string) *logbook.Lane {
	return &logbook.Lane{Name: name, Workflow: workflowID, Base: base, Parent: base, Commit: base, Status: logbook.Running}
}

// laneWord makes an id fit a branch's name. Its place keeps apart those that would read the same.
func laneWord(id string, place int) string {
	const longest = 24
	return strconv.Itoa(place+1) + "-" + cmp.Or(text.Slug(id, longest), "work")
}

// foundationOf finds the latest ready piece whose branch holds all that a piece needs. It is nil for the drive's base.
func (d *driver) foundationOf(place int) (beneath *logbook.Piece, found bool) {
	needs := slices.DeleteFunc(slices.Clone(d.book.Pieces[place].Needs), func(need string) bool { return d.book.Piece(need) == nil })
	for _, candidate := range slices.Backward(d.book.Pieces[:place]) {
		held := append(d.book.Beneath(candidate), candidate)
		isRejected := func(piece *logbook.Piece) bool { return piece.Review == logbook.Rejected }
		isLacking := func(need string) bool { return !slices.Contains(held, d.book.Piece(need)) }
		if candidate.Status() == logbook.Ready && !slices.ContainsFunc(held, isRejected) && !slices.ContainsFunc(needs, isLacking) {
			return candidate, true
		}
	}
	return nil, len(needs) == 0
}

func (d *driver) workOnPiece(ctx context.Context, piece *logbook.Piece) error {
	attempts := piece.Attempts
	if piece.Chosen {
		attempts = []*logbook.Lane{piece.Lane()}
	}
	if err := d.workInLanes(ctx, piece, nil, attempts); err != nil {
		return err
	}
	if err := d.update(func() { choose(piece) }); err != nil {
		return err
	}
	for _, attempt := range piece.Attempts {
		if attempt == piece.Lane() {
			continue
		}
		if err := d.discard(ctx, attempt); err != nil {
			return err
		}
	}
	return nil
}

// workInLanes runs lanes side by side, as far as the terms allow. owner is the attempt whose tasks they are, if any.
func (d *driver) workInLanes(ctx context.Context, piece *logbook.Piece, owner *logbook.Lane, lanes []*logbook.Lane) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(d.book.Terms.Jobs)
	for _, lane := range lanes {
		group.Go(func() error {
			w := &workplace{driver: d, piece: piece, owner: owner, lane: lane}
			return w.work(ctx)
		})
	}
	return group.Wait()
}

// choose settles which attempt stands for a piece: a ready one, with the least against it.
func choose(piece *logbook.Piece) {
	if piece.Chosen {
		return
	}
	unready := func(lane *logbook.Lane) int {
		if lane.Status == logbook.Ready {
			return 0
		}
		return 1
	}
	best := slices.MinFunc(piece.Attempts, func(a, b *logbook.Lane) int {
		return cmp.Or(cmp.Compare(unready(a), unready(b)), slices.Compare(a.Verdict.Doubts, b.Verdict.Doubts))
	})
	piece.Best = slices.Index(piece.Attempts, best)
	piece.Chosen = true
}
