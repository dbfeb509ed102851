//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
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
	r.expect(r.sh("zl evidence status; zl gate-check; grep -c Writeback .planning/issues/w.md"), "records 32\n", "PASS integrity", "\n1\n")
}

// ZL_KILLS sets how many.
func TestL02KilledWritersLoseNothing(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix)
	writers := []string{"evidence record", "workflow decisions --confirmed", "workflow block --reason", "debug --intent fix --id", "memory add --kind lesson",
		"workflow continue --gate plan --note", "rag golden-add question --expect 1 --id", "evidence record --command 'sh run-tests.sh'",
		"workflow authorize --milestones M1 --source user-message --request plan --id"}
	r.sh("echo limit=30000 >> src/refund.sh")
	var usual []time.Duration
	for i, writer := range writers {
		began := time.Now()
		r.sh(fmt.Sprint("zl ", writer, " first", i))
		usual = append(usual, time.Since(began))
	}
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("ZL_KILLS"), "40"))
	if err != nil {
		t.Fatal(err)
	}
	var acknowledged []string
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; kills > 0; i++ {
		mark, kind := fmt.Sprintf("mark-%d-of-many", i), i%len(writers)
		cmd := r.command("exec zl " + writers[kind] + " " + mark)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(usual[kind] * 3 / 2))))
		_ = cmd.Process.Kill()
		if cmd.Wait() == nil {
			acknowledged = append(acknowledged, mark)
		} else if kills--; cmd.ProcessState.Exited() {
			t.Fatalf("%s failed by itself: %v", cmd, cmd.ProcessState)
		}
		r.expect(r.sh("zl evidence record next && zl gate-check; true"), "PASS integrity", "PASS evidence", "PASS writeback")
	}
	t.Logf("%d writes were acknowledged", len(acknowledged))
	r.expect(r.sh(`zl workflow list && zl workflow grants && zl rag golden-add last --expect 1 && ! zl memory list 2>&1 | grep 'passed over' &&
		cd .planning && cat workflows/*/events.jsonl workflows/*/PLAN.md memory/*.md quality/rag-goldens.json`), acknowledged...)
	if status := r.sh("git status --porcelain -uall"); strings.Contains(status, ".zl-") {
		t.Errorf("a draft is visible to git:\n%s", status)
	}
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

func TestL10NothingOutlivesACheck(t *testing.T) {
	for name, test := range map[string]struct{ timeout, want string }{"interrupt": {"10m", "interrupted"}, "timeout": {"2s", "timed out after 2s"}} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.sh(`cat > run-tests.sh <<'END'
trap '' TERM INT
sleep 600 & echo $! > ../child
if [ -d /proc/self ] && command -v setsid; then setsid sleep 600 & else sleep 600 & fi; echo $! > ../escaped.new; mv ../escaped.new ../escaped
wait
END
echo '    timeout: ` + test.timeout + `' >> project.manifest.yml && git commit -qam slow && ` + startFix)
			cmd := r.command("exec zl check")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			r.eventually("the check has started", func() bool { return r.command("test -e ../escaped").Run() == nil })
			if name == "interrupt" {
				_ = cmd.Process.Signal(os.Interrupt)
			}
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("zl check ended with %v", cmd.ProcessState)
			}
			for _, field := range strings.Fields(r.sh("cat ../child ../escaped")) {
				pid, _ := strconv.Atoi(field)
				r.eventually("process "+field+" has ended", func() bool {
					state, _ := os.ReadFile("/proc/" + field + "/stat")
					return syscall.Kill(pid, 0) != nil || strings.Contains(string(state), ") Z ")
				})
			}
			r.expect(r.sh("zl gate-check; true"), "FAIL verification test failed: "+test.want)
		})
	}
}
