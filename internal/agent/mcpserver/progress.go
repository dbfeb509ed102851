package mcpserver

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressInterval = 5 * time.Second

// watchFor reports each command as it starts and while it runs, which also keeps a client from timing out.
func watchFor(ctx context.Context, request *mcp.CallToolRequest) func(label, command string) (output io.Writer, done func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var sent atomic.Int64
	notify := func(message string) {
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(sent.Add(1)), Message: message}
		_ = request.Session.NotifyProgress(ctx, params) // a client that has gone cancels the call
	}
	return func(label, command string) (io.Writer, func()) {
		notify("running " + label + ": " + command)
		stop := make(chan struct{})
		var ticking sync.WaitGroup
		ticking.Go(func() { notifyUntil(stop, label, notify) })
		return io.Discard, func() {
			close(stop)
			ticking.Wait()
		}
	}
}

func notifyUntil(stop <-chan struct{}, label string, notify func(message string)) {
	started := time.Now()
	for {
		select {
		case <-stop:
			return
		case <-time.After(progressInterval):
			notify(fmt.Sprintf("%s has run for %s", label, time.Since(started).Round(time.Second)))
		}
	}
}
