//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestL01ManyWritersLoseNothing(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix)
	var writers sync.WaitGroup
	for range 32 {
		writers.Go(func() {
			if out, err := r.command("zl evidence record 'the same summary'").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	writers.Wait()
	r.expect(r.sh("zl evidence status"), "records 32\n")
	r.expect(r.sh("zl gate-check; true"), "PASS integrity")
	if count := r.sh("grep -c Writeback .planning/issues/w.md"); count != "1\n" {
		t.Errorf("the number of writebacks is %s", count)
	}
}

// writingCommands each store their last argument, which the caller adds.
func writingCommands() []string {
	return []string{
		"zl evidence record",
		"zl workflow decisions --confirmed",
		"zl workflow block --reason",
		"zl debug --intent fix --id",
		"zl memory add --kind lesson",
		"zl workflow continue --gate plan --note",
		"zl rag golden-add question --expect 1 --id",
		"zl evidence record --command 'sh run-tests.sh'",
		"zl workflow authorize --milestones M1 --source user-message --request plan --id",
	}
}

// ZL_KILLS sets how many writers are killed.
func TestL02KilledWritersLoseNothing(t *testing.T) {
	slow(t)
	r := newRepository(t, "shell")
	r.sh(startFix)
	r.sh("echo limit=30000 >> src/refund.sh")

	// Knowing how long a command takes here lets the kills fall anywhere in its run.
	writers := writingCommands()
	var usual []time.Duration
	for i, writer := range writers {
		began := time.Now()
		r.sh(fmt.Sprint(writer, " first", i))
		usual = append(usual, time.Since(began))
	}

	killsLeft := atoi(t, cmp.Or(os.Getenv("ZL_KILLS"), "40"))
	random := rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	for i := 0; killsLeft > 0; i++ {
		mark := fmt.Sprintf("mark-%d-of-many", i)
		kind := i % len(writers)
		delay := time.Duration(random.Int64N(int64(usual[kind] * 3 / 2)))
		if killAfter(r, delay, writers[kind]+" "+mark) {
			killsLeft--
		} else {
			acknowledged = append(acknowledged, mark)
		}
		r.expect(r.sh("zl evidence record next && zl gate-check; true"), "PASS integrity", "PASS evidence", "PASS writeback")
	}
	t.Logf("%d writes were acknowledged", len(acknowledged))

	// Every kind of record still opens, and holds each write that ended well.
	r.sh("zl workflow list && zl workflow grants && zl rag golden-add last --expect 1")
	r.sh("! zl memory list 2>&1 | grep 'passed over'")
	records := r.sh("cd .planning && cat workflows/*/events.jsonl goals/*/events.jsonl " +
		"workflows/*/PLAN.md memory/*.md quality/rag-goldens.json")
	r.expect(records, acknowledged...)
	if status := r.sh("git status --porcelain -uall"); strings.Contains(status, ".zl-") {
		t.Errorf("a draft is visible to git:\n%s", status)
	}
}

// killAfter starts a command, and reports whether the kill came before its end.
func killAfter(r repository, delay time.Duration, command string) bool {
	r.Helper()
	cmd := r.command("exec " + command)
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have ended already
	if cmd.Wait() == nil {
		return false
	}
	if cmd.ProcessState.Exited() {
		r.Fatalf("%s failed by itself: %v", command, cmd.ProcessState)
	}
	return true
}

// A limit on file size fails a write half way, as a full disk does.
func TestL02FailedWriteKeepsTheOldState(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix)
	before := r.sh("cat .planning/workflows/w/*")
	r.expect(r.sh(`(trap '' XFSZ; ulimit -f 1; zl evidence record lost 2>&1); echo exit $?`), "exit 3")
	if after := r.sh("cat .planning/workflows/w/*"); after != before {
		t.Errorf("the record changed:\n%s", after)
	}
	r.expect(r.sh("zl evidence record kept && zl evidence status"), "records 1")
}

// stubbornCheck ignores signals and starts two children, one of which leaves the process group where it can.
const stubbornCheck = `trap '' TERM INT
sleep 600 &
echo $! > ../child
if [ -d /proc/self ] && command -v setsid; then setsid sleep 600 & else sleep 600 & fi
echo $! > ../escaped.new
mv ../escaped.new ../escaped
wait
`

func TestL10NothingOutlivesACheck(t *testing.T) {
	tests := []struct {
		name      string
		timeout   string
		interrupt bool
		want      string
	}{
		{name: "interrupt", timeout: "10m", interrupt: true, want: "interrupted"},
		{name: "timeout", timeout: "2s", want: "timed out after 2s"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.write("run-tests.sh", stubbornCheck)
			r.sh("echo '    timeout: " + test.timeout + "' >> project.manifest.yml && git commit -qam slow")
			r.sh(startFix)

			cmd := r.command("exec zl check")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			r.eventually("the check has started", func() bool { return exists(r.dir + "/../escaped") })
			if test.interrupt {
				if err := cmd.Process.Signal(os.Interrupt); err != nil {
					t.Fatal(err)
				}
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("zl check should exit 1, but ended with: %v", err)
			}

			for _, pid := range strings.Fields(r.sh("cat ../child ../escaped")) {
				r.eventually("process "+pid+" has ended", func() bool { return hasEnded(atoi(t, pid)) })
			}
			r.expect(r.sh("zl gate-check; true"), "FAIL verification test failed: "+test.want)
		})
	}
}

// hasEnded counts a zombie as ended, since a container may have nothing that reaps it.
func hasEnded(pid int) bool {
	if syscall.Kill(pid, 0) != nil {
		return true
	}
	state, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && strings.Contains(string(state), ") Z ")
}
