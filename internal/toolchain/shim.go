package toolchain

import (
	"os"
	"path/filepath"
)

// InRunnerVariable is set for the tests of a runner that zl reads. A runner that finds it set reports nothing,
// since a test has started it.
const InRunnerVariable = "ZL_IN_RUNNER"

// leavePath takes a shim's own folder off PATH, so that its name means the real program from there on.
const leavePath = `here=${0%/*}
rest=$PATH:
kept=
while [ -n "$rest" ]; do
	[ "${rest%%:*}" = "$here" ] || kept=$kept${rest%%:*}:
	rest=${rest#*:}
done
PATH=${kept%:}
`

// writeShim writes a script that stands in for a program while dir is on PATH.
func writeShim(dir, program, body string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return writeScript(filepath.Join(dir, program), leavePath+body)
}

func writeScript(name, body string) error {
	return os.WriteFile(name, []byte("#!/bin/sh\n"+body), 0o700)
}
