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

func TestSixteenProcessesShareFiftyTasks(t *testing.T) {
	r := newRepository(t, "shell")
	plan := "---\ntasks:\n"
	for i := range 50 {
		needs := ""
		if i >= 17 {
			needs = fmt.Sprintf("t%d, t%d", i-17, i/3)
		}
		plan += fmt.Sprintf("  - {id: t%d, needs: [%s], check: 'touch ../done-t%[1]d'}\n", i, needs)
	}
	r.sh(startFix + " && cat > .planning/workflows/w/PLAN.md <<'END'\n" + plan + "---\nEND")
	r.expect(r.sh("sh -c 'zl task claim t0 --agent doomed --expires 2s && kill -9 $$'; true"), "t0 claimed by doomed")

	var claims sync.Map
	var agents sync.WaitGroup
	for agent := range 16 {
		agents.Go(func() {
			for !t.Failed() {
				var answer struct {
					Data struct {
						ID    string
						Needs []string
					}
					Error struct{ Code string }
				}
				out, _ := r.command(fmt.Sprint("exec zl task claim --json --agent a", agent)).Output()
				switch err := json.Unmarshal(out, &answer); {
				case answer.Error.Code == "tasks_done":
					return
				case answer.Error.Code == "no_task_ready":
					time.Sleep(300 * time.Millisecond)
					continue
				case err != nil || answer.Data.ID == "":
					t.Errorf("%s", out)
				}
				if other, twice := claims.LoadOrStore(answer.Data.ID, agent); twice {
					t.Errorf("a%d and a%d both got %s", agent, other, answer.Data.ID)
				}
				work := fmt.Sprintf(`for need in %s; do test -e ../done-$need || exit; done; zl task done %s --agent a%d`, strings.Join(answer.Data.Needs, " "), answer.Data.ID, agent)
				if out, err := r.command(work).CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", work, err, out)
				}
			}
		})
	}
	agents.Wait()
	r.expect(r.sh("zl task ready; echo events $(grep -c task-done .planning/workflows/w/events.jsonl); zl gate-check; true"), "50 of 50 done", "events 50\n", "PASS integrity")
}
