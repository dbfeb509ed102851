//go:build unix

package main

// dialect is how one runtime words its calls, and the only answers that it takes.
type dialect struct {
	runtime string

	// envelope is a whole payload. Its verbs stand for the folder and for the event's fields.
	envelope string

	// These are the fields of a tool call. The verb stands for the command or for the file.
	shell string
	write string
	patch string

	// These are the answers. TEXT stands for any JSON string.
	deny      string
	context   string
	keepGoing string
}

// What several runtimes have in common.
const (
	snakeCaseEnvelope = `{"session_id": "s", "cwd": %q, %s}`
	bashCall          = `"tool_name": "Bash", "tool_input": {"command": %q}`
	movingPatch       = `"*** Begin Patch\n*** Update File: .planning/notes.md\n*** Move to: %s\n@@\n+x\n*** End Patch\n"`
	addingPatch       = `"apply_patch <<'E'\n*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch\nE"`

	nestedDeny    = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":TEXT}}`
	nestedContext = `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":TEXT}}`
	flatContext   = `{"additionalContext":TEXT}`
	blockStop     = `{"decision":"block","reason":TEXT}`
)

func dialects() map[string]dialect {
	return map[string]dialect{
		"claude-code": {
			runtime:   "claude-code",
			envelope:  snakeCaseEnvelope,
			shell:     bashCall,
			write:     `"tool_name": "Write", "tool_input": {"file_path": %q, "content": "x"}`,
			patch:     `"tool_name": "Edit", "tool_input": {"file_path": %q, "old_string": "a", "new_string": "b"}`,
			deny:      nestedDeny,
			context:   nestedContext,
			keepGoing: blockStop,
		},
		"codex": {
			runtime:   "codex",
			envelope:  snakeCaseEnvelope,
			shell:     bashCall,
			write:     `"tool_name": "Bash", "tool_input": {"command": ` + addingPatch + `}`,
			patch:     `"tool_name": "apply_patch", "tool_input": {"command": ` + movingPatch + `}`,
			deny:      nestedDeny,
			context:   nestedContext,
			keepGoing: blockStop,
		},
		"gemini-cli": {
			runtime:   "gemini-cli",
			envelope:  snakeCaseEnvelope,
			shell:     `"tool_name": "run_shell_command", "tool_input": {"command": %q}`,
			write:     `"tool_name": "write_file", "tool_input": {"file_path": %q, "content": "x"}`,
			patch:     `"tool_name": "replace", "tool_input": {"file_path": %q, "old_string": "a", "new_string": "b"}`,
			deny:      `{"decision":"deny","reason":TEXT}`,
			context:   nestedContext,
			keepGoing: blockStop,
		},
		"copilot-cli": {
			runtime:   "github-copilot",
			envelope:  `{"sessionId": "s", "timestamp": 1, "cwd": %q, %s}`,
			shell:     `"toolName": "bash", "toolArgs": {"command": %q}`,
			write:     `"toolName": "create", "toolArgs": {"path": %q, "file_text": "x"}`,
			patch:     `"toolName": "apply_patch", "toolArgs": ` + movingPatch,
			deny:      `{"permissionDecision":"deny","permissionDecisionReason":TEXT}`,
			context:   flatContext,
			keepGoing: blockStop,
		},
		// Copilot also runs the hooks that were installed for Claude Code, with payloads of its own.
		"copilot-cli-pascal": {
			runtime:   "claude-code",
			envelope:  `{"session_id": "s", "timestamp": "now", "cwd": %q, %s}`,
			shell:     bashCall,
			write:     `"tool_name": "Write", "tool_input": {"path": %q, "file_text": "x"}`,
			patch:     `"tool_name": "Edit", "tool_input": ` + movingPatch,
			deny:      nestedDeny,
			context:   flatContext,
			keepGoing: blockStop,
		},
	}
}
