// Package hooks answers a coding agent's hook calls, whichever runtime makes them.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

const (
	// tag opens everything that zl says. Gemini and Copilot play a refused
	// stop's reason back as a prompt, and the tag tells it from the user's.
	tag = "[zl] "
	// maxContext is in characters, and is below what any runtime keeps.
	maxContext  = 2000
	maxSentBack = 3
)

// Handle returns what zl has to say to a call, or "". An error is for the log:
// the message stands, and no fault is a reason to hold the agent up.
func Handle(ctx context.Context, call runtimepacks.Call) (message string, err error) {
	if call.Event == runtimepacks.PreTool {
		message, err = preTool(ctx, call)
	} else if store := governed(call.Dir); store != nil {
		message, err = converse(ctx, store, call)
	}
	if call.Event != runtimepacks.SessionStart { // which keeps to its own budget, and must not lose a blocking rule
		message = text.Clip(message, maxContext-len(tag))
	}
	if message != "" {
		message = tag + message
	}
	return message, err
}

// governed returns the project at dir if zl is in use there. Hooks in the home folder run everywhere.
func governed(dir string) *planning.Store {
	store, err := planning.Find(dir)
	if err != nil || !store.Exists(planning.ManifestFile) && !store.Exists(planning.LocalDir) {
		return nil
	}
	return store
}

func converse(ctx context.Context, store *planning.Store, call runtimepacks.Call) (string, error) {
	p, problem := govern.OpenStore(ctx, store)
	if p == nil {
		return "", problem
	}
	defer p.Close()
	switch {
	case call.Event == runtimepacks.Prompt:
		return prompt(ctx, p, call, problem)
	case call.Event == runtimepacks.SessionStart:
		return sessionStart(ctx, p, call, problem)
	case problem != nil:
		return "", problem
	}
	return stop(ctx, p, call)
}

func active(ctx context.Context, p *govern.Project) (*govern.Judgement, error) {
	w, err := p.Active()
	if w == nil {
		return nil, err
	}
	return p.Judge(ctx, w.ID)
}

func sessionStart(ctx context.Context, p *govern.Project, call runtimepacks.Call, problem error) (string, error) {
	err := p.Converse(ctx, call.Runtime, func(*govern.Conversation) {})
	var sections []briefing.Section
	if problem == nil {
		sections, problem = p.Context(ctx, "")
	}
	if problem != nil {
		return text.Clip("zl cannot judge work here until this is mended: "+text.Line(problem.Error()), maxContext-len(tag)), err
	}
	return "\n" + strings.TrimSpace(briefing.Summary(sections).Text), err
}

func list(open gates.Verdict) string {
	var b strings.Builder
	for _, gate := range open {
		b.WriteString("\n- " + gate.ID + ": " + text.Clip(gate.Detail, 160))
	}
	return b.String()
}

func stop(ctx context.Context, p *govern.Project, call runtimepacks.Call) (string, error) {
	if call.Subagent {
		return "", nil
	}
	j, err := active(ctx, p)
	if j == nil || err != nil || j.Workflow.Status != workflow.Running || j.Verdict.Gate("authorization").NeedsUser && j.Workflow.Grant != "" {
		return "", err
	}
	open := slices.DeleteFunc(j.Verdict.Blocking(), func(g gates.Gate) bool { return g.NeedsUser || g.ID == "integrity" })
	next, clearable := open.Next()
	if !clearable || !slices.ContainsFunc(j.Facts.Change, func(c gates.Changed) bool { return !c.Exempt }) {
		return "", nil
	}
	times := 0
	err = p.Converse(ctx, call.Runtime, func(c *govern.Conversation) {
		message := c.Messages[call.Session]
		if !p.ChangedSince(j, message) {
			return
		}
		if message == nil { // the prompt hook did not run; the count needs a place all the same
			message = &govern.Message{At: j.Facts.At}
			c.Messages[call.Session] = message
		}
		if message.SentBack == nil {
			message.SentBack = map[string]int{}
		}
		message.SentBack[call.Via]++
		times = message.SentBack[call.Via]
	})
	if err != nil || times == 0 || times > maxSentBack {
		return "", err
	}
	// The advice on waivers is cut: words that grant anything must not come back as a prompt.
	step, _, _ := strings.Cut(next.Next, "; or, if the user")
	return fmt.Sprintf("The work is not done (reminder %d of %d). Next: %s\nIf you cannot go on: zl workflow block --reason \"WHY\"\nOpen gates:%s", times, maxSentBack, step, list(open)), nil
}

// preTool judges each act in the project that it lands in.
func preTool(ctx context.Context, call runtimepacks.Call) (string, error) {
	byRoot, stores := map[string][]policy.Act{}, []*planning.Store{}
	add := func(store *planning.Store, act policy.Act) {
		if store == nil {
			return
		}
		if byRoot[store.Root()] == nil {
			stores = append(stores, store)
		}
		byRoot[store.Root()] = append(byRoot[store.Root()], act)
	}
	dir, err := filepath.Abs(call.Dir)
	if err != nil {
		return "", err
	}
	if call.Command != "" {
		add(governed(existing(dir)), policy.Act{Command: call.Command})
	}
	for _, edit := range call.Edits {
		if !filepath.IsAbs(edit.Path) {
			edit.Path = filepath.Join(dir, edit.Path)
		}
		add(governed(existing(filepath.Dir(edit.Path))), writeOf(edit))
	}
	var problems error
	for _, store := range stores {
		p, problem := govern.OpenToGuard(ctx, store)
		decision, unreadable := p.Guard(ctx, dir, byRoot[store.Root()]...)
		if problems = errors.Join(problems, problem, unreadable); decision.Blocked() {
			return "Refused: " + decision.Reason + ". Next: " + decision.Next, problems
		}
	}
	return "", problems
}
