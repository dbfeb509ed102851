//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpClient is the official client, connected to zl mcp.
type mcpClient struct {
	r        repository
	session  *mcp.ClientSession
	progress atomic.Int32 // how many progress notifications have arrived
	called   []string
}

func newMCPClient(r repository) *mcpClient {
	r.Helper()
	return connectMCP(r, &mcp.CommandTransport{Command: r.command("exec zl mcp")})
}

func connectMCP(r repository, transport mcp.Transport) *mcpClient {
	r.Helper()
	c := &mcpClient{r: r}
	options := &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) {
			c.progress.Add(1)
		},
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	session, err := client.Connect(r.Context(), transport, nil)
	if err != nil {
		r.Fatal(err)
	}
	// The end of the test has killed the server by then, so closing has nothing to report.
	r.Cleanup(func() { _ = session.Close() })
	c.session = session
	return c
}

// call requires that a tool's answer holds each wanted text. The answer starts with error=true or error=false.
func (c *mcpClient) call(tool, arguments string, wanted ...string) {
	c.r.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken("token")
	result, err := c.session.CallTool(c.r.Context(), params)
	if err != nil {
		c.r.Fatal(err)
	}
	content, ok := result.Content[0].(*mcp.TextContent)
	if !ok {
		c.r.Fatalf("%s answered with %T, not with text", tool, result.Content[0])
	}
	structured, err := json.Marshal(result.StructuredContent)
	if err != nil {
		c.r.Fatal(err)
	}
	c.r.expect(fmt.Sprintf("error=%v %s\n%s", result.IsError, content.Text, structured), wanted...)
	c.called = append(c.called, tool)
}

func (c *mcpClient) tools() []*mcp.Tool {
	c.r.Helper()
	var tools []*mcp.Tool
	for tool, err := range c.session.Tools(c.r.Context(), nil) {
		if err != nil {
			c.r.Fatal(err)
		}
		tools = append(tools, tool)
	}
	return tools
}

func TestTheOfficialClientCallsEveryTool(t *testing.T) {
	callEveryTool(t, newMCPClient(newRepository(t, "go")))
}

// withHeaders adds headers to each request.
type withHeaders map[string]string

func (h withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, value)
	}
	return new(http.Transport).RoundTrip(request)
}

func TestOverHTTPOnlyAClientWithTheTokenIsServed(t *testing.T) {
	r := newRepository(t, "go")
	r.expect(r.sh("zl mcp --http 0.0.0.0:0 2>&1 || true"), "is no port of this machine's loopback address")
	server := r.command("exec zl mcp --http")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it
	var address, token string
	if _, err := fmt.Fscanf(output, "url %s\ntoken %s\n", &address, &token); err != nil {
		t.Fatal(err)
	}

	for _, refused := range []struct {
		headers withHeaders
		want    int
	}{
		{withHeaders{}, http.StatusUnauthorized},
		{withHeaders{"Authorization": "Bearer wrong"}, http.StatusUnauthorized},
		{withHeaders{"Authorization": "Bearer " + token, "Origin": "https://example.invalid"}, http.StatusForbidden},
		{withHeaders{"Authorization": "Bearer " + token, "Origin": "null"}, http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		response, err := refused.headers.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != refused.want {
			t.Errorf("with %v the status is %d, want %d", refused.headers, response.StatusCode, refused.want)
		}
	}

	client := &http.Client{Transport: withHeaders{"Authorization": "Bearer " + token}}
	callEveryTool(t, connectMCP(r, &mcp.StreamableClientTransport{Endpoint: address, HTTPClient: client, MaxRetries: -1}))
}

func callEveryTool(t *testing.T, c *mcpClient) {
	t.Helper()
	r := c.r
	c.call("status", `{}`, "error=false", "no workflow is active")
	c.call("block", `{"reason": "x"}`, "error=true", "missing active workflow", "next: start one")
	c.call("start", `{"kind": "debgu", "request": "x"}`, "error=true", `did you mean "debug"`)

	const fix = `{"kind": "debug", "request": "the limit", "intent": "fix", "allow": ["refund/**"], "userWords": "fix the limit"}`
	c.call("start", fix, `"status":"running"`)
	c.call("policy_eval", `{"path": "README.md"}`, `"action":"block"`)
	c.call("check", `{}`, `"eligible":false`, "30001 approved: true")
	c.call("block", `{"reason": "which limit?"}`, `"status":"blocked"`)

	c.call("note", `{"gate": "plan", "text": "---\ntasks: [{id: lower, check: test}]\n---\nLower the limit."}`, "PLAN.md")
	c.call("task", `{"action": "claim", "agent": "a"}`, `"id":"lower"`, `"state":"claimed"`)
	c.call("task", `{"action": "done", "id": "lower", "agent": "a"}`, "error=true", "30001 approved: true")
	r.sh("sed s/50000/30000/ refund/refund.go > new && mv new refund/refund.go")
	c.call("task", `{"action": "done", "id": "lower", "agent": "a"}`, `"state":"done"`)

	c.call("impact", `{}`, `"tests":["refund/limit_test.go","refund/refund_test.go"]`)
	c.call("memory_add", `{"kind": "lesson", "text": "The limit is in yen."}`, `"status":"active"`)
	c.call("memory_search", `{"query": "limits"}`, "The limit is in yen.")
	c.call("context", `{"budget": 900}`, "The limit is in yen.", `"budget":900`)

	c.call("check", `{}`, `"passed":2`, "error=false ready for your review: 1 file changed, 2 tests pass")
	c.call("complete", `{}`, `"status":"running"`)
	c.call("complete", `{"userWords": "looks good"}`, `"status":"complete"`)
	r.sh("zl completion-check")

	r.sh("mkdir -p docs && echo 'REQ-1: Refunds stop at 30,000.' > docs/rules.md")
	c.call("search", `{"query": "where does a refund stop?"}`, `"path":"docs/rules.md"`)
	c.call("trace", `{"query": "REQ-1"}`, `"state":"uncovered"`)

	r.eventually("progress has arrived", func() bool { return c.progress.Load() >= 2 })
	readOnly := []string{"status", "policy_eval", "search", "trace", "impact", "context", "memory_search"}
	for _, tool := range c.tools() {
		if !slices.Contains(c.called, tool.Name) {
			t.Errorf("%s was not called", tool.Name)
		}
		if want := slices.Contains(readOnly, tool.Name); tool.Annotations.ReadOnlyHint != want {
			t.Errorf("the read-only hint of %s should be %v", tool.Name, want)
		}
	}
}
