//go:build unix

package process

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// Shell finds sh.
func Shell() (string, error) { return exec.LookPath("sh") }

// group is a process group, and the processes that left it, known by a marker in their environment.
type group struct {
	leader   int
	marker   string
	watchdog *watchdog
}

// startGroup starts a shell command in a session of its own: one group to signal, and no
// terminal at which it could wait for an answer.
func startGroup(ctx context.Context, cmd *exec.Cmd) (*group, error) {
	marker := "ZL_RUN=" + rand.Text()
	cmd.Env = append(cmd.Env, marker)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }

	watchdog, err := startWatchdog(ctx, cmd.Path, marker)
	if err != nil {
		return nil, fmt.Errorf("starting the process that watches a command: %w", err)
	}
	if err := cmd.Start(); err != nil {
		watchdog.dismiss()
		return nil, err
	}
	watchdog.watch(cmd.Process.Pid)
	return &group{leader: cmd.Process.Pid, marker: marker, watchdog: watchdog}, nil
}

// end kills the group. After a normal end it spares what left the group, which is a build daemon that is meant to stay.
func (g *group) end(cutShort bool) {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL) // fails if nothing is left
	if cutShort {
		killMarked(g.marker)
	}
	g.watchdog.dismiss()
}

// killMarked kills the processes that have marker in their environment. It finds none where there is no /proc.
func killMarked(marker string) {
	names, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
	for _, name := range names {
		environment, err := os.ReadFile(name)
		if err != nil || !bytes.Contains(environment, []byte(marker)) {
			continue
		}
		if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(name))); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL) // fails if it has just ended
		}
	}
}

// Detach keeps the signals that go to this program's process group from a command that must not end halfway.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
