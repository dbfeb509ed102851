package cli

import (
	"context"

	"github.com/zl/zl/internal/agent/githooks"
	"github.com/zl/zl/internal/project"
)

func gitHookCommands() command {
	return command{
		name:    "git-hooks",
		summary: "Have git ask zl before a commit or a push",
		sub: []command{
			{
				name:    "install",
				summary: "Add zl to pre-commit and pre-push; the hooks that are there keep running",
				example: "zl git-hooks install",
				run:     inProject(runGitHooksInstall),
			},
			{
				name:    "uninstall",
				summary: "Take zl out of them again",
				example: "zl git-hooks uninstall",
				run:     inProject(runGitHooksUninstall),
			},
			{
				name:    "run",
				summary: "Judge a commit or a push, as the hooks do",
				about: "It refuses an act that a grant or the intent withholds, unless a person is at the terminal, and any act while the\n" +
					"active workflow fails scope or integrity. Unfinished work may be committed and pushed.",
				args:    "pre-commit|pre-push",
				example: "zl git-hooks run pre-push",
				run:     inProject(runGitHook),
			},
		},
	}
}

func runGitHooksInstall(ctx context.Context, in *invocation, p *project.Project) error {
	edits, err := githooks.Install(ctx, p)
	showHookEdits(in, "write", edits)
	return err
}

func runGitHooksUninstall(ctx context.Context, in *invocation, p *project.Project) error {
	edits, err := githooks.Uninstall(ctx, p)
	showHookEdits(in, "remove", edits)
	return err
}

func showHookEdits(in *invocation, verb string, edits []githooks.Edit) {
	for _, edit := range edits {
		if edit.Changed {
			in.say("%s %s", verb, edit.File)
		} else {
			in.say("skip %s", edit.File)
		}
	}
}

func runGitHook(ctx context.Context, in *invocation, p *project.Project) error {
	hook, err := require("hook", in.words(), githooks.Names()...)
	if err != nil {
		return err
	}
	// Git gives a hook no terminal on stdin, so stderr tells whether a person is there.
	byPerson := isTerminal(in.stderr) && !insideAgent()
	return githooks.Run(ctx, p, githooks.RunOptions{Hook: hook, ByPerson: byPerson})
}
