package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func terminate(leader *os.Process) error {
	return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// Windows can walk a process tree only while its root is alive, which terminate does.
func killGroup(*os.Process) {}

func killMarked(string) {}
