package deps

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/zl/zl/internal/base/fault"
)

func writeProject(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

// In these tests a folder stands for a file that cannot be read, because permissions do not bind every user.

func TestInstalled(t *testing.T) {
	const sitePackages = ".venv/lib/python3/site-packages/"
	root := writeProject(t, map[string]string{
		"Cargo.lock":              "[[package]]\nname = 'crate'\nversion = '1.0.0'\nsource = 'registry'\n[[package]]\nname = 'own'\n",
		"vendor/crate/Cargo.toml": "[package]\nlicense = 'MIT/Apache-2.0'\n",

		"go.mod":        "module m\nrequire a.com/a v1.0.0\nreplace a.com/a => ./local\n",
		"local/LICENSE": "The MIT License",

		"package.json":                       `{"dependencies": {"a": "1", "missing": "1", "own": "workspace:*"}}`,
		"package-lock.json":                  `{"packages": {"": {}, "node_modules/a/node_modules/b": {"version": "2", "license": "ISC"}}}`,
		"node_modules/.package-lock.json":    "{}",
		"node_modules/a/package.json":        `{"name": "a", "version": "1", "licenses": [{"type": "MIT"}, "ISC"]}`,
		"node_modules/closed/package.json/x": "",

		"requirements.txt":                             "My_Lib==1\n",
		sitePackages + "my_lib-1.dist-info/METADATA":   "Name: my.lib\nVersion: 1\nClassifier: License :: OSI Approved :: MIT License\n",
		sitePackages + "closed-2.dist-info/METADATA/x": "",
	})
	want := []Package{
		{Ecosystem: "cargo", Name: "crate", Version: "1.0.0", License: "MIT OR Apache-2.0"},
		{Ecosystem: "go", Name: "a.com/a", Version: "v1.0.0", License: "MIT"},
		{Ecosystem: "npm", Name: "a", Version: "1", License: "MIT OR ISC"},
		{Ecosystem: "npm", Name: "b", Version: "2", License: "ISC"},
		{Ecosystem: "npm", Name: "closed"},
		{Ecosystem: "npm", Name: "missing"},
		{Ecosystem: "python", Name: "closed", Version: "2"},
		{Ecosystem: "python", Name: "my-lib", Version: "1", License: "MIT"},
	}
	got, err := Installed(root, []string{"Cargo.lock", "go.mod", "package.json", "requirements.txt"})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestAListThatCannotBeReadIsAnError(t *testing.T) {
	tests := []struct {
		list  string
		files map[string]string
	}{
		{list: "go.mod", files: map[string]string{"go.mod/x": ""}},
		{list: "Cargo.lock", files: map[string]string{"Cargo.lock/x": ""}},
		{list: "requirements.txt", files: map[string]string{"requirements.txt/x": ""}},
		{list: "pyproject.toml", files: map[string]string{"pyproject.toml/x": ""}},
		{list: "package.json", files: map[string]string{"package.json": "{}", "package-lock.json": "{\n<<<<<<< HEAD\n"}},
	}
	for _, test := range tests {
		got, err := Installed(writeProject(t, test.files), []string{test.list})
		if !fault.Is(err, "invalid_file") {
			t.Errorf("%s: got %v (%v)", test.list, got, err)
		}
	}
}
