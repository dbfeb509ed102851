// Package turn remembers, for each conversation, how the project stood at the user's latest message,
// so that what an agent did in reply can be judged without a workflow. None of it is committed.
package turn

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

const (
	// Dir holds the turns, and the results of checking them.
	Dir      = planning.LocalDir + "/turns"
	blobsDir = Dir + "/blobs"
	// lifetime is how long a conversation counts as going on after its latest message.
	lifetime = 24 * time.Hour
)

// Turn is the stretch from a message of the user's to the agent's stop.
type Turn struct {
	Version int       `json:"version"`
	Session string    `json:"session"`
	At      time.Time `json:"at"`
	// Base and Policy are the files and the settings as the user left them.
	Base   workflow.Base   `json:"base"`
	Policy policy.Baseline `json:"policy"`
	// Ended says that the agent has been let go.
	Ended bool `json:"ended,omitempty"`
}

func fileOf(session, extension string) string {
	return Dir + "/" + text.Digest(session)[:16] + extension
}

// GuardIsOn reports whether neither the project nor the user has turned the guard off.
func GuardIsOn(p *project.Project) bool {
	return !p.Settings.GuardOff && !strings.EqualFold(os.Getenv("ZL_GUARD"), "off")
}

// Guards reports whether there is anything to hold an agent to: the guard is on, and the project has a check.
func Guards(p *project.Project, worktree git.Worktree) bool {
	return GuardIsOn(p) && len(p.PresentPolicy(worktree.Files).Checks) > 0
}

// Begin starts a session's turn from the working tree as it is.
func Begin(ctx context.Context, p *project.Project, session string, worktree git.Worktree) error {
	if !Guards(p, worktree) {
		return Forget(p, session)
	}
	settings, err := p.Baseline(p.PresentPolicy(worktree.Files))
	if err != nil {
		return err
	}
	uncommitted, err := change.Uncommitted(ctx, p, worktree)
	if err != nil {
		return err
	}
	t := &Turn{Version: project.LocalVersion, Session: session, At: p.Now(), Base: change.BaseAtHead(p), Policy: settings}
	t.Base.Overlay = git.After(uncommitted)

	unlock, err := p.Store.Lock(ctx, "turns", nil)
	if err != nil {
		return err
	}
	defer unlock()
	if err := t.save(p); err != nil {
		return err
	}
	if err := keep(p, t.Base.Overlay); err != nil {
		return err
	}
	return tidy(p)
}

// Forget leaves a session without a turn.
func Forget(p *project.Project, session string) error {
	return os.RemoveAll(p.Path(fileOf(session, ".json")))
}

// End notes that the agent has been let go, after which zl check judges what it usually does.
func (t *Turn) End(p *project.Project) error {
	t.Ended = true
	return t.save(p)
}

func (t *Turn) save(p *project.Project) error {
	return p.Store.WriteJSON(fileOf(t.Session, ".json"), t)
}

// Of returns a session's turn, or nil if it has none.
func Of(p *project.Project, session string) (*Turn, error) {
	var t Turn
	if err := p.ReadLocal(fileOf(session, ".json"), &t); err != nil {
		return nil, err
	}
	if t.Version == 0 || p.Now().Sub(t.At) > lifetime {
		return nil, nil
	}
	return &t, nil
}

// OfCaller returns the unfinished turn of the agent that runs this command, or nil.
// Where its shell names no session, it is the one that used a tool last, or else began last.
func OfCaller(p *project.Project) *Turn {
	turns := all(p)
	for _, variable := range runtimes.SessionVariables() {
		session := os.Getenv(variable)
		if slices.ContainsFunc(turns, func(t *Turn) bool { return t.Session == session && session != "" }) {
			turns = slices.DeleteFunc(turns, func(t *Turn) bool { return t.Session != session })
		}
	}
	turns = slices.DeleteFunc(turns, func(t *Turn) bool { return t.Ended })
	if len(turns) == 0 {
		return nil
	}
	return slices.MaxFunc(turns, func(a, b *Turn) int { return a.lastActive(p).Compare(b.lastActive(p)) })
}

// all passes over a file that cannot be read. Its session's next message writes it anew.
func all(p *project.Project) []*Turn {
	var turns []*Turn
	for _, name := range p.Glob([]string{Dir + "/" + strings.Repeat("?", 16) + ".json"}) {
		var t Turn
		if p.ReadLocal(name, &t) == nil && p.Now().Sub(t.At) <= lifetime {
			turns = append(turns, &t)
		}
	}
	return turns
}
