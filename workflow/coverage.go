package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Contract returns the contract for a milestone, or nil.
func (g *Grant) Contract(milestone string) *Contract {
	for i := range g.Contracts {
		if strings.EqualFold(g.Contracts[i].ID, milestone) {
			return &g.Contracts[i].Contract
		}
	}
	return nil
}

// MilestoneFor returns the first milestone whose objective is request, or "".
func (g *Grant) MilestoneFor(request string) string {
	for _, contract := range g.Contracts {
		if contract.Objective == normalObjective(request) {
			return contract.ID
		}
	}
	return ""
}

func (g *Grant) position(milestone string) int {
	return slices.IndexFunc(g.Milestones, func(id string) bool { return strings.EqualFold(id, milestone) })
}

// Refusal says why the grant does not cover a workflow at a moment, or returns
// "". earlier holds the workflows that were begun under the grant before it.
func (g *Grant) Refusal(w *State, earlier []*State, at time.Time) string {
	if refusal := g.mismatch(w, at); refusal != "" {
		return refusal
	}
	if g.MaxWorkflows > 0 && Covered(earlier) >= g.MaxWorkflows {
		return fmt.Sprintf("the grant's budget of %d workflows is spent", g.MaxWorkflows)
	}
	for _, other := range earlier {
		if other.Status != Dropped && other.Decisions.Unsettled() {
			return "workflow " + other.ID + " has open questions or contradictions"
		}
	}
	check, failures := failingStreak(w, earlier)
	if g.MaxFailures > 0 && failures >= g.MaxFailures {
		return fmt.Sprintf("%s has failed %d times in a row, which is the grant's limit", check, failures)
	}
	return ""
}

// mismatch says why the workflow is not what the grant allows, leaving its budgets aside, or returns "".
func (g *Grant) mismatch(w *State, at time.Time) string {
	if g.Break() != nil {
		return "the grant's record is not whole"
	}
	if status := g.Status(at); status != grantActive {
		return "the grant is " + status
	}
	if action, lacks := firstLacking(neededActions(w), g.Actions); lacks {
		return "the grant does not allow the action " + action
	}
	if mismatch := g.milestoneMismatch(w.Milestone); mismatch != "" {
		return mismatch
	}
	return contractMismatch(g.Contract(w.Milestone), w)
}

func (g *Grant) milestoneMismatch(milestone string) string {
	position := g.position(milestone)
	switch {
	case milestone == "":
		return "the workflow names no milestone, and its request is none of the grant's objectives"
	case position < 0:
		return "milestone " + milestone + " is not in the grant"
	case position > g.position(g.StopAfter):
		return "milestone " + milestone + " is past the grant's stop after " + g.StopAfter
	case position > 0 && !slices.Contains(g.Actions, "advance"):
		return "the grant does not allow the action advance, so it ends with " + g.Milestones[0]
	}
	return ""
}

func contractMismatch(contract *Contract, w *State) string {
	needed := neededActions(w)
	if contract == nil {
		if slices.ContainsFunc(needed, mutating) {
			return "a grant without contracts allows no mutating work"
		}
		return ""
	}
	if action, lacks := firstLacking(needed, contract.Actions); lacks {
		return "the contract for " + contract.ID + " does not allow the action " + action
	}
	if !strings.EqualFold(w.ContractDigest, contract.Digest()) {
		return "the contract digest is not that of " + contract.ID
	}
	if normalObjective(w.Request) != contract.Objective {
		return fmt.Sprintf("the request is not the contract's exact objective, %q", contract.Objective)
	}
	return ""
}

// neededActions lists the action of the workflow's kind, and debug_fix if only its intent lets it change code.
func neededActions(w *State) []string {
	kind := w.Spec()
	if w.Effect() == ChangesCode && kind.Effect != ChangesCode {
		return []string{kind.Action, "debug_fix"}
	}
	return []string{kind.Action}
}

// firstLacking returns the first of the needed actions that is not allowed.
func firstLacking(needed, allowed []string) (action string, lacks bool) {
	for _, action := range needed {
		if !slices.Contains(allowed, action) {
			return action, true
		}
	}
	return "", false
}

