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
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "apply_patch",
    "tool_input": {"command": "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-c\n+d\n*** End Patch"}}
  call: { edits: [{ path: a }, { path: b, old: "c\n", new: "d\n" }] }
- event: pre-tool
  payload: >-
    {"session_id": "s", "cwd": "/app", "tool_name": "Bash",
    "tool_input": {"command": "apply_patch <<E\n*** Delete File: a\nE"}}
  call: { command: "apply_patch <<E\n*** Delete File: a\nE", edits: [{ path: a, whole: true }] }
- event: stop
  payload: >-
    {"session_id": "s", "cwd": "/app"}
  answer: '{"decision":"block","reason":"no"}'
