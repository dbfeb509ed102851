package shell

import (
	"slices"
	"strings"
)

// Operands drops the options from args. valued names those whose value is the next word.
func Operands(args []string, valued ...string) []string {
	var operands []string
	for i := 0; i < len(args); i++ {
		switch {
		case args[i] == "--":
			return append(operands, args[i+1:]...)
		case slices.Contains(valued, args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			operands = append(operands, args[i])
		}
	}
	return operands
}

// AfterOptions returns args from their first operand on.
func AfterOptions(args []string, valued ...string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(valued, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}
