package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/githooks"
	"github.com/zl/zl/internal/agent/hooks"
	"github.com/zl/zl/internal/agent/mcpserver"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/guide"
	"github.com/zl/zl/runtimepacks"
)

func hookCommand() command {
	return command{name: "hook", summary: "Answer a coding agent's hook", args: "RUNTIME EVENT", example: "zl hook claude-code pre-tool",
		about: "EVENT is session-start, prompt, pre-tool or stop, and the payload is on stdin. It exits 0 whatever happens,\nsince runtimes read other codes as a refusal.",
		run: func(in *invocation) error {
			if err := answerHook(in); err != nil {
				in.note("zl hook: %v", err)
			}
			return nil
		}}
}

func answerHook(in *invocation) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in zl: %v", cause)
		}
	}()
	var events []string
	for _, event := range runtimepacks.Events() {
		events = append(events, string(event))
	}
	r, runtimeErr := namedRuntime(in.flags.Args().First())
	event, err := require("event", in.flags.Args().Get(1), events...)
	if err = cmp.Or(runtimeErr, err); err != nil {
		return err
	}
	call, err := r.Read(runtimepacks.Event(event), in.stdin)
	if err != nil {
		return err
	}
	if _, missing := os.Stat(call.Dir); missing != nil && !filepath.IsAbs(call.Dir) || missing != nil && call.Event != runtimepacks.PreTool {
		call.Dir = in.dir()
	}
	message, err := hooks.Handle(in.ctx, call)
	if message != "" {
		in.print(call.Answer(message))
	}
	return err
}

func mcpCommand() command {
	return command{name: "mcp", summary: "Serve zl's tools over MCP, on stdin and stdout", example: "zl mcp",
		run: func(in *invocation) error {
			return mcpserver.Serve(in.ctx, in.dir(), version(), in.stdin, keepOpen{in.stdout})
		}}
}

// keepOpen leaves stdout to zl when the server closes its connection.
type keepOpen struct{ *os.File }

func (keepOpen) Close() error { return nil }

func gitHookCommands() command {
	each := func(verb string, change func(p *govern.Project, name string) (bool, error)) func(*invocation) error {
		return with(func(in *invocation, p *govern.Project) error {
			dir, err := p.Repo.HooksDir(in.ctx)
			for _, hook := range slices.Sorted(maps.Keys(githooks.Permissions())) {
				var changed bool
				if err == nil {
					changed, err = change(p, filepath.Join(dir, hook))
				}
				if err == nil {
					in.say("%s %s", map[bool]string{true: verb, false: "skip"}[changed], filepath.Join(dir, hook))
				}
			}
			return err
		})
	}
	return command{name: "git-hooks", summary: "Have git ask zl before a commit or a push", sub: []command{
		{name: "install", summary: "Add zl to pre-commit and pre-push; the hooks that are there keep running", example: "zl git-hooks install",
			run: each("write", func(p *govern.Project, name string) (bool, error) { return githooks.Install(name, p.Repo.Prefix) })},
		{name: "uninstall", summary: "Take zl out of them again", example: "zl git-hooks uninstall",
			run: each("remove", func(_ *govern.Project, name string) (bool, error) { return githooks.Uninstall(name) })},
		{name: "run", summary: "Judge a commit or a push, as the hooks do", args: "pre-commit|pre-push", example: "zl git-hooks run pre-push", run: with(runGitHook),
			about: "It refuses an act that a grant or the intent withholds, unless a person is at the terminal, and any act while the\nactive workflow fails scope or integrity. Unfinished work may be committed and pushed."},
	}}
}

func runGitHook(in *invocation, p *govern.Project) error {
	hook, err := require("hook", in.words(), slices.Sorted(maps.Keys(githooks.Permissions()))...)
	if err != nil {
		return err
	}
	permission := githooks.Permissions()[hook]
	if denial, err := p.Denial(permission); err != nil {
		return err
	} else if denial != "" && (insideAgent() || !isTerminal(in.stderr)) {
		return fault.Failed("permission_denied", "%s", denial).Then("the user can allow it: zl workflow allow %s", permission)
	}
	w, err := p.Active()
	if w == nil {
		return err
	}
	j, err := p.Judge(in.ctx, w.ID)
	for _, id := range []string{"integrity", "scope"} {
		if err == nil && j.Verdict.Gate(id).Blocking {
			return fault.Failed("blocked", "%s: %s", id, j.Verdict.Gate(id).Detail).Then("%s", j.Verdict.Gate(id).Next)
		}
	}
	return err
}

func helpCommands() command {
	return command{name: "help", summary: "Show a command's help, or recommend commands for a situation", sub: []command{{
		name: "skills", summary: "Recommend commands for a situation, in English, Chinese or Japanese", args: "[SITUATION]", example: `zl help-skills "the tests are failing"`,
		flags: []cli.Flag{str("question", "the `SITUATION`"), str("lang", "answer in `LANGUAGE`: en, zh or ja (default: the question's)")}, run: recommend,
	}}}
}

func recommend(in *invocation) error {
	question := cmp.Or(in.flags.String("question"), in.words())
	language, err := choose("--lang", in.flags.String("lang"), guide.Languages()...)
	if err != nil {
		return err
	}
	var state guide.State
	if p, err := govern.Open(in.ctx, in.dir()); err == nil { // outside a repository, advice still helps
		state.Initialised = p.Settings.HasManifest
		if w, _ := p.Active(); w != nil {
			steps, _ := p.Next(in.ctx)
			for _, step := range steps {
				state.Steps = append(state.Steps, in.forReader(step.Command))
			}
		}
	}
	advice := guide.Recommend(question, cmp.Or(language, guide.Language(question)), state)
	in.data = struct {
		Advice []guide.Advice `json:"advice"`
	}{advice}
	for _, a := range advice {
		in.say("%s: %s", a.Scenario, a.Reason)
		for _, command := range a.Commands {
			in.print("  " + command)
		}
	}
	return nil
}
