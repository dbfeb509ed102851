package hooks

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/runtimepacks"
)

// noteActs remembers what a session is about to do, so that its work can be told from another's.
func noteActs(ctx context.Context, p *project.Project, call runtimepacks.Call, acts []policy.Act) error {
	var files []string
	for _, act := range acts {
		if name, outside := p.Store.Inside(filepath.Clean(act.Path)); act.Path != "" && outside == nil {
			files = append(files, name)
		}
	}
	if err := turn.NoteAct(p.Store, call.Session, p.Now(), files); err != nil {
		return err
	}
	if takesUpWork(call.Command) {
		return joinWorkInForce(ctx, p, call)
	}
	return nil
}

// takesUpWork reports whether a command has zl go on with the active workflow, and not merely look at it.
func takesUpWork(command string) bool {
	effects, _ := shell.Analyse(command) // a command that does not parse takes nothing up
	return slices.ContainsFunc(effects.Runs, func(run shell.Run) bool {
		words := slices.DeleteFunc(shell.Operands(run.Args[1:], "--target"), func(word string) bool { return word == "workflow" })
		verbs := []string{"check", "continue", "amend", "switch", "resume", "complete", "decisions", "task"}
		return shell.Program(run.Args[0]) == "zl" && len(words) > 0 && slices.Contains(verbs, words[0])
	})
}

func joinWorkInForce(ctx context.Context, p *project.Project, call runtimepacks.Call) error {
	limits, err := consent.ReadLimits(p, "")
	if err != nil || !limits.Any() {
		return err
	}
	return consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		conversation.Latest(call.Session, p.Now()).Join(limits.IDs()...)
	})
}
