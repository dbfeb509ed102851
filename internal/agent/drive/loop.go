package drive

import (
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/agent/drive/logbook"
)

const (
	// startsPerClient is how often in a row a client may crash or hang before the next one takes over.
	startsPerClient = 3
	// sameFailures is how many rounds in a row may end in the same failure.
	sameFailures = 3
)

// work takes a lane to its end. If it is cut short, its worktree stays for the next time.
func (w *workplace) work(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if w.lane.Status != logbook.Running {
		return w.leave(ctx)
	}
	if err := w.enter(ctx); err != nil {
		return err
	}
	found, err := w.firstFinding(ctx)
	for err == nil && found.status == logbook.Running {
		found, err = w.step(ctx, found)
	}
	if err != nil {
		return err
	}
	err = w.update(func() {
		w.lane.Status = found.status
		w.lane.Reason = found.reason
	})
	if err != nil {
		return err
	}
	w.tell(Event{Type: LaneEnded, Status: found.status, Message: found.reason})
	return w.leave(ctx)
}

// step does the next thing for a lane that can go on: a wave of tasks, a round, or finding that it must end.
func (w *workplace) step(ctx context.Context, found finding) (finding, error) {
	wave, err := w.nextWave(found)
	if err != nil {
		return found, err
	}
	if len(wave) > 0 {
		return w.runWave(ctx, wave)
	}
	if task := heldUpBy(w.lane); task != nil {
		return found.ending(task.Status, "task "+task.Task+": "+task.Reason), nil
	}
	if status, reason := ending(w.lane.Counted(), w.book.Terms); status != logbook.Running {
		return found.ending(status, reason), nil
	}
	return w.playRound(ctx, found)
}

// ending says whether a lane's rounds so far end it. Judging comes first, so work that is ready never gets here.
func ending(rounds []*logbook.Round, terms logbook.Terms) (logbook.Status, string) {
	finished := logbook.OnlyFinished(rounds)
	_, hasClient := clientAfter(rounds, terms.Clients)
	switch {
	case !hasClient:
		last := rounds[len(rounds)-1]
		return logbook.Blocked, fmt.Sprintf("%s %s %d times in a row; its output is in %s", last.Client, last.End, startsPerClient, last.Log)
	case treeRecurs(finished):
		return logbook.Stuck, "the agent left the files as an earlier round had left them"
	case len(finished) >= terms.MaxRounds:
		return logbook.Spent, fmt.Sprintf("--max-rounds %d is reached", terms.MaxRounds)
	case failureRecurs(finished):
		return logbook.Stuck, fmt.Sprintf("%d rounds in a row ended in the same failure", sameFailures)
	}
	return logbook.Running, ""
}

// clientAfter returns the client for the next round. It reports false once each has failed too often in a row.
func clientAfter(rounds []*logbook.Round, clients []logbook.Client) (logbook.Client, bool) {
	givenUp, failures := 0, 0
	for _, round := range rounds {
		switch round.End {
		case logbook.Finished:
			failures = 0
		case logbook.Crashed, logbook.Hung:
			failures++
		}
		if failures == startsPerClient {
			givenUp++
			failures = 0
		}
	}
	if givenUp >= len(clients) {
		return logbook.Client{}, false
	}
	return clients[givenUp], true
}

func treeRecurs(finished []*logbook.Round) bool {
	if len(finished) == 0 {
		return false
	}
	last := len(finished) - 1
	return slices.ContainsFunc(finished[:last], func(round *logbook.Round) bool { return round.Tree == finished[last].Tree })
}

func failureRecurs(finished []*logbook.Round) bool {
	if len(finished) < sameFailures {
		return false
	}
	latest := finished[len(finished)-sameFailures:]
	return !slices.ContainsFunc(latest, func(round *logbook.Round) bool { return round.Failure != latest[0].Failure })
}

// unjudgedRound returns the last round if its client finished and zl has yet to judge it.
func unjudgedRound(lane *logbook.Lane) *logbook.Round {
	rounds := lane.Counted()
	if len(rounds) == 0 {
		return nil
	}
	if last := rounds[len(rounds)-1]; last.End == logbook.Finished && last.Tree == "" {
		return last
	}
	return nil
}
