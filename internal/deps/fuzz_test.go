package deps

import "testing"

func FuzzLists(f *testing.F) {
	for _, seed := range []string{`{"dependencies": {"a": "1"}}`, "module m\nrequire a.b/c v1.0.0\n",
		"[project]\ndependencies = ['a']\n[dependencies]\nb = '1'\n",
		"a==1 # c\n-r more.txt\n", "<project><dependencies><dependency/></dependencies></project>", "(MIT OR GPL-2.0+)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		Identify(source)
		for _, name := range []string{"package.json", "go.mod", "pyproject.toml", "Cargo.toml", "requirements.txt", "pom.xml",
			"build.gradle", "Gemfile"} {
			if Changed(name, []byte(source), []byte(source)) {
				t.Errorf("%s differs from itself", name)
			}
		}
	})
}
