package jsonedit

import "testing"

func FuzzAdd(f *testing.F) {
	f.Add("{}")
	f.Add("{\r\n\t// note\r\n\t\"mcpServers\": {\"other\": [1,],}, /* end */\r\n}")
	f.Fuzz(func(t *testing.T, source string) {
		entry := Entry{In: []string{"mcpServers"}, Key: "zl", Value: []string{"mcp"}}
		added, err := entry.Add(source)
		if err != nil {
			return
		}
		if _, err := entry.Remove(added); err != nil || !entry.Has(added) {
			t.Errorf("%q: %v", added, err)
		}
	})
}
