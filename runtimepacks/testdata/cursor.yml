- event: session-start
  payload: >-
    {"conversation_id": "s", "cursor_version": "2", "workspace_roots": ["/app"]}
  answer: '{"additional_context":"no"}'
- event: prompt
  payload: >-
    {"conversation_id": "s", "cursor_version": "2", "workspace_roots": ["/app"], "prompt": "fix it"}
  call: { prompt: fix it, typed: true }
  answer: '{"user_message":"no","continue":true}'
- event: pre-tool
  payload: >-
    {"conversation_id": "s", "hook_event_name": "beforeShellExecution", "workspace_roots": ["/app"], "cwd": "", "command": "ls"}
  call: { command: ls }
  answer: '{"permission":"deny","agent_message":"no","user_message":"no"}'
- event: pre-tool
  via: claude-code
  payload: >-
    {"conversation_id": "s", "cursor_version": "2", "workspace_roots": ["/app"],
    "tool_name": "Shell", "tool_input": {"command": "ls", "working_directory": "src"}}
  call: { command: ls, dir: /app/src }
- event: pre-tool
  payload: >-
    {"conversation_id": "s", "workspace_roots": ["/app"], "tool_name": "Write", "tool_input": {"path": "a", "contents": "x"}}
  call: { edits: [{ path: a, new: x, whole: true }] }
- event: stop
  payload: >-
    {"conversation_id": "s", "workspace_roots": ["/app"], "status": "completed", "loop_count": 0}
  answer: '{"followup_message":"no"}'
