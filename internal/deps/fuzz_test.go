package deps

import "testing"

func FuzzLists(f *testing.F) {
	f.Add(`{"dependencies": {"a": "1"}}`)
	f.Add("module m\nrequire a.b/c v1.0.0\n")
	f.Add("[project]\ndependencies = ['a']\n[dependencies]\nb = '1'\n")
	f.Add("a==1 # c\n-r more.txt\n")
	f.Add("<project><dependencies><dependency/></dependencies></project>")
	f.Add("(MIT OR GPL-2.0+)")
	names := []string{"package.json", "go.mod", "pyproject.toml", "Cargo.toml", "requirements.txt", "pom.xml", "build.gradle", "Gemfile"}
	f.Fuzz(func(t *testing.T, source string) {
		Identify(source) // must not panic
		for _, name := range names {
			Changed(name, nil, []byte(source)) // must not panic
			if Changed(name, []byte(source), []byte(source)) {
				t.Errorf("%s differs from itself", name)
			}
		}
	})
}
