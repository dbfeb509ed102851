package govern

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// standing is what binds an agent in this checkout now. Working it out reads no file of the tree.
type standing struct {
	// last is the branch's workflow, which may have ended.
	last *workflow.State
	// named is the grant that an active workflow names, and grant the one whose permissions apply.
	named, grant *workflow.Grant
	// lapsed is a grant that has ended, but whose limits still hold.
	lapsed *workflow.Grant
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
	if s.grant = s.named; s.grant == nil {
		s.grant, err = p.ownGrant()
	}
	if s.grant != nil && s.grant.Status(now()) != "active" {
		if p.stillLimits(s.grant, s.last) {
			s.lapsed = s.grant
		}
		s.grant = s.named
	}
	return s, err
}

// stillLimits reports whether the user has not been heard from since a grant ended.
// Anyone may revoke a grant or wait for it to expire, so neither may lift a limit.
func (p *Project) stillLimits(grant *workflow.Grant, last *workflow.State) bool {
	end := endOf(grant)
	if now().Sub(end) > hooksStayActive {
		return false
	}
	if c, _ := p.Conversation(); c.active() { // a damaged file counts as no hooks
		return !slices.ContainsFunc(c.heard(), func(m *Message) bool { return m.At.After(end) })
	}
	// Without hooks, the only sign of the user is a new request.
	askedSince := last != nil && last.Authorization != nil && last.CreatedAt.After(end)
	return end.Equal(grant.RevokedAt) && !askedSince
}

// endOf returns when a grant that is no longer live ended.
func endOf(grant *workflow.Grant) time.Time {
	if grant.RevokedAt.IsZero() || !grant.ExpiresAt.IsZero() && grant.ExpiresAt.Before(grant.RevokedAt) {
		return grant.ExpiresAt
	}
	return grant.RevokedAt
}

// denial says why a permission is withheld. Outside a grant, only an intent that changes no code withholds any.
func (s standing) denial(permission string) string {
	if s.lapsed != nil {
		if denial := s.lapsed.Denial(permission, s.last, endOf(s.lapsed).Add(-time.Nanosecond)); denial != "" {
			return denial + "; it is " + s.lapsed.Status(now()) + ", but its limits hold until the user's next message"
		}
	}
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
	in := policy.Situation{Settings: p.Settings.Policy, Rules: map[string]policy.Rule{}, Reasons: map[string]string{}, Denial: s.denial, Governed: s.active() || s.grant != nil || s.lapsed != nil,
		Locate:    func(name string) []string { return p.locate(dir, name) },
		Elsewhere: func(name string) bool { return p.elsewhere(dir, name) },
		Exempt: func(name string) bool {
			return p.Repo.Ignored(ctx, name, name+"/")
		}}
	for _, rule := range p.Rules {
		in.Rules[rule.Name], in.Reasons[rule.Name] = rule.Rule, rule.Summary()
	}
	if s.active() {
		maps.Copy(in.Rules, s.last.Policy.Settings.Rules) // removing a rule meanwhile does not lift it
		in.Settings, in.Bounds = s.last.Policy.Settings.Policy, s.last.Bounds(s.named)
		in.Origin = p.origins(ctx, s.last)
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

// origins tells how paths stood when a workflow began. It starts git only once it is asked.
func (p *Project) origins(ctx context.Context, w *workflow.State) func(string) policy.Origin {
	base := sync.OnceValues(func() (git.Tree, error) { return p.Repo.TreeAt(ctx, w.Base.Commit) })
	return func(name string) policy.Origin {
		// A path may be a folder of files, or lie in a submodule.
		within := func(f git.File) bool { return strings.HasPrefix(f.Path+"/", name+"/") }
		around := func(f git.File) bool { return strings.HasPrefix(name, f.Path+"/") }
		tree, err := base()
		switch dirty := slices.Concat(w.Exempt, w.Base.Overlay); {
		case err != nil || slices.ContainsFunc(dirty, within) || slices.ContainsFunc(dirty, around) || slices.ContainsFunc(tree, around):
			return policy.Uncommitted
		case slices.ContainsFunc(tree, within):
			return policy.Committed
		}
		return policy.Absent
	}
}

// elsewhere reports whether a folder is surely outside the repository, of which the project may be only a part.
func (p *Project) elsewhere(dir, name string) bool {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		name = home + name[1:]
	}
	if strings.ContainsAny(name, "$`~*?") {
		return false
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	top := p.Store.Root()
	for ; filepath.Dir(top) != top; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
	}
	// The folder may not exist yet, so links are resolved in the part that does.
	for ; filepath.Dir(name) != name; name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			name = resolved
			break
		}
	}
	relative, err := filepath.Rel(top, name)
	return err == nil && !filepath.IsLocal(relative)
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
