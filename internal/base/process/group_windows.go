package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell finds sh. Git for Windows brings one, but puts only its cmd folder on PATH.
func Shell() (string, error) {
	sh, err := exec.LookPath("sh")
	if git, gitErr := exec.LookPath("git"); err != nil && gitErr == nil {
		return exec.LookPath(filepath.Join(git, "..", "..", "bin", "sh.exe"))
	}
	return sh, err
}

// group is a job object, which holds a process's descendants even after their parents have ended.
type group struct{ job windows.Handle }

func (*group) prepare(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error { return cmd.Process.Kill() }
}

// adopt leaves the group empty if it fails. The leader can then still be ended.
func (g *group) adopt(leader *os.Process) {
	if job, err := windows.CreateJobObject(nil, nil); err == nil {
		g.job = job
		_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	}
}

// end spares what is left after a normal end: a job cannot tell a stray child from a build daemon.
func (g *group) end(cutShort bool) {
	if cutShort {
		_ = windows.TerminateJobObject(g.job, 1)
	}
	_ = windows.CloseHandle(g.job)
}
