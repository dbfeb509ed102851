package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// call is a program with its options before the subcommand taken out, so that
// git -C . push reads as git push.
type call struct {
	program string
	args    []string
}

func newCall(words []string) call {
	c := call{program: shell.Program(words[0]), args: words[1:]}
	runsModule := strings.HasPrefix(c.program, "python") && len(c.args) > 1 && c.args[0] == "-m"
	if runsModule {
		c = call{program: c.args[1], args: c.args[2:]}
	}
	valued := valuedLeadingOptions(c.program)
	if valued == nil {
		return c
	}
	rest := shell.AfterOptions(c.args, valued...)
	options := c.args[:len(c.args)-len(rest)]
	return call{program: c.program, args: expandAliases(options, rest)}
}

// valuedLeadingOptions lists the options that take a value and may come before a program's subcommand.
// It returns nil for a program whose subcommands zl does not know.
func valuedLeadingOptions(program string) []string {
	switch program {
	case "git":
		return []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
	case "gh":
		return []string{"-R", "--repo"}
	case "go", "cargo":
		return []string{"-C"}
	case "npm":
		return []string{"--prefix", "-w", "--workspace"}
	case "pnpm":
		return []string{"-C", "--dir", "-F", "--filter"}
	case "yarn":
		return []string{"--cwd"}
	case "zl":
		return []string{"--target"}
	}
	return nil
}

// expandAliases replaces a subcommand that the options define, as in git -c alias.p=push p.
func expandAliases(options, args []string) []string {
	for _, option := range options {
		if len(args) > 0 && strings.HasPrefix(option, "alias."+args[0]+"=") {
			_, alias, _ := strings.Cut(option, "=")
			args = append(strings.Fields(strings.TrimPrefix(alias, "!git ")), args[1:]...)
		}
	}
	return args
}

func (c call) String() string { return strings.Join(append([]string{c.program}, c.args...), " ") }

// is reports whether the call starts with one of the phrases.
func (c call) is(phrases ...string) bool {
	line := c.String() + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(line, phrase+" ") })
}

// has reports whether the call has one of the options. A message is skipped, so that it cannot pose as an option.
func (c call) has(options ...string) bool {
	for i := 0; i < len(c.args); i++ {
		if slices.Contains(options, c.args[i]) {
			return true
		}
		if slices.Contains([]string{"-m", "-am", "--message", "-o"}, c.args[i]) {
			i++
		}
	}
	return false
}

// matches looks for a rule's pattern in the call. A pattern that does not compile matches everything.
func (c call) matches(pattern string) bool {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return true
	}
	matches := compiled.FindAllStringIndex(c.String(), -1)
	return slices.ContainsFunc(matches, func(match []int) bool { return !c.isProseAt(match[0]) })
}

// isProseAt reports whether an offset into the call's text lies in quoted prose, such as a commit message,
// or in what echo prints.
func (c call) isProseAt(offset int) bool {
	end := len(c.program)
	if offset <= end {
		return false
	}
	if c.is("echo", "printf") {
		return true
	}
	for _, arg := range c.args {
		end += len(" ") + len(arg)
		if offset <= end {
			return c.is("git commit", "git tag", "grep", "rg", "zl", "gh") && strings.Contains(arg, " ")
		}
	}
	return false
}