func mutating(action string) bool {
	return slices.Contains([]string{"execute", "debug_fix", "complete_milestone", "advance"}, action)
}

// Covered counts the workflows that use up a grant's budget.
func Covered(workflows []*State) int {
	n := 0
	for _, w := range workflows {
		if w.Covered {
			n++
		}
	}
	return n
}

// failingStreak finds the check with the longest unbroken run of failures up to
// now. It counts across restarts, but not past a workflow that ended.
func failingStreak(w *State, earlier []*State) (check string, failures int) {
	streaks := map[string]int{}
	for _, state := range append(slices.Clip(earlier), w) {
		for _, run := range state.Runs {
			counts := !run.OK() && run.Check != "" && state.Effect() == ChangesCode
			if counts {
				streaks[run.Check]++
			} else {
				delete(streaks, run.Check)
			}
		}
		if state != w && state.Ended() {
			clear(streaks)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(streaks)) {
		if streaks[name] > failures {
			check = name
			failures = streaks[name]
		}
	}
	return check, failures
}

// Warnings names the budgets of which 80% or more is used. workflows holds those begun under the grant.
func (g *Grant) Warnings(workflows []*State, at time.Time) []string {
	var warnings []string
	willExpire := g.Status(at) == grantActive && !g.ExpiresAt.IsZero()
	if willExpire && nearlySpent(at.Sub(g.CreatedAt), g.ExpiresAt.Sub(g.CreatedAt)) {
		warnings = append(warnings, "the grant expires at "+g.ExpiresAt.Format(time.RFC3339))
	}
	if used := Covered(workflows); nearlySpent(used, g.MaxWorkflows) {
		warnings = append(warnings, fmt.Sprintf("%d of the grant's %d workflows are used", used, g.MaxWorkflows))
	}
	if len(workflows) == 0 {
		return warnings
	}
	last := len(workflows) - 1
	check, failures := failingStreak(workflows[last], workflows[:last])
	oneLeft := failures > 0 && failures == g.MaxFailures-1
	if oneLeft || nearlySpent(failures, g.MaxFailures) {
		warnings = append(warnings, fmt.Sprintf("%s has failed %d of the grant's %d times in a row", check, failures, g.MaxFailures))
	}
	return warnings
}

func nearlySpent[T int | time.Duration](used, limit T) bool {
	return limit > 0 && float64(used) >= 0.8*float64(limit)
}

// Denial says why the grant does not give a permission at a moment, or returns
// "". w is the checkout's present or latest workflow, if there is one.
func (g *Grant) Denial(permission string, w *State, at time.Time) string {
	switch {
	case w != nil && w.Allows(permission):
		return ""
	case g.Break() != nil:
		return "the record of grant " + g.ID + " is not whole"
	case g.Status(at) != grantActive:
		return "grant " + g.ID + " is " + g.Status(at)
	case g.allowedLater(permission, w):
		return ""
	case !g.Permissions.gives(permission):
		return "grant " + g.ID + " does not give the " + permission + " permission"
	case len(g.Contracts) == 0:
		return "a grant without contracts gives no permission"
	case w != nil && w.Grant == g.ID:
		return g.contractDenial(permission, w, at)
	case !slices.ContainsFunc(g.Contracts, func(c PinnedContract) bool { return c.Permissions.gives(permission) }):
		return "no contract of grant " + g.ID + " gives the " + permission + " permission"
	}
	return ""
}

// allowedLater reports whether the user added the permission to the grant for w, which may be nil.
func (g *Grant) allowedLater(permission string, w *State) bool {
	var id string
	if w != nil {
		id = w.ID
	}
	return slices.ContainsFunc(g.Allowed, func(a Allowed) bool { return a.Permission == permission && a.Workflow == id })
}

// contractDenial is Denial for a workflow that was begun under the grant, which only its own contract can permit.
func (g *Grant) contractDenial(permission string, w *State, at time.Time) string {
	if mismatch := g.mismatch(w, at); mismatch != "" {
		return mismatch
	}
	if contract := g.Contract(w.Milestone); contract == nil || !contract.Permissions.gives(permission) {
		return "the contract for " + w.Milestone + " does not give the " + permission + " permission"
	}
	return ""
}
