- event: session-start
  payload: >-
    {"session_id": "s", "cwd": "/app"}
  answer: '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"no"}}'
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "prompt": "fix it"}
  call: { prompt: fix it, typed: true }
  answer: '{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"no"}}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "bash", "tool_input": {"command": "ls", "workdir": "src"}}
  call: { command: ls, dir: /app/src }
  answer: '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "edit",
    "tool_input": {"filePath": "a", "oldString": "b", "newString": "c", "replaceAll": true}}
  call: { edits: [{ path: a, old: b, new: c, all: true }] }
- event: stop
  payload: >-
    {"session_id": "s", "cwd": "/app"}
  answer: '{"decision":"block","reason":"no"}'
