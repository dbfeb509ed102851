//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

const driveAFix = `zl drive 'fix the limit' --intent fix --command 'sed s/50000/30000/ src/refund.sh > new && mv new src/refund.sh'`

func TestTheUserReviewsADriveAtTheTerminal(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(driveAFix)
	r.expect(r.typed("zl drive review", "r\n"), "rejected fix the limit", "this brings it back: git branch zl/")
	if branches := r.sh("git branch --list 'zl/*'"); branches != "" {
		t.Errorf("the rejected branch is left: %s", branches)
	}

	r.sh(driveAFix)
	r.expect(r.typed("zl drive review", "\n"), "+limit=30000", "next: zl drive review")
	r.mergeAsPrinted(r.typed("zl drive review", "y\n"))
	r.expect(r.sh("zl completion-check"), "accepted this result (observed)", "completion eligible")
}

func TestAGrantsMilestonesAreReviewedAndMerged(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh("sed s/50000/30000/ src/refund.sh > new && mv new src/refund.sh && git commit -qam green && git tag start")
	r.write("../agent.sh", `if [ $ZL_MILESTONE = M2 ]; then echo x=1 > src/tax.sh; exit; fi
		for file in src/refund.sh run-tests.sh; do sed -e s/3000/4000/ -e "s/approved 100/approved 40000/" $file > new && mv new $file; done`)
	r.write(".planning/local/c.json", `[{"id": "M1", "objective": "Raise the limit"}, {"id": "M2", "objective": "Add the tax"}]`)
	r.sh("zl workflow authorize --id g --contract-file .planning/local/c.json --source user-message --request 'do both'")
	r.expect(r.sh("zl drive --authorization g --command 'sh ../agent.sh'"), "ready M1", "ready M2", "changed ")

	r.mergeAsPrinted(r.typed("zl drive review", "y\ny\n"))
	r.expect(r.sh("cat src/tax.sh src/refund.sh; zl completion-check --base start --rerun"), "x=1", "limit=40000", "completion eligible")
}

func (r repository) mergeAsPrinted(screen string) {
	r.Helper()
	_, rest, found := strings.Cut(screen, "to merge what you accepted: ")
	if !found {
		r.Fatalf("no merge is offered:\n%s", screen)
	}
	command, _, _ := strings.Cut(rest, "\n")
	r.sh(strings.TrimSpace(command))
}

// kills is how often each of the tests below kills zl. The release tier asks for more.
func kills(t *testing.T) int {
	if asked := os.Getenv("ZL_DRIVE_KILLS"); asked != "" {
		return atoi(t, asked)
	}
	return 6
}

// killAfter kills a command with its process group.
func (r repository) killAfter(script string, delay time.Duration) {
	r.Helper()
	cmd := r.command("exec " + script)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	time.Sleep(delay)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if it has ended
	_ = cmd.Wait()                                      // fails if it was killed
}

func (r repository) timeOf(script string) time.Duration {
	began := time.Now()
	r.sh(script)
	return time.Since(began)
}

func TestAKilledDriveLosesNothing(t *testing.T) {
	slow(t)
	r := newRepository(t, "shell")
	r.write("mine.txt", "not committed\n")
	r.write("../agent.sh", `sleep 600 >/dev/null 2>&1 & echo $! >> `+r.dir+`/../pids
		note=src/note-$$.txt
		echo kept > $note && echo $note >> `+r.dir+`/../written
		[ $ZL_ROUND = 1 ] || { sed s/50000/30000/ src/refund.sh > ../new && mv ../new src/refund.sh; }`)
	const start = "zl drive 'fix the limit' --intent fix --command 'sh ../agent.sh'"
	whole := r.timeOf(start)
	random := rand.New(rand.NewPCG(1, 2))
	for range kills(t) {
		r.sh("rm -rf .planning/local/drives && : > ../written")
		r.killAfter(start, time.Duration(random.Int64N(int64(whole))))
		for field := range strings.FieldsSeq(r.sh("cat ../pids && : > ../pids")) {
			pid, _ := strconv.Atoi(field)
			r.eventually("the agent's process has ended", func() bool { return hasEnded(pid) })
		}
		var result struct {
			Data struct{ Status, Branch string }
		}
		r.decode(r.sh("if zl drive report >/dev/null 2>&1; then zl drive --resume --json; else "+start+" --json; fi"), &result)
		if result.Data.Status != "ready" {
			t.Fatalf("the resumed drive is %s", result.Data.Status)
		}
		r.sh("for note in $(cat ../written); do git cat-file -e " + result.Data.Branch + ":$note || exit; done")
		if left := r.sh("git worktree list | sed 1d; git status --porcelain"); left != "?? mine.txt\n" {
			t.Fatalf("left behind:\n%s", left)
		}
	}
	r.sh("git fsck --no-dangling")
}

func TestAKilledRestoreLosesNothing(t *testing.T) {
	r := newRepository(t, "shell")
	const list = "find src -type f | sort | xargs cksum"
	r.sh("for n in $(seq 200); do echo old > src/$n.txt; done; zl check || true")
	r.sh("rm src/1*.txt; for n in $(seq 150 350); do echo never checked $n > src/$n.txt; done")
	before := r.sh(list)
	whole := r.timeOf("zl checkpoint restore 1")
	r.sh("zl checkpoint undo")
	random := rand.New(rand.NewPCG(1, 2))
	for range kills(t) {
		r.killAfter("zl checkpoint restore --quiet 1", time.Duration(random.Int64N(int64(whole))))
		r.sh("zl checkpoint undo || true") // a kill may come before there is anything to undo
		if after := r.sh(list); after != before {
			t.Fatalf("the files are now:\n%s", after)
		}
	}
}

func TestOpenTelemetryReadsTheExport(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(driveAFix + " && " + startFix + " && ! zl check")
	posted := make(chan string, 1)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		posted <- fmt.Sprint(request.URL.Path, " ", request.Header.Get("Key"), " ", string(body))
	}))
	defer collector.Close()
	r.sh("OTEL_EXPORTER_OTLP_HEADERS=key=a%20b zl export otel --output ../traces.json --endpoint " + collector.URL)
	written := r.sh("cat ../traces.json")
	if got := <-posted; got != "/v1/traces a b "+written {
		t.Errorf("the collector got %.100s", got)
	}

	reader := ptrace.JSONUnmarshaler{}
	traces, err := reader.UnmarshalTraces([]byte(written))
	if err != nil {
		t.Fatal(err)
	}
	var described string
	roots := map[string]bool{}
	for _, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
		if span.ParentSpanID().IsEmpty() {
			roots[span.TraceID().String()+span.SpanID().String()] = true
		} else if !roots[span.TraceID().String()+span.ParentSpanID().String()] {
			t.Errorf("%s has no parent", span.Name())
		}
		if span.StartTimestamp() == 0 || span.EndTimestamp() < span.StartTimestamp() {
			t.Errorf("%s has no sound times", span.Name())
		}
		described += fmt.Sprintln(span.Name(), span.Status().Code(), span.Attributes().AsRaw())
	}
	r.expect(described, "workflow debug", "round 1 Ok", "run test Error", "run test Ok", "gate verification Error", "zl.run.exit_code:1")
	if len(roots) != 2 {
		t.Errorf("%d traces, want one for the drive and one for the checkout's workflow", len(roots))
	}
}

// The address is reserved, and names no host.
func TestTheExportGoesOnlyWhereThePrivacySettingsAllow(t *testing.T) {
	r := newRepository(t, "shell")
	r.expect(r.sh("! zl export otel --endpoint https://collector.invalid"), "privacy settings do not let anything go to collector.invalid")
}
