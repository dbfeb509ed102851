//go:build unix

package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The tests in this file hold the code to what docs/architecture.md says of it. The linter holds the layers.

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Dir = "../.."
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list %s: %v", args, err)
	}
	return strings.Fields(string(output))
}

func packageFolders(t *testing.T) []string {
	t.Helper()
	module := goList(t, "-m")[0]
	var folders []string
	for _, importPath := range goList(t, "./...") {
		folders = append(folders, strings.TrimPrefix(importPath, module+"/"))
	}
	return folders
}

func TestTheArchitectureNamesEveryPackage(t *testing.T) {
	page := readFile(t, "../../docs/architecture.md")
	for _, folder := range packageFolders(t) {
		if !strings.Contains(page, "`"+strings.TrimPrefix(folder, "internal/")+"`") {
			t.Errorf("docs/architecture.md does not name %s", folder)
		}
	}
}

func TestTheRulesNeedNoHeavyLibrary(t *testing.T) {
	for _, dependency := range goList(t, "-deps", "./gates", "./workflow", "./trace") {
		for _, heavy := range []string{"sqlite", "pdfium", "excelize", "tree-sitter"} {
			if strings.Contains(dependency, heavy) {
				t.Errorf("they depend on %s", dependency)
			}
		}
	}
}

func TestNoTypeDoesEverything(t *testing.T) {
	const mostMethods = 60
	for _, folder := range packageFolders(t) {
		for receiver, count := range methodsByType(t, filepath.Join("../..", folder)) {
			if count > mostMethods {
				t.Errorf("%s: %s has %d methods", folder, receiver, count)
			}
		}
	}
}

func methodsByType(t *testing.T, dir string) map[string]int {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil {
				counts[strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*")]++
			}
		}
	}
	return counts
}
