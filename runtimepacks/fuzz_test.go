package runtimepacks

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzPayload(f *testing.F) {
	for _, runtime := range Runtimes() {
		for _, s := range samplesOf(f, runtime) {
			f.Add(s.Payload)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		quoted, err := json.Marshal(input)
		if err != nil {
			t.Fatal(err)
		}
		asPatch := `{"tool_name": "apply_patch", "tool_input": ` + string(quoted) + `}`
		for _, runtime := range Runtimes() {
			readAndAnswer(t, runtime, Prompt, input)
			readAndAnswer(t, runtime, PreTool, input)
			readAndAnswer(t, runtime, PreTool, asPatch)
		}
	})
}

func readAndAnswer(t *testing.T, runtime Runtime, event Event, payload string) {
	t.Helper()
	call, err := runtime.Read(event, strings.NewReader(payload))
	if err != nil {
		return
	}
	if answer := call.Answer(payload); !json.Valid([]byte(answer)) {
		t.Errorf("the answer is %q", answer)
	}
}
