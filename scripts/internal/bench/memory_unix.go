//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is in bytes.
func peakMemory(state *os.ProcessState) int64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}
