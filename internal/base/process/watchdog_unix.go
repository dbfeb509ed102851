//go:build unix

package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// watchdogScript reads the id of a process group, and waits for its input to close. It then does what group.end does
// for a command that was cut short. Its argument is the group's marker.
const watchdogScript = `
read -r leader
read -r closed
[ -n "$leader" ] && kill -s KILL -- "-$leader"
for name in $(grep -lF -e "$1" /proc/[0-9]*/environ); do
	name=${name#/proc/}
	kill -s KILL "${name%/environ}"
done
`

// watchdog is a shell that ends a group if this process dies first. It reads from a pipe that only this process can
// write to, and which the system closes however this process ends, even by SIGKILL.
type watchdog struct {
	cmd  *exec.Cmd
	pipe io.Writer
}

func startWatchdog(ctx context.Context, sh, marker string) (*watchdog, error) {
	// It must stay while an interrupted command takes its time to end.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), sh, "-c", watchdogScript, "zl-watchdog", marker)
	cmd.Dir = "/"
	// With its own session and no inherited marker, it survives whatever kills this process's group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &watchdog{cmd: cmd, pipe: pipe}, nil
}

// watch names the group to end.
func (w *watchdog) watch(leader int) {
	fmt.Fprintln(w.pipe, leader)
}

// dismiss ends the watchdog before it can act.
func (w *watchdog) dismiss() {
	_ = w.cmd.Process.Kill() // fails if it has ended already
	_ = w.cmd.Wait()         // reports the kill
}
