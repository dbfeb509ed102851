// Package cli is zl's command line: the command tree, text and JSON output, and exit codes.
//
// A command binds its flags to an options struct, calls a use case below internal, and presents the result.
// Results go to stdout and diagnostics to stderr. Every refusal names its cause and the next command.
// Without a terminal nothing prompts.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// Main runs zl and returns its exit code.
func Main(argv []string, stdin, stdout, stderr *os.File) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	in := &invocation{output: newOutput(stdout, stderr, argv[1:]), stdin: stdin, root: tree()}
	return in.finish(dispatch(ctx, in, argv))
}

// dispatch runs the command that argv names, or prints its help.
func dispatch(ctx context.Context, in *invocation, argv []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = bug(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
		}
	}()
	routes := in.root.routes()
	args, wantsHelp := takeHelpWord(withOptionalValues(argumentsOf(argv, routes)))
	args = expandAlias(args, routes)
	target, path := in.root.find(args)
	in.command = strings.Join(firstN(path, 2), " ")
	if wantsHelp {
		return printHelp(in, target, path, args)
	}
	parser := in.root.parser(nil, in)
	parser.Flags = append(globalFlags(&in.global), parser.Flags...)
	return parser.Run(ctx, append([]string{"zl"}, args...))
}

// explain turns any error into one with a kind, a code and a next step.
func explain(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	_, isPathError := errors.AsType[*fs.PathError](err)
	_, isSystemError := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, context.Canceled):
		return fault.Failed("interrupted", "interrupted").Then("run the command again").Retry()
	case errors.Is(err, syscall.ENOSPC):
		return fault.Environment("disk_full", "the disk is full: %v", err).
			Then("free some space, and run the command again").Retry()
	case isPathError || isSystemError:
		return fault.Environment("file_system", "%s", text.Line(err.Error())).
			Then("make that path usable, and run the command again")
	}
	return bug(err.Error())
}

func bug(message string) *fault.Error {
	return &fault.Error{Kind: fault.KindBug, Code: "internal", Message: "a bug in zl: " + message, Next: "please report it"}
}
