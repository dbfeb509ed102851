package runtimes

import "testing"

func FuzzClientOutput(f *testing.F) {
	f.Add([]byte(`{"type":"result","total_cost_usd":0.5,"usage":{"input_tokens":3,"output_tokens":4}}`))
	f.Add([]byte(`{"type":"turn.completed","usage":{"input_tokens":-3,"output_tokens":1}}`))
	f.Add([]byte(`{"type":"result","total_cost_usd":-1,"stats":{"total_tokens":7}}`))
	f.Fuzz(func(t *testing.T, output []byte) {
		if outcome := ReadAnyOutput(output); outcome.Tokens < 0 || outcome.Cost < 0 {
			t.Errorf("%+v would give a drive its budget back", outcome)
		}
	})
}
