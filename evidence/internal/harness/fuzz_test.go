package harness

import (
	"encoding/json"
	"testing"
)

func FuzzRestore(f *testing.F) {
	f.Add(`{"scripts": {"test": "a"}, "jest": {}}`, `{"scripts": {"test": "b"}, "dependencies": {"c": "1"}}`)
	f.Add("[tool.pytest.ini_options]\naddopts = '-x'\n", "[project]\ndependencies = ['a']\n[tool.pytest.ini_options]\n")
	f.Add("<project><build><plugins/></build></project>", "fn a() {}\n#[cfg(test)]\nmod tests {}\n<dependencies></dependencies>")
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, name := range []string{"package.json", "pyproject.toml", "setup.cfg", "pom.xml", "Cargo.toml", "build.gradle", "a.rs"} {
			InlineTests(name, []byte(after))
			restored := Restore(name, []byte(before), []byte(after))
			if name == "package.json" && json.Valid([]byte(before)) && json.Valid([]byte(after)) && !json.Valid(restored) {
				t.Errorf("restored as %q", restored)
			}
		}
	})
}
