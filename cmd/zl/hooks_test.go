//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// dialect is how one runtime words its calls, and the only answers that it takes.
type dialect struct {
	runtime                  string
	envelope                 string // %s: the folder, and the event's fields
	shell, write, patch      string
	deny, context, keepGoing string
}

func dialects() map[string]dialect {
	const (
		snake    = `{"session_id": "s", "cwd": %q, %s}`
		specific = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":TEXT}}`
		context  = `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":TEXT}}`
		block    = `{"decision":"block","reason":TEXT}`
		bash     = `"tool_name": "Bash", "tool_input": {"command": %q}`
		patch    = `"*** Begin Patch\n*** Update File: .planning/notes.md\n*** Move to: %s\n@@\n+x\n*** End Patch\n"`
	)
	return map[string]dialect{
		"claude-code": {"claude-code", snake, bash, `"tool_name": "Write", "tool_input": {"file_path": %q, "content": "x"}`,
			`"tool_name": "Edit", "tool_input": {"file_path": %q, "old_string": "a", "new_string": "b"}`, specific, context, block},
		"codex": {"codex", snake, bash, `"tool_name": "Bash", "tool_input": {"command": "apply_patch <<'E'\n*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch\nE"}`,
			`"tool_name": "apply_patch", "tool_input": {"command": ` + patch + `}`, specific, context, block},
		"gemini-cli": {"gemini-cli", snake, `"tool_name": "run_shell_command", "tool_input": {"command": %q}`, `"tool_name": "write_file", "tool_input": {"file_path": %q, "content": "x"}`,
			`"tool_name": "replace", "tool_input": {"file_path": %q, "old_string": "a", "new_string": "b"}`, `{"decision":"deny","reason":TEXT}`, context, block},
		"copilot-cli": {"github-copilot", `{"sessionId": "s", "timestamp": 1, "cwd": %q, %s}`, `"toolName": "bash", "toolArgs": {"command": %q}`,
			`"toolName": "create", "toolArgs": {"path": %q, "file_text": "x"}`, `"toolName": "apply_patch", "toolArgs": ` + patch,
			`{"permissionDecision":"deny","permissionDecisionReason":TEXT}`, `{"additionalContext":TEXT}`, block},
		"copilot-cli-pascal": {"claude-code", `{"session_id": "s", "timestamp": "now", "cwd": %q, %s}`, bash, `"tool_name": "Write", "tool_input": {"path": %q, "file_text": "x"}`,
			`"tool_name": "Edit", "tool_input": ` + patch, specific, `{"additionalContext":TEXT}`, block},
	}
}

// hook sends a payload, and requires exit 0 and an answer of the given shape, or none. It returns the answer's text.
func (r repository) hook(runtime, event, payload, shape string) string {
	r.Helper()
	cmd := r.command("zl hook " + runtime + " " + event)
	cmd.Stdin = strings.NewReader(payload)
	out, err := cmd.Output()
	found := regexp.MustCompile("^" + strings.Replace(regexp.QuoteMeta(shape), "TEXT", `("(?:[^"\\]|\\.)+")`, 1) + "\n?$").FindSubmatch(out)
	if err != nil || found == nil {
		r.Fatalf("%s %s: %v\ngot  %s\nwant %s", event, payload[:min(len(payload), 300)], err, out, shape)
	}
	var message string
	_ = json.Unmarshal(found[len(found)-1], &message) // no answer, no text
	return message
}

func TestHooksConform(t *testing.T) {
	for name, d := range dialects() {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			call := func(event, shape, fields string, args ...any) string {
				t.Helper()
				return r.hook(d.runtime, event, fmt.Sprintf(d.envelope, r.dir, fmt.Sprintf(fields, args...)), shape)
			}
			const noFields, says = `"source": "startup"`, `"prompt": %q`

			// With no workflow, only the records are guarded.
			r.expect(call("session-start", d.context, noFields), "No workflow is active")
			call("pre-tool", "", d.write, "src/new.sh")
			call("pre-tool", "", d.shell, "git push")
			r.expect(call("pre-tool", d.deny, d.write, ".planning/policies/POLICY_LOCK.json"), "zl's records")
			call("stop", "", noFields)

			call("prompt", "", says, "Why is 30001 approved?")
			r.expect(r.sh("zl debug 'why is 30001 approved' --source user-message --id w"), "asked for this work (quoted)")
			r.expect(call("session-start", d.context, noFields), "Workflow w", "First, plan:", "Next: zl workflow continue")
			r.expect(call("pre-tool", d.deny, d.write, "src/new.sh"), "diagnose-only changes nothing", "zl workflow amend --intent fix")
			call("pre-tool", d.deny, d.patch, r.dir+"/src/refund.sh")
			r.expect(call("pre-tool", d.deny, d.shell, "git push"), "zl allow push")
			call("pre-tool", "", d.write, ".planning/workflows/w/PLAN.md")
			call("pre-tool", "", d.shell, "git log")
			call("stop", "", noFields)

			// A stop is sent back three times for one message. Its reason, played back, is no message.
			call("prompt", "", says, "now fix it")
			r.sh("zl workflow amend --intent fix --source user-message --request 'now fix it' && echo '# hm' >> src/refund.sh")
			call("pre-tool", "", d.patch, "src/refund.sh")
			for range 3 {
				reason := call("stop", d.keepGoing, noFields)
				r.expect(reason, "Next: zl check")
				call("prompt", "", says, reason)
			}
			call("stop", "", noFields)

			call("prompt", "", says, "what happened?")
			call("stop", "", noFields)
			r.sh("echo '# hm' >> src/refund.sh")
			call("stop", d.keepGoing, noFields)
			r.sh("zl workflow block --reason stuck")
			call("stop", "", noFields)
			r.sh("echo limit=30000 >> src/refund.sh && zl check")
			call("stop", "", noFields)

			for _, bad := range []string{"", "not json", "[]", `{"cwd": 1}`, `{"tool_name": "Write", "tool_input": 7}`, strings.Repeat(" ", 33<<20)} {
				r.hook(d.runtime, "pre-tool", bad, "")
			}
		})
	}
}

func TestCapturedPayloads(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/data/hook-payloads/*/*.json")
	if len(files) == 0 {
		t.Skip("needs the shared hook payloads")
	}
	r := newRepository(t, "shell")
	r.sh("zl debug why --source user-message")
	events := map[string]string{"sessionstart": "session-start", "userpromptsubmit": "prompt", "userpromptsubmitted": "prompt", "beforeagent": "prompt",
		"pretooluse": "pre-tool", "beforetool": "pre-tool", "stop": "stop", "agentstop": "stop", "afteragent": "stop"}
	changes := regexp.MustCompile(`git push|touch |> env|Begin Patch|"(content|file_text|new_str|new_string)"`)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		d, event, shape := dialects()[filepath.Base(filepath.Dir(file))], events[strings.ToLower(name)], ""
		switch {
		case event == "":
			event = name // one that zl does not ask for
		case event == "session-start":
			shape = d.context
		case event == "pre-tool" && changes.Match(data):
			shape = d.deny
		}
		r.hook(d.runtime, event, strings.ReplaceAll(string(data), `"/repo`, `"`+r.dir), shape)
		if kept := r.sh(`sed -n 's/^ *"text": //p' .planning/local/conversation.json; true`); regexp.MustCompile("MODEL_WRITTEN|task-notification|hook_context").MatchString(kept) {
			t.Fatalf("%s was kept as the user's: %s", file, kept)
		}
	}
}
