package drive

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/consent"
)

// playRound starts a fresh client with what was found, and then judges what it left.
func (w *workplace) playRound(ctx context.Context, found finding) (finding, error) {
	select {
	case w.seats <- struct{}{}:
	case <-ctx.Done():
		return found, ctx.Err()
	}
	left := w.allowance()
	if left.exhausted != "" {
		<-w.seats
		return found.ending(logbook.Spent, left.exhausted), nil
	}
	round, err := w.startClient(ctx, found, left)
	<-w.seats
	if err != nil {
		return found, err
	}
	if err := w.takeBack(ctx); err != nil {
		return found, err
	}
	if round.End != logbook.Finished {
		return w.settle(ctx, withoutRuns)
	}
	return w.settle(ctx, afterRound)
}

// startClient keeps a round in the logbook from before it begins, so that a kill cannot hide it.
func (w *workplace) startClient(ctx context.Context, found finding, left allowance) (*logbook.Round, error) {
	client, _ := clientAfter(w.lane.Counted(), w.book.Terms.Clients) // the caller has seen that there is one
	number := len(logbook.OnlyFinished(w.lane.Rounds)) + 1
	round := &logbook.Round{
		Started: w.home.Now(),
		Client:  nameOf(client),
		End:     logbook.CutShort,
		Log:     fmt.Sprintf("%s/%s.%d.log", w.book.Dir(), w.lane.Name, len(w.lane.Rounds)+1),
	}
	prompt := w.prompt(ctx, found)
	err := w.update(func() {
		w.lane.Rounds = append(w.lane.Rounds, round)
		w.lane.OwesRound = true
	})
	if err != nil {
		return nil, err
	}
	if err := w.store.Write(consent.DrivenFile, []byte(w.book.ID+"\n")); err != nil {
		return nil, err
	}
	defer os.Remove(w.store.Path(consent.DrivenFile))

	w.tell(Event{Type: RoundStarted, Round: number, Message: round.Client})
	end, usage, err := w.runClient(ctx, launch{client: client, prompt: prompt, log: round.Log, round: number, left: left})
	if err != nil {
		return nil, err
	}
	err = w.update(func() {
		round.End = end
		round.Usage = usage
		w.lane.OwesRound = end != logbook.Finished
		w.book.Used.Tokens += usage.Tokens
		w.book.Used.Cost += usage.Cost
	})
	if err != nil {
		return nil, err
	}
	w.tell(Event{Type: ClientEnded, Round: number, End: end, Usage: &usage, Message: round.Client + " " + string(end)})
	w.noteUnenforcedLimits(end, usage)
	return round, ctx.Err()
}

func (w *workplace) noteUnenforcedLimits(end logbook.End, usage logbook.Usage) {
	terms := w.book.Terms
	if end == logbook.Finished && (terms.MaxTokens > 0 && usage.Tokens == 0 || terms.MaxCost > 0 && usage.Cost == 0) {
		w.tell(Event{Type: Noted, Message: "the client did not report what it used, so only the limits on rounds and time hold it"})
	}
}

// variables tell a scripted agent, and zl's own commands and hooks, where they are.
func (w *workplace) variables(round int) []string {
	return []string{
		"ZL_ROUND=" + strconv.Itoa(round),
		"ZL_ATTEMPT=" + strconv.Itoa(w.lane.Attempt),
		"ZL_MILESTONE=" + w.piece.Milestone,
		"ZL_TASK=" + w.lane.Task,
	}
}
