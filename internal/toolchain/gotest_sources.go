package toolchain

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

var (
	goModuleLine   = text.Pattern(`(?m)^\s*module\s+"?([^\s"]+)`)
	goTestFunction = text.Pattern(`^func\s+((?:Test|Example|Fuzz|Benchmark)[\p{L}\p{N}_]*)\s*\(`)
)

// goModules maps the path of each of the project's modules to its folder.
func goModules(project Project) map[string]string {
	modules := map[string]string{}
	for _, file := range project.Files {
		if path.Base(file.Path) != "go.mod" || strings.Contains("/"+file.Path, "/testdata/") {
			continue
		}
		if found := goModuleLine().FindStringSubmatch(readText(project.Dir, file.Path)); found != nil {
			modules[found[1]] = path.Dir(file.Path)
		}
	}
	return modules
}

// goPackageFolder returns the folder of a package, relative to the project, or "".
func goPackageFolder(project Project, modules map[string]string, importPath string) string {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if folder, found := modules[module]; found {
			return path.Join(folder, strings.TrimPrefix(importPath, module))
		}
	}
	return folderInOuterModule(project.Dir, importPath)
}

// folderInOuterModule is goPackageFolder for a project whose module begins above it.
func folderInOuterModule(root, importPath string) string {
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		found := goModuleLine().FindStringSubmatch(readText(dir, "go.mod"))
		if found == nil {
			continue
		}
		inModule, isOwn := strings.CutPrefix(importPath+"/", found[1]+"/")
		folder, err := filepath.Rel(root, filepath.Join(dir, inModule))
		if !isOwn || err != nil {
			return ""
		}
		return filepath.ToSlash(folder)
	}
	return ""
}

// readGoTests finds where the tests of a folder are declared. What cannot be read has no place, and excuses nothing.
func readGoTests(root, folder string) report.GoPackage {
	pkg := report.GoPackage{Folder: folder, Tests: map[string]report.Place{}}
	if folder == "" {
		return pkg
	}
	entries, _ := os.ReadDir(filepath.Join(root, folder))
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		source := readText(root, folder, entry.Name())
		for i, line := range strings.Split(source, "\n") {
			if !strings.HasPrefix(line, "func") {
				continue
			}
			found := goTestFunction().FindStringSubmatch(line)
			switch {
			case found == nil:
			case found[1] == "TestMain" && !strings.Contains(line, "testing.T)"):
				pkg.MayOptOut = pkg.MayOptOut || testMainChooses(source)
			default:
				pkg.Tests[found[1]] = report.Place{File: path.Join(folder, entry.Name()), Line: i + 1}
			}
		}
	}
	return pkg
}

// testMainChooses reports whether TestMain runs the tests under some condition, as one does that needs a database.
func testMainChooses(source string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if ok && function.Name.Name == "TestMain" && function.Body != nil {
			return branchesAndUsesParameter(function)
		}
	}
	return false
}

func branchesAndUsesParameter(function *ast.FuncDecl) bool {
	parameters := function.Type.Params.List
	if len(parameters) != 1 || len(parameters[0].Names) != 1 {
		return false
	}
	branches, uses := false, false
	ast.Inspect(function.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt, *ast.SwitchStmt:
			branches = true
		case *ast.Ident:
			uses = uses || node.Name == parameters[0].Names[0].Name
		}
		return true
	})
	return branches && uses
}

// importPathInOuterModule returns the import path of a project that is a folder of a module, or "".
func importPathInOuterModule(root string) string {
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found := goModuleLine().FindStringSubmatch(readText(dir, "go.mod")); found != nil {
			return found[1] + filepath.ToSlash(strings.TrimPrefix(root, dir))
		}
	}
	return ""
}
