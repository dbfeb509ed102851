package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/agent/hooks"
	"github.com/zl/zl/internal/agent/install"
	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/runtimepacks"
)

func hookCommand() command {
	return command{
		name:    "hook",
		summary: "Answer a coding agent's hook",
		about: "EVENT is session-start, prompt, pre-tool or stop, and the payload is on stdin. It exits 0 whatever happens,\n" +
			"since runtimes read other codes as a refusal. The word guard turns on the guard for work without a workflow.",
		args:    "RUNTIME EVENT [guard]",
		example: "zl hook claude-code pre-tool",
		run:     runHook,
	}
}

func runHook(ctx context.Context, in *invocation) error {
	defer func() {
		if cause := recover(); cause != nil {
			in.note("zl hook: a bug in zl: %v", cause)
		}
	}()
	if err := answerHook(ctx, in); err != nil {
		in.note("zl hook: %v", err)
	}
	return nil
}

func answerHook(ctx context.Context, in *invocation) error {
	caller, err := install.Named(in.arg(0))
	if err != nil {
		return err
	}
	var events []string
	for _, event := range runtimepacks.Events() {
		events = append(events, string(event))
	}
	event, err := require("event", in.arg(1), events...)
	if err != nil {
		return err
	}
	call, err := caller.Read(runtimepacks.Event(event), in.stdin)
	if err != nil {
		return err
	}
	call.Guarded = in.arg(2) == runtimes.GuardArgument
	if !hasUsableDir(call) {
		call.Dir = in.dir()
	}
	answer, err := hooks.Handle(ctx, call, in.host())
	if answer != "" {
		in.print(answer)
	}
	return err
}

// hasUsableDir reports whether the payload's folder can be worked from.
// A tool's paths are relative to that folder even if it does not exist.
func hasUsableDir(call runtimepacks.Call) bool {
	if _, err := os.Stat(call.Dir); err == nil {
		return true
	}
	return call.Event == runtimepacks.PreTool && filepath.IsAbs(call.Dir)
}
