// Package cli is zl's command line: the command tree, text and JSON output, and exit codes.
//
// Results go to stdout and diagnostics to stderr. Every refusal names its cause
// and the next command. Without a terminal nothing prompts.
package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// Main runs zl and returns its exit code.
func Main(argv []string, stdin, stdout, stderr *os.File) int {
	deferFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	args := argv[1:]
	if alias, linked := strings.CutPrefix(shell.Program(argv[0]), "zl-"); linked && routes(tree())[alias] != nil {
		args = append([]string{alias}, args...)
	}
	out := newOutput(stdout, stderr, args)
	return out.finish(dispatch(ctx, args, &invocation{output: out, stdin: stdin}))
}

// deferFirstCollection lets the heap reach 32 MiB, which most commands never do, before the collector runs as usual.
func deferFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func dispatch(ctx context.Context, args []string, in *invocation) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &fault.Error{Kind: fault.KindBug, Code: "internal", Message: "a bug in zl: " + panicText(cause) + "\n" + string(debug.Stack()), Next: "please report it"}
		}
	}()
	root := tree()
	args, wantsHelp := expand(root, withOptionalValues(args))
	target, path := root.find(args)
	in.command = strings.Join(path[:min(len(path), 2)], " ")
	if wantsHelp {
		if words := plainWords(args); len(words) > len(path) && len(target.sub) > 0 {
			return unknownCommand(target, path, words[len(path)])
		}
		in.print(strings.TrimSuffix(help(target, path), "\n"))
		return nil
	}
	app := root.build(nil, in)
	app.Flags = append(globalFlags(), app.Flags...)
	return app.Run(ctx, append([]string{"zl"}, args...))
}

func panicText(cause any) string {
	if err, ok := cause.(error); ok {
		return err.Error()
	}
	message, _ := cause.(string)
	return message
}

func globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "target", Usage: "look for the project from `DIR` upwards, not from the current folder"},
		&cli.BoolFlag{Name: "json", Usage: "print one JSON object"},
		&cli.BoolFlag{Name: "quiet", Usage: "print no results; errors still go to stderr"},
		&cli.BoolFlag{Name: "no-color", Usage: "print no colours, as does NO_COLOR"},
	}
}

// options returns the arguments before "--".
func options(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// plainWords returns the leading arguments that may name a command.
func plainWords(args []string) []string {
	var words []string
	for args = options(args); len(args) > 0; args = args[1:] {
		switch {
		case args[0] == "--target" && len(args) > 1:
			args = args[1:]
		case !strings.HasPrefix(args[0], "-"):
			words = append(words, args[0])
		}
	}
	return words
}

// expand spells out an alias such as docs-sync, and takes requests for help out.
func expand(root command, args []string) (expanded []string, wantsHelp bool) {
	isHelp := func(arg string) bool { return arg == "--help" || arg == "-h" }
	wantsHelp = slices.ContainsFunc(options(args), isHelp)
	words := plainWords(args)
	if len(words) > 0 && words[0] == "help" && (len(words) > 1 || !wantsHelp) && !slices.Equal(words[1:min(len(words), 2)], []string{"skills"}) {
		at := slices.Index(args, "help")
		args, words, wantsHelp = slices.Concat(args[:at], args[at+1:]), words[1:], true
	}
	if len(words) > 0 {
		if route := routes(root)[words[0]]; route != nil {
			at := slices.Index(args, words[0])
			if at > 0 && args[at-1] == "--target" {
				at += 1 + slices.Index(args[at+1:], words[0])
			}
			args = slices.Concat(args[:at], route, args[at+1:])
		}
	}
	return args, wantsHelp
}

// explain turns any error into one with a kind, a code and a next step.
func explain(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	_, pathFault := errors.AsType[*fs.PathError](err)
	_, systemFault := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, context.Canceled):
		return fault.Failed("interrupted", "interrupted").Then("run the command again").Retry()
	case errors.Is(err, syscall.ENOSPC):
		return fault.Environment("disk_full", "the disk is full: %v", err).Then("free some space, and run the command again").Retry()
	case pathFault || systemFault:
		return fault.Environment("file_system", "%s", text.Line(err.Error())).Then("make that path usable, and run the command again")
	}
	return &fault.Error{Kind: fault.KindBug, Code: "internal", Message: "a bug in zl: " + err.Error(), Next: "please report it"}
}
