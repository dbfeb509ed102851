// Package drive starts the user's own agent again and again, in a worktree of its own, until the gates say that
// the work is ready, or until it is blocked, stuck or past its limits. Nothing that the agent says ends the loop.
//
// A drive has pieces, which are the request or a grant's milestones. A piece has attempts, and an attempt may have
// tasks. Each attempt and each task is a lane: rounds in one worktree, committed on one branch.
package drive

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
)

// The limits that hold unless the user names others.
const (
	DefaultRounds    = 8
	DefaultTime      = 8 * time.Hour
	DefaultRoundTime = time.Hour
)

// Options holds what is the same for a new drive and for one that is resumed.
type Options struct {
	// Terms holds what the user has named. The rest is as the drive had it, or else the default.
	Terms logbook.Terms
	// Observe is told of each event, one at a time.
	Observe func(Event)
}

// Start carries out a new drive. The report comes with an error too, once there is a drive to report on.
func Start(ctx context.Context, p *project.Project, request Request, options Options) (*logbook.Report, error) {
	if err := consent.RefuseDriven(p, "start another drive"); err != nil {
		return nil, err
	}
	defaults := logbook.Terms{MaxRounds: DefaultRounds, MaxTime: DefaultTime, RoundTime: DefaultRoundTime, Jobs: 1, Attempts: 1}
	terms := overlay(defaults, options.Terms)
	if err := validClients(terms); err != nil {
		return nil, err
	}
	book, err := newLogbook(ctx, p, request)
	if err != nil {
		return nil, err
	}
	book.Terms = terms
	unlock, err := logbook.Lock(ctx, p, book.ID)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return newDriver(p, book, options.Observe).run(ctx)
}

// Resume goes on with a drive, which is the latest if id is "". One that had ended gets its limits anew,
// and its unready pieces get the answer.
func Resume(ctx context.Context, p *project.Project, id, answer string, options Options) (*logbook.Report, error) {
	if err := consent.RefuseDriven(p, "resume a drive"); err != nil {
		return nil, err
	}
	book, unlock, err := logbook.Take(ctx, p, id)
	if err != nil {
		return nil, err
	}
	defer unlock()
	book.Terms = overlay(book.Terms, options.Terms)
	if err := validClients(book.Terms); err != nil {
		return nil, err
	}
	hadEnded := !book.Ended.IsZero()
	if hadEnded {
		book.Ended = time.Time{}
		book.Used = logbook.Usage{}
	}
	for _, piece := range book.Pieces {
		if piece.Chosen && piece.Review == "" && (hadEnded || answer != "") {
			reopen(piece.Lane(), secret.Mask(answer))
		}
	}
	return newDriver(p, book, options.Observe).run(ctx)
}

// reopen lets a lane that ended unready go on. Where its tasks held it up, it is they that go on.
func reopen(lane *logbook.Lane, answer string) {
	if lane.Status == logbook.Ready || lane.Status == logbook.Running {
		return
	}
	lane.OwesRound = heldUpBy(lane) == nil
	for _, task := range lane.Tasks {
		reopen(task, answer)
	}
	if answer != "" {
		lane.Answer = "The work had stopped: " + lane.Reason + "\nThe user replied: " + answer
	}
	lane.Status = logbook.Running
	lane.Reason = ""
	lane.CountsFrom = len(lane.Rounds)
}

func overlay(terms, named logbook.Terms) logbook.Terms {
	if len(named.Clients) > 0 {
		terms.Clients = named.Clients
	}
	terms.AllowCommands = append(terms.AllowCommands, named.AllowCommands...)
	terms.MaxRounds = cmp.Or(named.MaxRounds, terms.MaxRounds)
	terms.RoundTime = cmp.Or(named.RoundTime, terms.RoundTime)
	terms.MaxTime = cmp.Or(named.MaxTime, terms.MaxTime)
	terms.MaxTokens = cmp.Or(named.MaxTokens, terms.MaxTokens)
	terms.MaxCost = cmp.Or(named.MaxCost, terms.MaxCost)
	terms.Jobs = cmp.Or(named.Jobs, terms.Jobs)
	terms.Attempts = cmp.Or(named.Attempts, terms.Attempts)
	return terms
}

// driver is one process's work on a drive.
type driver struct {
	// home is the user's checkout.
	home    *project.Project
	observe func(Event)
	// clockedAt is when the time in the logbook was last brought up to date.
	clockedAt time.Time

	// mutex guards every write to book, and any read of a lane by another's goroutine.
	mutex sync.Mutex
	book  *logbook.Drive
	// checking lets one lane's checks run at a time, since tests may share a port or a database.
	checking sync.Mutex
	// arranging lets one lane at a time use home's repository.
	arranging sync.Mutex
	// seats holds a token for each client that runs.
	seats chan struct{}
}

func newDriver(home *project.Project, book *logbook.Drive, observe func(Event)) *driver {
	return &driver{home: home, book: book, observe: observe, clockedAt: home.Now(), seats: make(chan struct{}, book.Terms.Jobs)}
}

func (d *driver) run(ctx context.Context) (*logbook.Report, error) {
	if err := d.update(func() {}); err != nil {
		return nil, err
	}
	d.tell(Event{Type: DriveStarted})
	err := d.workThroughPieces(ctx)
	if ctx.Err() != nil {
		err = ctx.Err() // whatever else failed, it did so for that reason
	}
	saveErr := d.update(func() {
		if err == nil {
			d.book.Ended = d.home.Now()
		}
	})
	report := d.book.Report()
	d.tell(Event{Type: DriveEnded, Status: report.Status, Branch: report.Branch, Report: &report})
	return &report, errors.Join(err, saveErr)
}

// update changes the logbook and saves it.
func (d *driver) update(change func()) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	change()
	d.clockIn()
	return logbook.Save(d.home, d.book)
}

// clockIn adds the time that has passed to what is used. The caller holds the mutex.
func (d *driver) clockIn() {
	passed := d.home.Now().Sub(d.clockedAt).Truncate(time.Millisecond)
	d.book.Used.DurationMS += passed.Milliseconds()
	d.clockedAt = d.clockedAt.Add(passed)
}

// allowance is what the drive may still use.
type allowance struct {
	// exhausted names the limit that is reached, if one is.
	exhausted string
	time      time.Duration
	dollars   float64
}

func (d *driver) allowance() allowance {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.clockIn()
	terms, used := d.book.Terms, d.book.Used
	return allowance{
		exhausted: d.book.Exhausted(),
		time:      terms.MaxTime - time.Duration(used.DurationMS)*time.Millisecond,
		dollars:   max(terms.MaxCost-used.Cost, 0),
	}
}
