//go:build unix

package main

import (
	"bufio"
	"strings"
	"syscall"
	"testing"
)

func TestWatchChecksAgainAfterAnEdit(t *testing.T) {
	r := newRepository(t, "shell")
	watch := r.command("exec zl check --watch --brief")
	stdout, err := watch.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := watch.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = watch.Process.Kill() }()
	printed := bufio.NewScanner(stdout)
	waitFor := func(start string) {
		t.Helper()
		for printed.Scan() {
			if strings.HasPrefix(printed.Text(), start) {
				return
			}
		}
		t.Fatalf("it ended without printing %q", start)
	}

	waitFor("not done")
	r.sh("sed s/50000/30000/ src/refund.sh > ../fixed && cat ../fixed > src/refund.sh")
	waitFor("ready for your review")
	if err := watch.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := watch.Wait(); err != nil {
		t.Errorf("Ctrl-C: %v", err)
	}
}
