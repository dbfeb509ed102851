package git

import (
	"context"
	"slices"
	"strings"
)

// Step is one move of HEAD in this checkout.
type Step struct {
	Commit string
	// Made says that the commit was created by this step, not fetched or visited.
	Made bool
	// From and To name the branches of a step that switched between them.
	From, To string
}

var (
	committingVerbs = []string{"commit", "cherry-pick", "revert", "am"}
	// committingRebaseSteps end the action of a rebase, whether rebase or pull started it.
	committingRebaseSteps = []string{"(pick)", "(reword)", "(edit)", "(squash)", "(fixup)", "(continue)"}
)

// Reflog returns the moves of HEAD, newest first.
func (r *Repo) Reflog(ctx context.Context) []Step {
	out, _ := r.run(ctx, "log", "-g", "--no-show-signature", "--format=%H %gs", "HEAD", "--") // fails before the first commit
	var steps []Step
	for line := range strings.Lines(out) {
		steps = append(steps, parseStep(strings.TrimSpace(line)))
	}
	return steps
}

// parseStep reads "<commit> <action>: <detail>".
func parseStep(line string) Step {
	commit, message, _ := strings.Cut(line, " ")
	action, detail, _ := strings.Cut(message, ": ")
	verb, _, _ := strings.Cut(action, " ")
	if verb == "checkout" {
		from, to, _ := strings.Cut(strings.TrimPrefix(detail, "moving from "), " to ")
		return Step{Commit: commit, From: from, To: to}
	}
	committed := slices.Contains(committingVerbs, verb)
	merged := strings.HasPrefix(detail, "Merge made")
	rebased := slices.ContainsFunc(committingRebaseSteps, func(step string) bool { return strings.HasSuffix(action, step) })
	return Step{Commit: commit, Made: committed || merged || rebased}
}
