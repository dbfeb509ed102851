package cli

import (
	"context"
	"io"
	"time"

	"github.com/zl/zl/internal/agent/mcpserver"
)

func mcpCommand() command {
	return command{
		name:    "mcp",
		summary: "Serve zl's tools over MCP, on stdin and stdout",
		example: "zl mcp",
		run:     runMCP,
	}
}

func runMCP(ctx context.Context, in *invocation) error {
	return mcpserver.Serve(ctx, mcpserver.Options{
		Dir:     in.dir(),
		Version: version(),
		Clock:   time.Now,
		From:    in.stdin,
		To:      keepOpen{Writer: in.stdout},
	})
}

// keepOpen leaves stdout to zl when the server closes its connection.
type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }
