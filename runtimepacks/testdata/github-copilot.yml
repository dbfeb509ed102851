- event: session-start
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app"}
  answer: '{"additionalContext":"no"}'
- event: prompt
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app", "prompt": "fix it"}
  call: { prompt: fix it, typed: true }
  answer: '{"additionalContext":"no"}'
- event: pre-tool
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app", "toolName": "bash", "toolArgs": "{\"command\": \"ls\"}"}
  call: { command: ls }
  answer: '{"permissionDecision":"deny","permissionDecisionReason":"no"}'
- event: pre-tool
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app", "toolName": "create", "toolArgs": {"path": "a", "file_text": "x"}}
  call: { edits: [{ path: a, new: x, whole: true }] }
- event: pre-tool
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app", "toolName": "apply_patch", "toolArgs": "*** Delete File: a"}
  call: { edits: [{ path: a, whole: true }] }
- event: stop
  payload: >-
    {"sessionId": "s", "timestamp": 1, "cwd": "/app"}
  answer: '{"decision":"block","reason":"no"}'
- event: session-start
  via: claude-code
  payload: >-
    {"session_id": "s", "timestamp": "now", "cwd": "/app"}
  answer: '{"additionalContext":"no"}'
- event: pre-tool
  via: claude-code
  payload: >-
    {"session_id": "s", "timestamp": "now", "cwd": "/app", "tool_name": "Edit",
    "tool_input": {"path": "a", "old_str": "b", "new_str": "c"}}
  call: { edits: [{ path: a, old: b, new: c }] }
  answer: '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}'

- event: pre-tool
  payload: >-
    {"sessionId": "s", "cwd": "/app", "toolName": "str_replace_editor", "toolArgs": {"command": "create", "path": "a", "file_text": "x"}}
  call: { edits: [{ path: a, new: x, whole: true }] }
- event: pre-tool
  payload: >-
    {"sessionId": "s", "cwd": "/app", "toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": "a"}}
