package policy

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// TestChangeTrailer is the key of the commit trailer with which the user declares that tests were changed on purpose.
const TestChangeTrailer = "Test-Change"

// trailerInCommand finds the trailer at the start of a line, a quoted word or an option's value, and not in the middle of a sentence.
var trailerInCommand = text.Pattern(`(?im)(?:(?:^|\\n|["']|--message=|-m)[ \t]*` + TestChangeTrailer + `[ \t]*:|` +
	`--trailer[= \t"']+` + TestChangeTrailer + `)`)

var trailerInMessage = text.Pattern(`(?im)^` + TestChangeTrailer + `[ \t]*:`)

// judgeTrailer refuses a commit that carries the trailer. command is the whole command line that holds the call,
// since a message can come from a pipe, a here-document or a variable.
func (d *decider) judgeTrailer(c call, dir, command string) {
	writesMessage := c.is("git commit", "git merge", "git commit-tree", "git interpret-trailers", "git rebase", "gh pr merge")
	if !writesMessage || c.has("--dry-run", "--help") {
		return
	}
	if trailerInCommand().MatchString(command) || trailerInMessage().MatchString(d.borrowedMessage(c, dir)) {
		d.refuse("only the user may declare changed tests with the "+TestChangeTrailer+" trailer",
			"make a commit without it, and ask the user about the changed tests")
	}
}

// borrowedMessage returns the message that a commit takes from a file or from another commit.
func (d *decider) borrowedMessage(c call, dir string) string {
	if d.ReadFile == nil || d.ReadMessage == nil {
		return ""
	}
	if file := c.value("-F", "--file", "-t", "--template"); file != "" {
		return d.ReadFile(dir, file)
	}
	if rev := c.value("-C", "-c", "--reuse-message", "--reedit-message"); rev != "" {
		return d.ReadMessage(rev)
	}
	hasOwnMessage := c.value("-m", "-am", "--message") != ""
	if c.has("--amend") && !hasOwnMessage {
		return d.ReadMessage("HEAD")
	}
	return ""
}

// value returns what the call gives to one of the options, or "".
func (c call) value(options ...string) string {
	for i, arg := range c.args {
		if slices.Contains(options, arg) && i+1 < len(c.args) {
			return c.args[i+1]
		}
		for _, option := range options {
			if strings.HasPrefix(option, "--") {
				option += "="
			}
			if joined, found := strings.CutPrefix(arg, option); found && joined != "" {
				return joined
			}
		}
	}
	return ""
}
