package workflow

import (
	"fmt"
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
	if used := Covered(earlier); g.MaxWorkflows > 0 && used >= g.MaxWorkflows {
		return fmt.Sprintf("the grant's budget of %d workflows is spent", g.MaxWorkflows)
	}
	for _, other := range earlier {
		if other.Status != Dropped && other.Decisions.Unsettled() {
			return "workflow " + other.ID + " has open questions or contradictions"
		}
	}
	if check, failures := failingStreak(w, earlier); g.MaxFailures > 0 && failures >= g.MaxFailures {
		return fmt.Sprintf("%s has failed %d times in a row, which is the grant's limit", check, failures)
	}
	return ""
}

func (g *Grant) mismatch(w *State, at time.Time) string {
	needed := []string{w.Spec().Action}
	if w.Effect() == ChangesCode && w.Spec().Effect != ChangesCode {
		needed = append(needed, "debug_fix")
	}
	lacking := func(actions []string) int {
		return slices.IndexFunc(needed, func(action string) bool { return !slices.Contains(actions, action) })
	}
	position, contract := g.position(w.Milestone), g.Contract(w.Milestone)
	switch {
	case g.Break() != nil:
		return "the grant's record is not whole"
	case g.Status(at) != "active":
		return "the grant is " + g.Status(at)
	case lacking(g.Actions) >= 0:
		return "the grant does not allow the action " + needed[lacking(g.Actions)]
	case w.Milestone == "":
		return "the workflow names no milestone, and its request is none of the grant's objectives"
	case position < 0:
		return "milestone " + w.Milestone + " is not in the grant"
	case position > g.position(g.StopAfter):
		return "milestone " + w.Milestone + " is past the grant's stop after " + g.StopAfter
	case position > 0 && !slices.Contains(g.Actions, "advance"):
		return "the grant does not allow the action advance, so it ends with " + g.Milestones[0]
	case contract == nil && slices.ContainsFunc(needed, mutating):
		return "a grant without contracts allows no mutating work"
	case contract == nil:
		return ""
	case lacking(contract.Actions) >= 0:
		return "the contract for " + contract.ID + " does not allow the action " + needed[lacking(contract.Actions)]
	case !strings.EqualFold(w.ContractDigest, contract.Digest()):
		return "the contract digest is not that of " + contract.ID
	case normalObjective(w.Request) != contract.Objective:
		return fmt.Sprintf("the request is not the contract's exact objective, %q", contract.Objective)
	}
	return ""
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
			if streaks[run.Check]++; run.OK() || run.Check == "" || state.Effect() != ChangesCode {
				streaks[run.Check] = 0
			}
		}
		if state != w && state.Ended() {
			clear(streaks)
		}
	}
	for name, n := range streaks {
		if n > failures || n == failures && name < check {
			check, failures = name, n
		}
	}
	return check, failures
}

// Warnings names the budgets of which 80% or more is used. workflows holds those begun under the grant.
func (g *Grant) Warnings(workflows []*State, at time.Time) []string {
	var warnings []string
	nearly := func(used, limit float64) bool { return limit > 0 && used >= 0.8*limit }
	if g.Status(at) == "active" && !g.ExpiresAt.IsZero() && nearly(float64(at.Sub(g.CreatedAt)), float64(g.ExpiresAt.Sub(g.CreatedAt))) {
		warnings = append(warnings, "the grant expires at "+g.ExpiresAt.Format(time.RFC3339))
	}
	if used := Covered(workflows); nearly(float64(used), float64(g.MaxWorkflows)) {
		warnings = append(warnings, fmt.Sprintf("%d of the grant's %d workflows are used", used, g.MaxWorkflows))
	}
	if n := len(workflows); n > 0 {
		check, failures := failingStreak(workflows[n-1], workflows[:n-1])
		if failures > 0 && (failures == g.MaxFailures-1 || nearly(float64(failures), float64(g.MaxFailures))) {
			warnings = append(warnings, fmt.Sprintf("%s has failed %d of the grant's %d times in a row", check, failures, g.MaxFailures))
		}
	}
	return warnings
}

// Denial says why the grant does not give a permission at a moment, or returns
// "". w is the checkout's present or latest workflow, if there is one.
func (g *Grant) Denial(permission string, w *State, at time.Time) string {
	var id string
	if w != nil {
		id = w.ID
	}
	child := w != nil && w.Grant == g.ID
	switch {
	case w != nil && w.Allows(permission):
		return ""
	case g.Break() != nil:
		return "the record of grant " + g.ID + " is not whole"
	case g.Status(at) != "active":
		return "grant " + g.ID + " is " + g.Status(at)
	case slices.ContainsFunc(g.Allowed, func(a Allowed) bool { return a.Permission == permission && a.Workflow == id }):
		return ""
	case !slices.Contains(g.Permissions.Names(), permission):
		return "grant " + g.ID + " does not give the " + permission + " permission"
	case len(g.Contracts) == 0:
		return "a grant without contracts gives no permission"
	case child && g.mismatch(w, at) != "":
		return g.mismatch(w, at)
	case child && !slices.Contains(g.Contract(w.Milestone).Permissions.Names(), permission):
		return "the contract for " + w.Milestone + " does not give the " + permission + " permission"
	case !child && !slices.ContainsFunc(g.Contracts, func(c PinnedContract) bool { return slices.Contains(c.Permissions.Names(), permission) }):
		return "no contract of grant " + g.ID + " gives the " + permission + " permission"
	}
	return ""
}
