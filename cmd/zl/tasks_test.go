//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

// claimAnswer is what zl task claim --json prints.
type claimAnswer struct {
	Data struct {
		ID    string
		Needs []string
	}
	Error struct {
		Code string
	}
}

// fiftyTasks is a plan in which the first 17 tasks are ready at once, and each later one needs two others.
// A task's check leaves a file, so that a test can tell that it ran.
func fiftyTasks() string {
	var plan strings.Builder
	plan.WriteString("---\ntasks:\n")
	for i := range 50 {
		needs := ""
		if i >= 17 {
			needs = fmt.Sprintf("t%d, t%d", i-17, i/3)
		}
		fmt.Fprintf(&plan, "  - {id: t%d, needs: [%s], check: 'touch ../done-t%d'}\n", i, needs, i)
	}
	plan.WriteString("---\n")
	return plan.String()
}

func TestSixteenProcessesShareFiftyTasks(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix)
	r.write(".planning/workflows/w/PLAN.md", fiftyTasks())
	// An agent dies holding a task that others need.
	r.expect(r.sh("sh -c 'zl task claim t0 --agent doomed --expires 2s && kill -9 $$'; true"), "t0 claimed by doomed")

	var owners sync.Map
	var agents sync.WaitGroup
	for i := range 16 {
		agents.Go(func() { workOnTasks(r, fmt.Sprint("a", i), &owners) })
	}
	agents.Wait()

	r.expect(r.sh("zl task ready; true"), "50 of 50 done")
	r.expect(r.sh("echo events $(grep -c task-done .planning/workflows/w/events.jsonl)"), "events 50\n")
	r.expect(r.sh("zl gate-check; true"), "PASS integrity")
}

// workOnTasks claims and finishes tasks until none is left. owners notes which agent got each.
func workOnTasks(r repository, agent string, owners *sync.Map) {
	for !r.Failed() {
		out, runErr := r.command("exec zl task claim --json --agent " + agent).Output()
		var claim claimAnswer
		if err := json.Unmarshal(out, &claim); err != nil {
			r.Errorf("%v, in: %s", err, out)
			return
		}
		switch {
		case claim.Error.Code == "tasks_done":
			return
		case claim.Error.Code == "no_task_ready":
			time.Sleep(300 * time.Millisecond)
			continue
		case runErr != nil || claim.Data.ID == "":
			r.Errorf("%s got no task (%v): %s", agent, runErr, out)
			return
		}

		task := claim.Data
		if other, twice := owners.LoadOrStore(task.ID, agent); twice {
			r.Errorf("%s and %s both got %s", agent, other, task.ID)
		}
		for _, need := range task.Needs {
			if !exists(r.dir + "/../done-" + need) {
				r.Errorf("%s was given out before %s was done", task.ID, need)
			}
		}
		done := "zl task done " + task.ID + " --agent " + agent
		if out, err := r.command(done).CombinedOutput(); err != nil {
			r.Errorf("%s: %v\n%s", done, err, out)
		}
	}
}
