package cli

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/zl/zl/internal/project"
)

// invocation is one run of a command: its arguments, its input and its output.
type invocation struct {
	*output
	root   command
	global globalOptions
	// args are the arguments that are no flags.
	args        []string
	usesRecords bool
	stdin       *os.File
	answers     *bufio.Reader
}

// arg returns one argument, or "" if there are too few.
func (in *invocation) arg(i int) string {
	if i >= len(in.args) {
		return ""
	}
	return in.args[i]
}

// words returns the arguments as one text.
func (in *invocation) words() string {
	return strings.TrimSpace(strings.Join(in.args, " "))
}

// dir is where the search for the project begins.
func (in *invocation) dir() string { return cmp.Or(in.global.target.value, ".") }

func (in *invocation) host() project.Host {
	return project.Host{
		Clock:  time.Now,
		Notify: func(message string) { in.note("%s", message) },
		Watch:  in.watch,
	}
}

func (in *invocation) openProject(ctx context.Context) (*project.Project, error) {
	return project.Open(ctx, in.dir(), in.host())
}
