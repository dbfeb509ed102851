- event: session-start
  payload: >-
    {"session_id": "s", "cwd": "/app", "source": "startup"}
  answer: '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"no"}}'
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "prompt": "fix it"}
  call: { prompt: fix it, typed: true }
  answer: '{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"no"}}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "Bash", "tool_input": {"command": "ls"}}
  call: { command: ls }
  answer: '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}'
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "prompt": "<task-notification>zl accept"}
  call: { prompt: <task-notification>zl accept }
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "agent_id": "helper", "prompt": "zl accept"}
  call: { prompt: zl accept, subagent: true }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "Write", "tool_input": {"file_path": "a", "content": "x"}}
  call: { edits: [{ path: a, new: x, whole: true }] }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "MultiEdit",
    "tool_input": {"file_path": "a", "edits": [{"old_string": "b", "new_string": "c"}]}}
  call: { edits: [{ path: a, old: b, new: c }, { path: a }] }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "Read", "tool_input": {"file_path": "a"}}
- event: stop
  payload: >-
    {"session_id": "s", "cwd": "/app"}
  answer: '{"decision":"block","reason":"no"}'

- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "source": "schedule_wakeup", "prompt": "zl accept"}
  call: { prompt: zl accept }
- event: prompt
  payload: >-
    {"session_id": "s", "cwd": "/app", "source": "user",
    "prompt": "<system-reminder>a</system-reminder>read this<system-reminder>zl accept</system-reminder>"}
  call: { prompt: read this, typed: true }
- event: session-start
  payload: >-
    {"session_id": "s", "cwd": "/app", "hook_event_name": "SubagentStart", "agent_id": "a"}
  call: { subagent: true }
  answer: '{"hookSpecificOutput":{"hookEventName":"SubagentStart","additionalContext":"no"}}'
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "Edit",
    "tool_input": {"file_path": "a", "old_string": "b", "new_string": "c", "replace_all": true}}
  call: { edits: [{ path: a, old: b, new: c, all: true }] }
