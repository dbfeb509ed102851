//go:build unix

package main

import (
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

// mapOf maps a copy of a folder, placed at a path in a new repository, and returns its imports as "from to".
func mapOf(t *testing.T, source, at string) (r repository, edges []string) {
	t.Helper()
	r = repository{t, t.TempDir(), environment(t, t.TempDir())}
	if err := os.CopyFS(filepath.Join(r.dir, at), os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	var graph struct {
		Links []struct{ Source, Target, Relation string }
	}
	if err := json.Unmarshal([]byte(r.sh("git init -q && zl init --quiet && zl graph build --quiet && cat .planning/graphs/graph.json")), &graph); err != nil {
		t.Fatal(err)
	}
	for _, link := range graph.Links {
		if link.Relation == "imports" && !strings.HasPrefix(link.Target, "external:") {
			edges = append(edges, link.Source+" "+link.Target)
		}
	}
	return r, edges
}

func lines(output string) []string { return strings.Split(strings.TrimSpace(output), "\n") }

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

func without(these, those []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(item string) bool { return slices.Contains(those, item) })
}

func TestImportsEqualGoLists(t *testing.T) {
	for _, module := range []string{"github.com/go-git/go-git/v5", "golang.org/x/text", "golang.org/x/net"} {
		t.Run(path.Base(module), func(t *testing.T) {
			t.Parallel()
			where, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
			source := strings.TrimSpace(string(where))
			if err != nil || source == "" {
				t.Skip("needs the module in the module cache")
			}
			list := exec.CommandContext(t.Context(), "go", "list", "-e", "-json=Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Imports,TestImports,XTestImports", module+"/...")
			out, err := list.StdoutPipe()
			if err != nil || list.Start() != nil {
				t.Fatal("go list did not start")
			}
			var files, want, got []string
			for decoder := json.NewDecoder(out); decoder.More(); {
				var p struct {
					Dir                                                                              string
					GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, Imports, TestImports, XTestImports []string
				}
				if err := decoder.Decode(&p); err != nil {
					t.Fatal(err)
				}
				dir, _ := filepath.Rel(source, p.Dir)
				for _, file := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
					files = append(files, path.Join(dir, file))
				}
				for _, imported := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
					if rest, ours := strings.CutPrefix(imported+"/", module+"/"); ours {
						want = append(want, dir+" "+path.Clean(rest))
					}
				}
			}
			_ = list.Wait()
			_, edges := mapOf(t, source, ".")
			for _, edge := range edges {
				if file, target, _ := strings.Cut(edge, " package:"); slices.Contains(files, file) {
					got = append(got, path.Dir(file)+" "+target)
				}
			}
			if want, got = distinct(want), distinct(got); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("missed %q, invented %q", without(want, got), without(got, want))
			}
			t.Logf("%s: %d package edges", filepath.Base(source), len(want))
		})
	}
}

// agrees requires that zl found 98% of a reference's edges, and that 98% of its own are among them.
func agrees(t *testing.T, want, got []string) {
	t.Helper()
	want, got = distinct(want), distinct(got)
	missed, extra := without(want, got), without(got, want)
	t.Logf("found %d of %d file edges, and %d others", len(want)-len(missed), len(want), len(extra))
	if len(want) < 50 || len(missed)*50 > len(want) || len(extra)*50 > len(got) {
		t.Errorf("missed %q\ninvented %q", missed, extra)
	}
}

func needTreeSitter(t *testing.T, program string) {
	t.Helper()
	cgo, _ := available(t.Context(), "cgo", "")
	if _, err := exec.LookPath(program); err != nil || !cgo {
		t.Skip("needs cgo and " + program)
	}
}

func TestImportsMatchTheTypeScriptCompiler(t *testing.T) {
	needTreeSitter(t, "node")
	packages := os.Getenv("ZL_NPM_PACKAGES")
	if packages == "" {
		t.Skip("needs ZL_NPM_PACKAGES, a node_modules folder with typescript and rxjs")
	}
	t.Parallel()
	script, _ := filepath.Abs("testdata/imports/typescript.js")
	r, edges := mapOf(t, packages+"/rxjs/src", "src")
	agrees(t, lines(r.sh("NODE_PATH='"+packages+"' node '"+script+"' src")), slices.DeleteFunc(edges, func(edge string) bool { return !strings.Contains(edge, ".ts ") }))
}

func TestImportsMatchPython(t *testing.T) {
	needTreeSitter(t, "python3")
	script, _ := filepath.Abs("testdata/imports/python.py")
	for _, name := range []string{"asyncio", "email"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, err := exec.CommandContext(t.Context(), "python3", "-c", "import "+name+"; print("+name+".__path__[0], end='')").Output()
			if err != nil {
				t.Fatal(err)
			}
			r, edges := mapOf(t, string(source), name)
			// A module's own packages have run before it does, whatever it imports.
			toOwnPackage := func(edge string) bool {
				from, to, _ := strings.Cut(edge, " ")
				return path.Base(to) == "__init__.py" && strings.HasPrefix(from, path.Dir(to)+"/")
			}
			agrees(t, slices.DeleteFunc(lines(r.sh("python3 -I '"+script+"' "+name)), toOwnPackage), slices.DeleteFunc(edges, toOwnPackage))
		})
	}
}
