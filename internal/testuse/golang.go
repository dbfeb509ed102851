package testuse

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"golang.org/x/mod/modfile"
)

// goPackageOf lists the Go files in a file's folder, tests included.
func (t *tree) goPackageOf(name string) []string {
	dir := path.Dir(name)
	var files []string
	for _, file := range t.below(dir) {
		if strings.HasSuffix(file.Path, ".go") && path.Dir(file.Path) == dir {
			files = append(files, file.Path)
		}
	}
	return files
}

// goFile is what a Go file declares.
type goFile struct {
	isCommand bool
	names     []string
	// offers says that the file gives something to other packages, or runs by itself.
	offers bool
}

func (t *tree) readGo(ctx context.Context, name string) (goFile, error) {
	content, err := t.read(ctx, name)
	if err != nil {
		return goFile{}, err
	}
	parsed, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution) // what parses is enough
	file := goFile{isCommand: parsed.Name.Name == "main"}
	for _, declaration := range parsed.Decls {
		file.names = append(file.names, declaredNames(declaration)...)
	}
	file.offers = slices.ContainsFunc(file.names, func(declared string) bool {
		return declared == "main" || declared == "init" || ast.IsExported(declared) && !file.isCommand
	})
	return file, nil
}

func declaredNames(declaration ast.Decl) []string {
	var names []string
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		names = append(names, declaration.Name.Name)
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// isPublicGo is true of what another module can import, unless it is plainly a tool of this one's tests.
func (t *tree) isPublicGo(ctx context.Context, name string, found sign) (bool, error) {
	file, err := t.readGo(ctx, name)
	if err != nil || !file.offers {
		return false, err
	}
	if file.isCommand {
		return true, nil
	}
	if inFolder(name, "internal") {
		return false, nil
	}
	if inFolder(name, "testutil", "testutils", "testhelper", "testhelpers", "testsupport") {
		return t.hasOwnTest(name), nil
	}
	if found != strongSign {
		return true, nil
	}
	serves, err := t.servesOtherPackagesTests(ctx, name)
	return !serves, err
}

// servesOtherPackagesTests reports whether a package has no tests of its own, and is imported by those of other code.
func (t *tree) servesOtherPackagesTests(ctx context.Context, name string) (bool, error) {
	dir := path.Dir(name)
	if t.hasOwnTest(name) || t.has(path.Join(dir, "go.mod")) {
		return false, nil
	}
	users, err := t.usersOf(ctx, name)
	if err != nil {
		return false, err
	}
	namedAfterIt := func(user string) bool { return path.Base(user) == path.Base(dir)+"_test.go" }
	isCode := func(file string) bool { return !t.belongsToTests(file) && path.Base(file) != "doc.go" }
	testsOtherCode := func(user string) bool {
		return t.belongsToTests(user) && slices.ContainsFunc(t.goPackageOf(user), isCode)
	}
	return !slices.ContainsFunc(users, namedAfterIt) && slices.ContainsFunc(users, testsOtherCode), nil
}

// usersOfGo lists the importers of a file's package, and the files in that package that use what it declares.
func (t *tree) usersOfGo(ctx context.Context, name string) ([]string, error) {
	file, err := t.readGo(ctx, name)
	if err != nil {
		return nil, err
	}
	dir := path.Dir(name)
	neighbours, err := t.find(ctx, search{
		among:  t.below(dir),
		wanted: func(user string) bool { return strings.HasSuffix(user, ".go") && path.Dir(user) == dir },
		matches: func(_, content string) bool {
			return slices.ContainsFunc(file.names, func(declared string) bool { return containsWord(content, declared) })
		},
	})
	if err != nil || !file.offers {
		return neighbours, err
	}

	moduleDir := t.nearest(name, "go.mod")
	module, err := t.read(ctx, path.Join(moduleDir, "go.mod"))
	if err != nil {
		return nil, err
	}
	importPath := path.Join(modfile.ModulePath([]byte(module)), path.Dir(relativeTo(moduleDir, name)))
	visibleIn := "."
	if above, _, isInternal := strings.Cut(name, "/internal/"); isInternal {
		visibleIn = above
	}
	importers, err := t.find(ctx, search{
		among:   t.below(visibleIn),
		wanted:  func(user string) bool { return strings.HasSuffix(user, ".go") },
		matches: func(_, content string) bool { return strings.Contains(content, `"`+importPath+`"`) },
	})
	return append(neighbours, importers...), err
}

var embedLine = text.Pattern(`(?m)^//go:embed (.*)`)

// embeds reports whether a Go file embeds another file.
func embeds(user, content, name string) bool {
	if !strings.Contains(content, "//go:embed ") {
		return false
	}
	for _, line := range embedLine().FindAllStringSubmatch(content, -1) {
		for pattern := range strings.FieldsSeq(line[1]) {
			pattern = path.Join(path.Dir(user), strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
			for candidate := name; candidate != "."; candidate = path.Dir(candidate) {
				if matches, _ := path.Match(pattern, candidate); matches { // a bad pattern embeds nothing
					return true
				}
			}
		}
	}
	return false
}
