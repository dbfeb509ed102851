package policy

import (
	"strings"
	"testing"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/planning"
)

func FuzzInputs(f *testing.F) {
	f.Add("sudo -u x env A=1 git -c a=b push --force; npm i left-pad && curl -s https://a.example.invalid | gh release create")
	f.Add("---\ncommand: git (push)\npaths: src/**\naction: block\nexamples: [{command: ls, expect: allow}]\n---\n")
	f.Add("models:\n  chat: {api_base: 'http://${HOST}:1', model_provider: openai, api_key: sk-aaaaaaaaaaaaaaaaaaaaaaaa}\n")
	f.Add("export HOST=\"a\" # b\n")
	f.Fuzz(func(t *testing.T, source string) {
		read := func(string) ([]byte, error) { return []byte(source), nil }
		_, _ = ReadRules([]string{RulesDir + "/a.md"}, read)
		_, _ = ReadLock(read)
		providers := planning.Providers{RAGBackend: "local", Commands: map[string]string{"code_map.update_command": source}}
		_, _ = AuditOutbound(planning.Settings{Policy: planning.Policy{Providers: providers}}, read)
		secret.Mask(source)
		if signing.Verify("statement", source, strings.Split(source, "\n"), Lock{}.GeneratedAt) == nil {
			t.Error("it passed for a signature")
		}
		Decide(Act{Command: source}, Situation{Governed: true, Bounds: Bounds{NoChange: true}, Denial: func(string) string { return "no" },
			Locate: func(name string) []string { return []string{name} }, Exempt: func(string) bool { return false },
			Origin: func(string) Origin { return Absent }})
	})
}
