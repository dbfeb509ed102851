package overview

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// recursAfter is the number of workflows from which a finding is a habit.
const recursAfter = 3

// Stats is what the workflows' records add up to.
type Stats struct {
	// Workflows counts them by status.
	Workflows map[string]int `json:"workflows"`
	// Caught counts the workflows in which zl found each kind of thing.
	Caught map[string]int `json:"caught"`
	// Waivers counts the waivers of each gate.
	Waivers map[string]int `json:"waivers"`
	// Flaky counts the workflows in which each test, or each check, both failed and passed on the same content.
	Flaky map[string]int `json:"flaky"`
	// MedianSeconds and LongestSeconds are the times from start to completion.
	MedianSeconds  int64 `json:"medianSeconds"`
	LongestSeconds int64 `json:"longestSeconds"`
	// Recurring lists the findings that a rule could head off.
	Recurring []string `json:"recurring"`
}

// Tally sums up the workflows that began since a time.
func Tally(p *project.Project, since time.Time) (Stats, error) {
	all, err := workflow.Find(p.Store, "")
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Workflows: map[string]int{}, Caught: map[string]int{}, Waivers: map[string]int{}, Flaky: map[string]int{}}
	var seconds []int64
	for _, w := range all {
		if w.CreatedAt.Before(since) {
			continue
		}
		stats.Workflows[string(w.Status)]++
		for _, waiver := range w.Waivers {
			stats.Waivers[waiver.Gate]++
		}
		countOnce(stats.Caught, caughtIn(&w.State))
		countOnce(stats.Flaky, flakyIn(&w.State))
		if w.Completion != nil && !w.Claimed() {
			seconds = append(seconds, int64(w.CompletedAt.Sub(w.CreatedAt).Seconds()))
		}
	}
	if slices.Sort(seconds); len(seconds) > 0 {
		stats.MedianSeconds = (seconds[(len(seconds)-1)/2] + seconds[len(seconds)/2]) / 2
		stats.LongestSeconds = seconds[len(seconds)-1]
	}
	stats.Recurring = []string{}
	for _, finding := range slices.Sorted(maps.Keys(stats.Caught)) {
		isRoutine := finding == failingCheck || finding == testChanged+string(evidence.Expectation)
		if stats.Caught[finding] >= recursAfter && !isRoutine {
			stats.Recurring = append(stats.Recurring, finding)
		}
	}
	return stats, nil
}

func countOnce(counts map[string]int, names []string) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		counts[name]++
	}
}

const (
	failingCheck = "a failing check"
	testChanged  = "tests: "
)

// shortcutKind captures the kind that a finding of the shortcuts gate ends with.
var shortcutKind = text.Pattern(`^shortcuts .*\[([a-z-]+)\]`)

func caughtIn(w *workflow.State) []string {
	var caught []string
	if slices.ContainsFunc(w.Runs, func(run evidence.Run) bool { return !run.OK() }) {
		caught = append(caught, failingCheck)
	}
	for _, replay := range w.Replays {
		for _, change := range replay.Changes {
			caught = append(caught, testChanged+string(change.Kind))
		}
	}
	if w.Completion == nil {
		return caught
	}
	for _, risk := range w.Completion.Risks {
		gate, _, _ := strings.Cut(risk, " ")
		if kind := shortcutKind().FindStringSubmatch(risk); kind != nil {
			caught = append(caught, "shortcuts: "+kind[1])
		} else if gate == "coverage" || gate == "mutation" || gate == "scope" {
			caught = append(caught, "a risk in "+gate)
		}
	}
	return caught
}

func flakyIn(w *workflow.State) []string {
	var flaky []string
	for _, replay := range w.Replays {
		flaky = append(flaky, replay.Flaky...)
	}
	for _, run := range w.Runs {
		passesAlike := func(other evidence.Run) bool {
			return other.OK() && other.Check == run.Check && other.Content == run.Content && other.Terms == run.Terms
		}
		if run.Problem != "" && len(run.Failures) == 0 || !slices.ContainsFunc(w.Runs, passesAlike) {
			continue
		}
		for _, failure := range run.Failures {
			flaky = append(flaky, failure.ID)
		}
	}
	return flaky
}
