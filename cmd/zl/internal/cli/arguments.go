package cli

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// argumentsOf returns the arguments. A program name such as zl-docs-sync becomes the first of them.
func argumentsOf(argv []string, routes map[string][]string) []string {
	alias, isLink := strings.CutPrefix(shell.Program(argv[0]), "zl-")
	if isLink && routes[alias] != nil {
		return append([]string{alias}, argv[1:]...)
	}
	return argv[1:]
}

// beforeDashes returns the arguments before "--".
func beforeDashes(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// wordPositions returns where the arguments are that may name a command.
func wordPositions(args []string) []int {
	var positions []int
	args = beforeDashes(args)
	for i := 0; i < len(args); i++ {
		if args[i] == "--target" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			positions = append(positions, i)
		}
	}
	return positions
}

// plainWords returns the arguments that may name a command.
func plainWords(args []string) []string {
	var words []string
	for _, at := range wordPositions(args) {
		words = append(words, args[at])
	}
	return words
}

// takeHelpWord reports whether args ask for help, and takes the first word out of "help COMMAND".
func takeHelpWord(args []string) (rest []string, wantsHelp bool) {
	hasHelpFlag := slices.ContainsFunc(beforeDashes(args), func(arg string) bool { return arg == "--help" || arg == "-h" })
	words := plainWords(args)
	if len(words) == 0 || words[0] != "help" {
		return args, hasHelpFlag
	}
	asksAboutHelp := len(words) == 1 && hasHelpFlag
	isHelpSkills := len(words) > 1 && words[1] == "skills"
	if asksAboutHelp || isHelpSkills {
		return args, hasHelpFlag
	}
	at := wordPositions(args)[0]
	return slices.Concat(args[:at], args[at+1:]), true
}

// expandAlias spells out an alias such as docs-sync.
func expandAlias(args []string, routes map[string][]string) []string {
	positions := wordPositions(args)
	if len(positions) == 0 {
		return args
	}
	at := positions[0]
	if path, isAlias := routes[args[at]]; isAlias {
		return slices.Concat(args[:at], path, args[at+1:])
	}
	return args
}

// withOptionalValues lets --markdown stand without a file.
func withOptionalValues(args []string) []string {
	at := slices.Index(beforeDashes(args), "--markdown")
	if at < 0 {
		return args
	}
	hasValue := at+1 < len(args) && !strings.HasPrefix(args[at+1], "--")
	if hasValue {
		return args
	}
	return slices.Concat(args[:at], []string{"--markdown=" + toStdout}, args[at+1:])
}
