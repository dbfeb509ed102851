// Package mcpserver offers zl's everyday operations as MCP tools.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
)

// Serve answers one client for the project that holds dir, until the client goes.
func Serve(ctx context.Context, dir, version string, from io.ReadCloser, to io.WriteCloser) error {
	s := server{mcp.NewServer(&mcp.Implementation{Name: "zl", Version: version}, &mcp.ServerOptions{
		Instructions: "zl decides whether work is done. Start a workflow, do the work, call check, and follow each gate's next step. " +
			"Pass userWords only in direct reply to the user, as they typed them.",
	}), dir}
	s.addTools()
	s.addContinuityTools()
	if err := s.Run(ctx, &mcp.IOTransport{Reader: from, Writer: to}); !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return err
	}
	return nil
}

type server struct {
	*mcp.Server
	dir string
}

// add registers a tool that gets the project as it is at the time of the call.
func add[In, Out any](s server, name, description string, readOnly bool, run func(context.Context, *govern.Project, In) (Out, error)) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)}}
	mcp.AddTool(s.Server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, out Out, err error) {
		p, err := govern.Open(ctx, s.dir)
		if err == nil {
			defer p.Close()
			p.Watch = progress(ctx, request)
			out, err = run(ctx, p, in)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Next != "" {
			err = fmt.Errorf("%w\nnext: %s", err, refusal.Next)
		}
		return nil, out, err
	})
}

// progress reports each command as it starts and while it runs, which also keeps a client from timing out.
func progress(ctx context.Context, request *mcp.CallToolRequest) func(label, command string) (io.Writer, func()) {
	var step atomic.Int64
	notify := func(message string) {
		if token := request.Params.GetProgressToken(); token != nil {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(step.Add(1)), Message: message})
		}
	}
	return func(label, command string) (io.Writer, func()) {
		notify("running " + label + ": " + command)
		start, stop := time.Now(), make(chan struct{})
		var ticking sync.WaitGroup
		ticking.Go(func() {
			for {
				select {
				case <-stop:
					return
				case <-time.After(5 * time.Second):
					notify(fmt.Sprintf("%s has run for %s", label, time.Since(start).Round(time.Second)))
				}
			}
		})
		return io.Discard, func() { close(stop); ticking.Wait() }
	}
}
