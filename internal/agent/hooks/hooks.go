// Package hooks answers a coding agent's hook calls, whichever runtime makes them.
package hooks

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

const (
	// tag opens everything that zl says. Some runtimes play a refused
	// stop's reason back as a prompt, and the tag tells it from the user's.
	tag = "[zl] "
	// maxMessage is in characters, and is below what any runtime keeps.
	maxMessage = 2000 - len(tag)
)

// Reply is what zl has to say to a call. At most one of its fields is set.
type Reply struct {
	ToAgent string
	ToUser  string
}

// Handle returns the answer to a call in its runtime's dialect, or "". An error is for the log:
// the answer stands, and no fault is a reason to hold the agent up.
func Handle(ctx context.Context, call runtimepacks.Call, host project.Host) (string, error) {
	reply, err := answer(ctx, call, host)
	switch {
	case reply.ToUser != "" && call.ReachesUser():
		return call.TellUser(tag + reply.ToUser), err
	case reply.ToAgent == "":
		return call.Silence(), err
	case call.Event == runtimepacks.SessionStart || call.Subagent && call.Event == runtimepacks.Prompt:
		// This keeps to its own budget, and must not lose a blocking rule
		return call.Answer(tag + reply.ToAgent), err
	}
	return call.Answer(tag + text.Clip(reply.ToAgent, maxMessage)), err
}

func toAgent(message string, err error) (Reply, error) { return Reply{ToAgent: message}, err }

func answer(ctx context.Context, call runtimepacks.Call, host project.Host) (Reply, error) {
	if call.Event == runtimepacks.PreTool {
		return toAgent(beforeTool(ctx, call, host))
	}
	store, err := planning.Find(call.Dir)
	if err != nil {
		return Reply{}, err
	}
	call.Guarded = call.Event != runtimepacks.Stop && (call.Guarded || guardInstalled(store, call))
	hasWork := isGoverned(store) || call.Guarded && hasWorkForGuard(ctx, store, host)
	if !hasWork {
		return Reply{}, nil
	}
	// The conversation is kept even while the settings are broken.
	p, err := project.OpenWithoutSettings(ctx, store, host)
	if err != nil {
		return Reply{}, err
	}
	defer p.Close()
	configured, settingsErr := p.Reopen()
	if settingsErr == nil {
		p = configured
	}
	switch {
	case call.Event == runtimepacks.Prompt:
		return toAgent(onPrompt(ctx, p, call, settingsErr))
	case call.Event == runtimepacks.SessionStart && call.Subagent:
		return toAgent(forSubagent(p, call))
	case call.Event == runtimepacks.SessionStart:
		return toAgent(onSessionStart(ctx, p, call, settingsErr))
	case settingsErr != nil:
		return Reply{}, settingsErr
	}
	reply, err := onStop(ctx, p, call)
	return reply, errors.Join(err, noteStop(ctx, p, call))
}

// governedStore returns the store of the project at dir if zl is in use there. Hooks in the home folder run everywhere.
func governedStore(dir string) *planning.Store {
	store, err := planning.Find(dir)
	if err != nil {
		return nil
	}
	if !isGoverned(store) {
		return nil
	}
	return store
}

func isGoverned(store *planning.Store) bool {
	return store.Exists(planning.ManifestFile) || store.Exists(planning.LocalDir)
}

func guardInstalled(store *planning.Store, call runtimepacks.Call) bool {
	runtime, known := runtimes.Named(call.Via)
	home, _ := os.UserHomeDir() // without one, only the project's hooks count
	return known && runtime.GuardInstalled(store.Root(), home)
}

// hasWorkForGuard reports whether a folder that has never seen zl is a repository with a check. Any other is left untouched.
func hasWorkForGuard(ctx context.Context, store *planning.Store, host project.Host) bool {
	p, err := project.Open(ctx, store.Root(), host)
	if err != nil {
		return false
	}
	defer p.Close()
	worktree, err := p.Scan(ctx)
	return err == nil && turn.Guards(p, worktree)
}

func onSessionStart(ctx context.Context, p *project.Project, call runtimepacks.Call, settingsErr error) (string, error) {
	noteErr := consent.EditConversation(ctx, p, call.Runtime, func(*consent.Conversation) {})
	if settingsErr != nil {
		return cannotJudge(settingsErr), noteErr
	}
	if call.Continues {
		noteErr = errors.Join(noteErr, joinWorkInForce(ctx, p, call))
	}
	active, err := checkout.Active(p)
	if err != nil {
		return cannotJudge(err), noteErr
	}
	var advice string
	if call.Guarded && active == nil && turn.GuardIsOn(p) {
		advice = guardAdvice
	}
	if advice != "" && !p.Settings.HasManifest {
		return advice, noteErr
	}
	sections, err := briefing.Context(ctx, p, "")
	if err != nil {
		return cannotJudge(err), noteErr
	}
	return advice + "\n" + strings.TrimSpace(briefing.Summary(sections).Text), noteErr
}

func cannotJudge(cause error) string {
	return text.Clip("zl cannot judge work here until this is mended: "+text.Line(cause.Error()), maxMessage)
}
