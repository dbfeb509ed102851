package govern

import (
	"context"
	"maps"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/fault"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// standing is what binds an agent in this checkout now. Working it out reads no file of the tree.
type standing struct {
	// last is the branch's workflow, which may have ended.
	last *workflow.State
	// named is the grant that an active workflow names, and grant the one whose permissions apply.
	named, grant *workflow.Grant
}

func (s standing) active() bool { return s.last != nil && !s.last.Ended() }

// standing takes the workflow with an id, or else the branch's.
func (p *Project) standing(id string) (s standing, err error) {
	w, _, err := p.pointed()
	if id != "" {
		w, err = workflow.Open(p.Store, id)
	}
	if err != nil {
		return s, err
	}
	if w != nil {
		s.last = &w.State
	}
	if s.active() && w.Grant != "" {
		if s.named, err = workflow.OpenGrant(p.Store, w.Grant); err != nil && !fault.Is(err, "grant_missing") {
			return s, err
		}
	}
	s.grant, err = p.binding(s.named)
	return s, err
}

// denial says why a permission is withheld. Outside a grant, only an intent that changes no code withholds any.
func (s standing) denial(permission string) string {
	switch {
	case s.grant != nil && s.active() && s.last.Authorization != nil && s.grant.Status(now()) != "active":
		return "" // the grant is over, and the user has taken the work back in hand
	case s.grant != nil:
		return s.grant.Denial(permission, s.last, now())
	case s.active() && s.last.Effect() != workflow.ChangesCode && !s.last.Allows(permission):
		return s.last.Bounds(nil).Work + " changes no code, so it has no " + permission + " permission"
	}
	return ""
}

// Permission says whether a grant or the user has given a permission, and why or why not.
func (p *Project) Permission(id, permission string) (given bool, reason string, err error) {
	s, err := p.standing(id)
	switch {
	case err != nil:
		return false, "", err
	case s.last != nil && s.last.Allows(permission):
		return true, "the user allowed it for " + s.last.ID, nil
	case s.denial(permission) != "":
		return false, s.denial(permission), nil
	case s.grant == nil || s.grant.Status(now()) != "active":
		return false, "no live grant gives it, so it is for the user to decide", nil
	}
	return true, "grant " + s.grant.ID + " gives it", nil
}

// Denial says why a permission is withheld now, or returns "".
func (p *Project) Denial(permission string) (string, error) {
	s, err := p.standing("")
	return s.denial(permission), err
}

// Guard decides on acts whose relative paths start from dir. If a record cannot
// be read, it decides by the rest and returns the error too.
func (p *Project) Guard(ctx context.Context, dir string, acts ...policy.Act) (policy.Decision, error) {
	s, problem := p.standing("")
	in := policy.Situation{Settings: p.Settings.Policy, Rules: map[string]policy.Rule{}, Reasons: map[string]string{}, Denial: s.denial, Governed: s.active() || s.grant != nil,
		Locate: func(name string) []string { return p.locate(dir, name) },
		Exempt: func(name string) bool {
			return p.Repo.Ignored(ctx, name, name+"/")
		}}
	for _, rule := range p.Rules {
		in.Rules[rule.Name], in.Reasons[rule.Name] = rule.Rule, rule.Summary()
	}
	if s.active() {
		maps.Copy(in.Rules, s.last.Policy.Settings.Rules) // removing a rule meanwhile does not lift it
		in.Settings, in.Bounds = s.last.Policy.Settings.Policy, s.last.Bounds(s.named)
		widening := "--allow GLOB"
		if s.last.Effect() != workflow.ChangesCode {
			widening = "--intent fix"
		}
		in.Widen = "if the user asks for it: zl workflow amend " + widening + ` --source user-message --request "THEIR WORDS"`
		if len(in.Bounds.Contract) > 0 && !in.Bounds.NoChange {
			in.Widen = `stop and tell the user: zl workflow block --reason "WHY"`
		}
	}
	decision := policy.Decision{Action: "allow", Reason: "nothing objects"}
	for _, act := range acts {
		if next := policy.Decide(act, in); decision.Action == "allow" || next.Blocked() && !decision.Blocked() {
			decision = next
		}
	}
	return decision, problem
}

func (p *Project) locate(dir, name string) []string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	candidates := []string{name}
	if matches, _ := filepath.Glob(name); strings.ContainsAny(name, "*?") {
		candidates = matches
	}
	var inside []string
	for _, candidate := range candidates {
		if located, err := p.Store.Inside(candidate); err == nil && located != "." {
			inside = append(inside, located)
		}
	}
	return inside
}
