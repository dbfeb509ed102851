package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/mcpserver"
	"github.com/zl/zl/internal/base/fault"
)

// tokenVariable sets the token of zl mcp --http.
const tokenVariable = "ZL_MCP_TOKEN"

type mcpOptions struct {
	http bool
}

func mcpCommand() command {
	var opts mcpOptions
	return command{
		name:    "mcp",
		summary: "Serve zl's tools over MCP, on stdin and stdout or over HTTP",
		about:   "With --http it prints its URL, and a new token unless " + tokenVariable + " sets one. Without a port it takes a free one.",
		args:    "[PORT]",
		example: "zl mcp",
		flags:   []cli.Flag{boolFlag(&opts.http, "http", "serve this machine's loopback address, to clients that send the token")},
		run:     with(&opts, runMCP),
	}
}

func runMCP(ctx context.Context, in *invocation, opts mcpOptions) error {
	served := mcpserver.Options{Dir: in.dir(), Version: version(), Clock: time.Now}
	if !opts.http {
		if len(in.args) > 0 {
			return fault.Usage("a port needs --http")
		}
		served.From, served.To = in.stdin, keepOpen{Writer: in.stdout}
		return mcpserver.Serve(ctx, served)
	}
	listener, err := mcpserver.Listen(ctx, cmp.Or(in.words(), "0"))
	if err != nil {
		return err
	}
	// A client needs these at once, whatever form the output has.
	announcement := fmt.Sprintf("url http://%s/mcp\n", listener.Addr())
	token := os.Getenv(tokenVariable)
	if token == "" {
		token = rand.Text()
		announcement += "token " + token + "\n"
	}
	if err := os.Unsetenv(tokenVariable); err != nil { // the checks that it runs have no use for it
		return err
	}
	if _, err := io.WriteString(in.stdout, announcement); err != nil {
		return err
	}
	return mcpserver.ServeHTTP(ctx, served, listener, token)
}

// keepOpen leaves stdout to zl when the server closes its connection.
type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }
