package graph

import (
	"bytes"
	"testing"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
)

func FuzzImport(f *testing.F) {
	f.Add(`{"nodes": [{"id": 1, "label": "a.go", "source_file": "a.go", "source_location": "L2"}, {"name": "b"}], "links": [{"from": "b", "to": 1}], "graph": {"hyperedges": [{}]}}`)
	f.Fuzz(func(t *testing.T, source string) {
		graph, err := Import([]byte(source), "/r")
		if err != nil {
			return
		}
		graph.Impact(graph.Files()).Mermaid()
		graph.Risks(nil)
		var exported bytes.Buffer
		_ = graph.Export(&exported)
		if again, err := Import(exported.Bytes(), "/r"); err != nil || len(again.Nodes) != len(graph.Nodes) || len(again.Edges) != len(graph.Edges) {
			t.Errorf("exported as %s: %v", exported.Bytes(), err)
		}
	})
}

func FuzzResolve(f *testing.F) {
	f.Add(`{"name": "p", "extends": "./tsconfig", "exports": {"./*": ["./dist/*.js"]}, "compilerOptions": {"paths": {"@/*": ["src/*"]}}}`, "@/a")
	f.Add("module m\nreplace n => ./src\nuse ./src\n", "m/src")
	f.Add("[package]\nname = 'p'\n[lib]\npath = 'src/a.rs'\n", "super::a")
	f.Add("", "..a")
	f.Fuzz(func(t *testing.T, settings, specifier string) {
		var files git.Tree
		var entries []entry
		for _, name := range []string{"Cargo.toml", "go.mod", "go.work", "package.json", "src/A.java", "src/a.go", "src/a.py", "src/a.rs", "src/a.ts", "tsconfig.json"} {
			e := entry{File: git.File{Path: name, Blob: "1"}}
			for kind := range outline.Child + 1 {
				e.Imports = append(e.Imports, outline.Import{Kind: kind, Path: specifier})
			}
			files, entries = append(files, e.File), append(entries, e)
		}
		graph := Builder{Files: files, Read: func(git.File, int64) ([]byte, error) { return []byte(settings), nil }}.link(entries)
		for _, name := range graph.Files() {
			if files.Get(name) == "" {
				t.Errorf("%q is on the map", name)
			}
		}
	})
}
