//go:build unix

package process

import (
	"bytes"
	"crypto/rand"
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
	leader int
	marker string
}

// prepare gives the command a session of its own: one group to signal, and no
// terminal at which it could wait for an answer.
func (g *group) prepare(cmd *exec.Cmd) {
	g.marker = "ZL_RUN=" + rand.Text()
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, g.marker), &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

func (g *group) adopt(leader *os.Process) { g.leader = leader.Pid }

func (g *group) end(cutShort bool) {
	_ = syscall.Kill(-g.leader, syscall.SIGKILL)
	if !cutShort {
		return // after a normal end, what left the group is a build daemon that is meant to stay
	}
	environments, _ := filepath.Glob("/proc/[0-9]*/environ") // none where there is no /proc
	for _, name := range environments {
		if environment, err := os.ReadFile(name); err == nil && bytes.Contains(environment, []byte(g.marker)) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(name))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
