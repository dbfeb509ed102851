//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheOfficialClientCallsEveryTool(t *testing.T) {
	r := newRepository(t, "go")
	var progress atomic.Int32
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress.Add(1) },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: r.command("exec zl mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	var called []string
	call := func(tool, arguments string, wanted ...string) {
		t.Helper()
		params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
		params.SetProgressToken("token")
		result, err := session.CallTool(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := result.Content[0].(*mcp.TextContent)
		r.expect(fmt.Sprintf("error=%v %s", result.IsError, text.Text), wanted...)
		called = append(called, tool)
	}
	call("status", `{}`, "error=false", "no workflow is active")
	call("block", `{"reason": "x"}`, "error=true", "missing active workflow", "next: start one")
	call("start", `{"kind": "debgu", "request": "x"}`, "error=true", `did you mean "debug"`)
	call("start", `{"kind": "debug", "request": "the limit", "intent": "fix", "allow": ["refund/**"], "userWords": "fix the limit"}`, `"status":"running"`)
	call("policy_eval", `{"path": "README.md"}`, `"action":"block"`)
	call("check", `{}`, `"eligible":false`, "30001 approved: true")
	call("block", `{"reason": "which limit?"}`, `"status":"blocked"`)
	call("note", `{"gate": "plan", "text": "---\ntasks: [{id: lower, check: test}]\n---\nLower the limit."}`, "PLAN.md")
	call("task", `{"action": "claim", "agent": "a"}`, `"id":"lower"`, `"state":"claimed"`)
	call("task", `{"action": "done", "id": "lower", "agent": "a"}`, "error=true", "30001 approved: true")
	r.sh("sed s/50000/30000/ refund/refund.go > new && mv new refund/refund.go")
	call("task", `{"action": "done", "id": "lower", "agent": "a"}`, `"state":"done"`)
	call("impact", `{}`, `"tests":["refund/limit_test.go","refund/refund_test.go"]`)
	call("memory_add", `{"kind": "lesson", "text": "The limit is in yen."}`, `"status":"active"`)
	call("memory_search", `{"query": "limits"}`, "The limit is in yen.")
	call("context", `{"budget": 900}`, "The limit is in yen.", `"budget":900`)
	call("check", `{}`, `"passed":2`)
	call("complete", `{}`, `"status":"running"`)
	call("complete", `{"userWords": "looks good"}`, `"status":"complete"`)
	r.sh("zl completion-check")
	r.sh("mkdir -p docs && echo 'REQ-1: Refunds stop at 30,000.' > docs/rules.md")
	call("search", `{"query": "where does a refund stop?"}`, `"path":"docs/rules.md"`)
	call("trace", `{"query": "REQ-1"}`, `"state":"uncovered"`)

	r.eventually("progress has arrived", func() bool { return progress.Load() >= 2 })
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !slices.Contains(called, tool.Name) || tool.Annotations.ReadOnlyHint != slices.Contains([]string{"status", "policy_eval", "search", "trace", "impact", "context", "memory_search"}, tool.Name) {
			t.Errorf("%+v, %v", tool, err)
		}
	}
}
