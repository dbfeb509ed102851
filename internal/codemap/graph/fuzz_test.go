package graph

import (
	"bytes"
	"testing"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
)

func FuzzImport(f *testing.F) {
	f.Add(`{
		"nodes": [{"id": 1, "label": "a.go", "source_file": "a.go", "source_location": "L2"}, {"name": "b"}],
		"links": [{"from": "b", "to": 1}],
		"graph": {"hyperedges": [{}]}
	}`)
	f.Fuzz(func(t *testing.T, source string) {
		g, err := Import([]byte(source), "/r")
		if err != nil {
			return
		}
		// Whatever is accepted can be asked about without a panic.
		g.Impact(g.Files()).Mermaid()
		g.Risks(nil)

		var exported bytes.Buffer
		if err := g.Export(&exported); err != nil {
			t.Fatal(err)
		}
		again, err := Import(exported.Bytes(), "/r")
		if err != nil {
			t.Fatalf("its export is refused: %v\n%s", err, exported.Bytes())
		}
		if len(again.Nodes) != len(g.Nodes) || len(again.Edges) != len(g.Edges) {
			t.Errorf("its export is another map:\n%s", exported.Bytes())
		}
	})
}

// FuzzResolve gives every settings file the same text, and every source file the same import in each of its kinds.
func FuzzResolve(f *testing.F) {
	f.Add(`{
		"name": "p",
		"extends": "./tsconfig",
		"exports": {"./*": ["./dist/*.js"]},
		"compilerOptions": {"paths": {"@/*": ["src/*"]}}
	}`, "@/a")
	f.Add("module m\nreplace n => ./src\nuse ./src\n", "m/src")
	f.Add("[package]\nname = 'p'\n[lib]\npath = 'src/a.rs'\n", "super::a")
	f.Add("", "..a")
	names := []string{
		"Cargo.toml", "go.mod", "go.work", "package.json",
		"src/A.java", "src/a.go", "src/a.py", "src/a.rs", "src/a.ts", "tsconfig.json",
	}
	f.Fuzz(func(t *testing.T, settings, specifier string) {
		builder := Builder{Read: func(git.File, int64) ([]byte, error) { return []byte(settings), nil }}
		var entries []entry
		for _, name := range names {
			e := entry{File: git.File{Path: name, Blob: "1"}}
			for kind := range outline.Child + 1 {
				e.Imports = append(e.Imports, outline.Import{Kind: kind, Path: specifier})
			}
			builder.Files = append(builder.Files, e.File)
			entries = append(entries, e)
		}
		for _, name := range builder.link(entries).Files() {
			if builder.Files.Get(name) == "" {
				t.Errorf("%q is on the map, and is no file", name)
			}
		}
	})
}
