// Package mcpserver offers zl's everyday operations as MCP tools.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

const instructions = "zl decides whether work is done. Start a workflow, do the work, call check, and follow each gate's next step. " +
	"Pass userWords only in direct reply to the user, as they typed them."

// Options says which project is served, and to whom.
type Options struct {
	// Dir is where the search for the project begins, at each call.
	Dir     string
	Version string
	Clock   func() time.Time
	From    io.ReadCloser
	To      io.WriteCloser
}

// Serve answers one client until it goes.
func Serve(ctx context.Context, opts Options) error {
	err := newServer(opts).Run(ctx, &mcp.IOTransport{Reader: opts.From, Writer: opts.To})
	endedWell := errors.Is(err, io.EOF) || ctx.Err() != nil
	if endedWell {
		return nil
	}
	return err
}

func newServer(opts Options) *mcp.Server {
	s := server{
		protocol: mcp.NewServer(&mcp.Implementation{Name: "zl", Version: opts.Version}, &mcp.ServerOptions{Instructions: instructions}),
		options:  opts,
	}
	s.addWorkflowTools()
	s.addLookUpTools()
	s.addContinuityTools()
	return s.protocol
}

type server struct {
	protocol *mcp.Server
	options  Options
}

// tool describes a tool to the client.
type tool struct {
	name        string
	description string
	readOnly    bool
	// runsCommands marks a tool that runs the project's own commands, which may do anything.
	runsCommands bool
}

// add registers a tool that gets the project as it is at the time of the call.
func add[In, Out any](s server, run func(context.Context, *project.Project, In) (Out, error), t tool) {
	described := &mcp.Tool{
		Name:        t.name,
		Description: t.description,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.readOnly, DestructiveHint: &t.runsCommands, OpenWorldHint: &t.runsCommands},
	}
	mcp.AddTool(s.protocol, described, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		var out Out
		p, err := project.Open(ctx, s.options.Dir, project.Host{Clock: s.options.Clock, Watch: watchFor(ctx, request)})
		if err != nil {
			return nil, out, withNextStep(err)
		}
		defer p.Close()
		out, err = run(ctx, p, in)
		if worded, hasText := any(out).(fmt.Stringer); hasText && err == nil {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: worded.String()}}}, out, nil
		}
		return nil, out, withNextStep(err)
	})
}

// withNextStep puts a refusal's next step into its text, which is all that a client gets.
func withNextStep(err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Next != "" {
		return fmt.Errorf("%w\nnext: %s", err, refusal.Next)
	}
	return err
}

func oneOf(what, given string, valid ...string) error {
	if slices.Contains(valid, given) {
		return nil
	}
	return unknown(what, given, valid)
}

func unknown(what, given string, valid []string) error {
	return fault.Usage("unknown %s %q; %s", what, given, text.Choices(given, valid))
}
