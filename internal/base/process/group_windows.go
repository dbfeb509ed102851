package process

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell finds sh. Git for Windows brings one, but puts only its cmd folder on PATH.
func Shell() (string, error) {
	sh, err := exec.LookPath("sh")
	if err == nil {
		return sh, nil
	}
	git, gitErr := exec.LookPath("git")
	if gitErr != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(git, "..", "..", "bin", "sh.exe"))
}

// group is a job object, which holds a process's descendants even after their parents have ended.
// Windows ends them when the job's handle is closed, as it is however this process ends.
type group struct{ job windows.Handle }

func startGroup(_ context.Context, cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	g := &group{job: job}
	if err := g.setLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		g.end(true)
		return nil, fmt.Errorf("setting up a job object: %w", err)
	}
	if err := cmd.Start(); err != nil {
		g.end(true)
		return nil, err
	}
	// This fails for a command that has ended already, or where jobs cannot nest. The leader can then still be ended.
	_ = cmd.Process.WithHandle(func(handle uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	return g, nil
}

func (g *group) setLimits(flags uint32) error {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = flags
	// The call takes the address as a number, so the value must not move.
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	address := uintptr(unsafe.Pointer(limits))
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, address, uint32(unsafe.Sizeof(*limits)))
	return err
}

// end spares what is left after a normal end: a job cannot tell a stray child from a build daemon.
func (g *group) end(cutShort bool) {
	if cutShort {
		_ = windows.TerminateJobObject(g.job, 1)
	} else {
		_ = g.setLimits(0)
	}
	_ = windows.CloseHandle(g.job)
}

// Detach keeps the console's Ctrl-C from a command that must not end halfway.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
