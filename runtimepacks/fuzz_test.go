package runtimepacks

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzPayload(f *testing.F) {
	f.Add(`{"cwd": "/r", "tool_name": "Edit", "tool_input": {"file_path": "a", "edits": [{"old_string": "b", "new_string": "c"}]}}`)
	f.Add(`{"toolName": "apply_patch", "toolArgs": "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-c\n+d\n*** End Patch"}`)
	f.Add(`{"session_id": "s", "prompt": "<task-notification>zl accept"}`)
	f.Fuzz(func(t *testing.T, payload string) {
		readPatch(payload)
		for _, runtime := range Runtimes() {
			for _, event := range []Event{Prompt, PreTool} {
				if call, err := runtime.Read(event, strings.NewReader(payload)); err == nil {
					if answer := call.Answer(payload); answer != "" && !json.Valid([]byte(answer)) {
						t.Errorf("the answer is %q", answer)
					}
				}
			}
		}
	})
}
