package doctor

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// commandProblem says what is plainly wrong with a check's command, or returns "".
func commandProblem(command string) string {
	calls, err := shell.Calls(command)
	if err != nil {
		return "the shell cannot read it: " + err.Error()
	}
	canFail := false
	for _, call := range calls {
		program := call[0].Text
		if isMissing(program) {
			return program + " is not on PATH"
		}
		if !alwaysSucceeds(program) {
			canFail = true
		}
	}
	if !canFail {
		return "it cannot fail, so it proves nothing"
	}
	return ""
}

func alwaysSucceeds(program string) bool {
	return program == "true" || program == ":" || program == "echo"
}

func isMissing(program string) bool {
	builtins := []string{"cd", "export", "set", "exit", ".", ":", "source", "exec", "command", "eval", "unset", "trap", "wait"}
	isPathOrVariable := strings.ContainsAny(program, "/$")
	if isPathOrVariable || slices.Contains(builtins, program) {
		return false
	}
	_, err := exec.LookPath(program)
	return err != nil
}
