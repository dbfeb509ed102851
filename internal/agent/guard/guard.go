// Package guard decides whether an agent may make a write or run a command, before it does.
// It runs ahead of every tool call, so it reads as little as it can.
package guard

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Caller is who is about to act.
type Caller struct {
	// Dir is where relative paths start.
	Dir string
	// Session is empty if it is not known. Every limit in force then binds.
	Session string
}

// Decide judges acts, and returns the strictest decision.
// If a record cannot be read, it decides by the rest and returns the error too.
func Decide(ctx context.Context, p *project.Project, caller Caller, acts ...policy.Act) (policy.Decision, error) {
	limits, unreadable := consent.ReadLimits(p, "")
	situation := situationOf(ctx, p, caller.Dir, limits.For(p, caller.Session))
	decision := policy.Decision{Action: "allow", Reason: "nothing objects"}
	for _, act := range acts {
		next := policy.Decide(act, situation)
		if decision.Action == "allow" || next.Blocked() && !decision.Blocked() {
			decision = next
		}
	}
	return decision, unreadable
}

func situationOf(ctx context.Context, p *project.Project, dir string, limits consent.Limits) policy.Situation {
	situation := policy.Situation{
		Settings:  p.Settings.Policy,
		Rules:     map[string]policy.Rule{},
		Reasons:   map[string]string{},
		Denial:    limits.Denial,
		Governed:  limits.Any(),
		Locate:    func(name string) []string { return projectPaths(p, dir, name) },
		Elsewhere: func(name string) bool { return outsideRepository(p, dir, name) },
		Exempt:    func(name string) bool { return p.Repo.Ignores().Cover(ctx, name, name+"/") },
		ReadFile:  func(from, name string) string { return readNamedFile(dir, from, name) },
		ReadMessage: func(rev string) string {
			message, _ := p.Repo.History().Message(ctx, rev) // git will refuse a commit that is not there
			return message
		},
	}
	for _, rule := range p.Rules {
		situation.Rules[rule.Name] = rule.Rule
		situation.Reasons[rule.Name] = rule.Summary()
	}
	if !limits.WorkflowActive() {
		return situation
	}

	w := limits.Workflow
	maps.Copy(situation.Rules, w.Policy.Settings.Rules) // removing a rule meanwhile does not lift it
	situation.Settings = w.Policy.Settings.Policy
	situation.Bounds = w.Bounds(limits.Named)
	situation.Origin = originsAtStart(ctx, p, w)
	situation.MayUpdateBranch = limits.Grant == nil && limits.Lapsed == nil
	situation.Widen = howToWiden(w, situation.Bounds)
	return situation
}

// readNamedFile reads the file at the end of a chain of paths, each relative to the one before unless it is absolute.
func readNamedFile(chain ...string) string {
	var file string
	for _, name := range chain {
		if filepath.IsAbs(name) {
			file = ""
		}
		file = filepath.Join(file, name)
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := datafile.Read(file) // git will refuse a file that cannot be read
	return text.Decode(data)
}

func howToWiden(w *workflow.State, bounds policy.Bounds) string {
	if len(bounds.Contract) > 0 && !bounds.NoChange {
		return `stop and tell the user: zl workflow block --reason "WHY"`
	}
	flag := "--allow GLOB"
	if w.Effect() != workflow.ChangesCode {
		flag = "--intent fix"
	}
	return "if the user asks for it: zl workflow amend " + flag + ` --source user-message --request "THEIR WORDS"`
}

// originsAtStart tells how paths stood when a workflow began. It starts git only once it is asked.
func originsAtStart(ctx context.Context, p *project.Project, w *workflow.State) func(string) policy.Origin {
	readBase := sync.OnceValues(func() (git.Tree, error) { return p.Repo.TreeAt(ctx, w.Base.Commit) })
	return func(name string) policy.Origin {
		base, err := readBase()
		if err != nil {
			return policy.Uncommitted // git could not be trusted to bring it back
		}
		// A path may be a folder of files, or lie in a submodule.
		within := func(f git.File) bool { return strings.HasPrefix(f.Path+"/", name+"/") }
		around := func(f git.File) bool { return strings.HasPrefix(name, f.Path+"/") }
		dirty := slices.Concat(w.Exempt, w.Base.Overlay)
		switch {
		case slices.ContainsFunc(dirty, within), slices.ContainsFunc(dirty, around), slices.ContainsFunc(base, around):
			return policy.Uncommitted
		case slices.ContainsFunc(base, within):
			return policy.Committed
		}
		return policy.Absent
	}
}
