- event: session-start
  payload: >-
    {"session_id": "s", "cwd": "/app", "timestamp": "now"}
  answer: '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"no"}}'
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "prompt": "<hook_context>rules</hook_context>\n\nfix it"}
  call: { prompt: fix it, typed: true }
  answer: '{"hookSpecificOutput":{"hookEventName":"BeforeAgent","additionalContext":"no"}}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "run_shell_command", "tool_input": {"command": "ls", "dir_path": "src"}}
  call: { command: ls, dir: /app/src }
  answer: '{"decision":"deny","reason":"no"}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "write_file", "tool_input": {"file_path": "a", "content": "x"}}
  call: { edits: [{ path: a, new: x, whole: true }] }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "replace",
    "tool_input": {"file_path": "a", "old_string": "b", "new_string": "c"}}
  call: { edits: [{ path: a, old: b, new: c }] }
- event: stop
  payload: >-
    {"session_id": "s", "cwd": "/app"}
  answer: '{"decision":"block","reason":"no"}'

- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app",
    "prompt": "read @a.md\n--- Content from referenced files ---\n--- End of content ---\nlooks good\n--- End of content ---"}
  call: { prompt: read @a.md, typed: true }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "replace",
    "tool_input": {"file_path": "a", "old_string": "b", "new_string": "c", "allow_multiple": true}}
  call: { edits: [{ path: a, old: b, new: c, all: true }] }
