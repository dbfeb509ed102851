//go:build unix

package main

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// lingeringCheck starts a child, a grandchild and, where it can be traced, a process in a session of its own.
// None of them ends when it is asked to. The file ../pids names them all once they run.
const lingeringCheck = `trap '' TERM INT HUP
echo $$ > ../starting
sleep 600 & echo $! >> ../starting
sh -c 'env -i sleep 600 & echo $! >> ../starting'
if [ -d /proc/self ] && command -v setsid; then
	setsid sh -c 'sleep 600 & echo $! >> ../starting'
fi
mv ../starting ../pids
wait
`

func TestACheckEndsWhenZlIsKilled(t *testing.T) {
	tests := []struct {
		name       string
		wholeGroup bool
	}{
		{name: "alone"},
		{name: "with its process group", wholeGroup: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.sh("cat > run-tests.sh <<'END'\n" + lingeringCheck + "END\ngit commit -qam slow && " + startFix)
			cmd := r.command("exec zl check")
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			r.eventually("the check has started", func() bool { return r.command("test -e ../pids").Run() == nil })

			target := cmd.Process.Pid
			if test.wholeGroup {
				target = -target
			}
			if err := syscall.Kill(target, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); err == nil {
				t.Fatal("zl ended by itself")
			}
			for field := range strings.FieldsSeq(r.sh("cat ../pids")) {
				pid, err := strconv.Atoi(field)
				if err != nil {
					t.Fatal(err)
				}
				r.eventually("process "+field+" has ended", func() bool { return hasEnded(pid) })
			}
		})
	}
}
