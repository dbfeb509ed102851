package hooks

import (
	"context"
	"os"
	"time"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/runtimepacks"
)

// Some runtimes send the reason of a refused stop as a prompt, with no mark. zl tags its own. Another tool's is known
// only by coming sooner after the stop than a person could have read the answer.
const playbackWindow = 5 * time.Second

func mayPlayBack(p *project.Project, call runtimepacks.Call) bool {
	runtime, known := runtimes.Named(call.Runtime)
	home, _ := os.UserHomeDir() // without one, only the project's hooks count
	return known && runtime.MayPlayBack(p.Root(), home)
}

func noteStop(ctx context.Context, p *project.Project, call runtimepacks.Call) error {
	if !mayPlayBack(p, call) {
		return nil
	}
	return consent.EditConversation(ctx, p, call.Runtime, func(c *consent.Conversation) {
		c.Latest(call.Session, p.Now()).StoppedAt = p.Now()
	})
}

func isPlayback(p *project.Project, call runtimepacks.Call) bool {
	conversation, _ := consent.ReadConversation(p) // a damaged file knows of no stop
	last := conversation.Messages[call.Session]
	return last != nil && p.Now().Sub(last.StoppedAt) < playbackWindow && mayPlayBack(p, call)
}
