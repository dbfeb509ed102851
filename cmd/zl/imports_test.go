//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The tests in this file hold the built-in map to each language's own tools, on real code.
// An edge is written "from to".

// mappedImports copies a folder to a path in the project, maps it, and returns the edges within it.
func mappedImports(r repository, source, at string) []string {
	r.Helper()
	if err := os.CopyFS(filepath.Join(r.dir, at), os.DirFS(source)); err != nil {
		r.Fatal(err)
	}
	r.sh("git init -q && zl init --quiet && zl graph build --quiet")
	var graph struct {
		Links []struct {
			Source   string
			Target   string
			Relation string
		}
	}
	r.decode(readFile(r.T, r.dir+"/.planning/graphs/graph.json"), &graph)

	var edges []string
	for _, link := range graph.Links {
		if link.Relation == "imports" && !strings.HasPrefix(link.Target, "external:") {
			edges = append(edges, link.Source+" "+link.Target)
		}
	}
	return edges
}

func distinct(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func without(these, those []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(item string) bool { return slices.Contains(those, item) })
}

// goPackage is what go list says of a package.
type goPackage struct {
	Dir          string
	GoFiles      []string
	CgoFiles     []string
	TestGoFiles  []string
	XTestGoFiles []string
	Imports      []string
	TestImports  []string
	XTestImports []string
}

func listGoPackages(t *testing.T, module string) []goPackage {
	t.Helper()
	const fields = "Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Imports,TestImports,XTestImports"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-e", "-json="+fields, module+"/...").Output()
	if err != nil {
		t.Fatalf("go list %s: %v", module, err)
	}
	var packages []goPackage
	decoder := json.NewDecoder(bytes.NewReader(out))
	for decoder.More() {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// goImports returns the files that go builds on this platform, and the edges between the module's packages.
func goImports(t *testing.T, module, source string) (files, edges []string) {
	t.Helper()
	for _, p := range listGoPackages(t, module) {
		dir, err := filepath.Rel(source, p.Dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
			files = append(files, path.Join(dir, file))
		}
		for _, imported := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
			if rest, ours := strings.CutPrefix(imported+"/", module+"/"); ours {
				edges = append(edges, dir+" "+path.Clean(rest))
			}
		}
	}
	return files, distinct(edges)
}

func TestImportsEqualGoLists(t *testing.T) {
	slow(t)
	for _, module := range []string{"github.com/go-git/go-git/v5", "golang.org/x/text", "golang.org/x/net"} {
		t.Run(path.Base(module), func(t *testing.T) {
			r := newFolder(t)
			where, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
			source := strings.TrimSpace(string(where))
			if err != nil || source == "" {
				t.Skip("needs the module in the module cache")
			}
			files, want := goImports(t, module, source)
			if len(want) == 0 {
				t.Fatal("go list found no edge")
			}

			var got []string
			for _, edge := range mappedImports(r, source, ".") {
				file, target, _ := strings.Cut(edge, " package:")
				if slices.Contains(files, file) {
					got = append(got, path.Dir(file)+" "+target)
				}
			}
			got = distinct(got)
			if !slices.Equal(got, want) {
				t.Errorf("missed %q, invented %q", without(want, got), without(got, want))
			}
			t.Logf("%s: %d package edges", filepath.Base(source), len(want))
		})
	}
}

// requireAgreement requires that zl found 98% of a reference's edges, and that 98% of its own are among them.
func requireAgreement(t *testing.T, want, got []string) {
	t.Helper()
	want = distinct(want)
	got = distinct(got)
	if len(want) < 50 {
		t.Fatalf("the reference has only %d edges", len(want))
	}
	missed := without(want, got)
	invented := without(got, want)
	t.Logf("found %d of %d file edges, and %d others", len(want)-len(missed), len(want), len(invented))
	if len(missed)*50 > len(want) {
		t.Errorf("missed %q", missed)
	}
	if len(invented)*50 > len(got) {
		t.Errorf("invented %q", invented)
	}
}

func needTreeSitter(t *testing.T) {
	t.Helper()
	cgo, err := available(t.Context(), "cgo", "")
	if err != nil {
		t.Fatal(err)
	}
	if !cgo {
		t.Skip("needs cgo")
	}
}

// referenceScript is the path of a script that lists edges with a language's own tools.
func referenceScript(t *testing.T, name string) string {
	t.Helper()
	script, err := filepath.Abs(filepath.Join("testdata/imports", name))
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestImportsMatchTheTypeScriptCompiler(t *testing.T) {
	needTreeSitter(t)
	needProgram(t, "node")
	packages := os.Getenv("ZL_NPM_PACKAGES")
	if packages == "" {
		t.Skip("needs ZL_NPM_PACKAGES, a node_modules folder with typescript and rxjs")
	}
	r := newFolder(t)
	got := mappedImports(r, packages+"/rxjs/src", "src")
	got = slices.DeleteFunc(got, func(edge string) bool { return !strings.Contains(edge, ".ts ") })
	want := lines(r.sh("NODE_PATH='" + packages + "' node '" + referenceScript(t, "typescript.js") + "' src"))
	requireAgreement(t, want, got)
}

func TestImportsMatchPython(t *testing.T) {
	needTreeSitter(t)
	needProgram(t, "python3")
	for _, name := range []string{"asyncio", "email"} {
		t.Run(name, func(t *testing.T) {
			r := newFolder(t)
			source := r.sh(`python3 -c "import ` + name + `; print(` + name + `.__path__[0], end='')"`)
			got := mappedImports(r, source, name)
			want := lines(r.sh("python3 -I '" + referenceScript(t, "python.py") + "' " + name))
			requireAgreement(t, slices.DeleteFunc(want, leadsToOwnPackage), slices.DeleteFunc(got, leadsToOwnPackage))
		})
	}
}

// leadsToOwnPackage finds the edges that say nothing: a module's own packages have run before it does, whatever it imports.
func leadsToOwnPackage(edge string) bool {
	from, to, _ := strings.Cut(edge, " ")
	return path.Base(to) == "__init__.py" && strings.HasPrefix(from, path.Dir(to)+"/")
}
