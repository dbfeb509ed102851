package graph

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
)

// noNode stands for an import that should lead to a package of the project, and does not.
const noNode int32 = -1

// goLinker makes a node of each package, which depends on its files as they do on it, and another of each folder's tests.
type goLinker struct {
	*linker
	// All three are keyed by folder.
	modules  map[string]*goModule
	packages map[string]int32
	// unlinkedTests holds the nodes of the tests that are not yet linked to their package.
	unlinkedTests map[string]int32
}

func linkGo(l *linker, entries []*entry) {
	if len(entries) == 0 {
		return
	}
	g := goLinker{linker: l, modules: readGoModules(l), packages: map[string]int32{}, unlinkedTests: map[string]int32{}}
	for _, e := range entries {
		if !e.Alone {
			g.addToPackage(e)
		}
	}
	var module *goModule
	lastDir := ""
	for _, e := range entries {
		dir := path.Dir(e.Path)
		if dir != lastDir {
			module = nearest(g.modules, dir)
			lastDir = dir
		}
		g.linkImports(e, module)
		g.linkTests(dir)
	}
}

func (g goLinker) addToPackage(e *entry) {
	dir := path.Dir(e.Path)
	var group int32
	if strings.HasSuffix(e.Path, "_test.go") {
		group = g.node(Node{ID: "tests:" + dir, Label: dir + " (tests)", Kind: packageKind})
		g.unlinkedTests[dir] = group
	} else {
		group = g.node(Node{ID: "package:" + dir, Label: dir, Kind: packageKind})
		g.packages[dir] = group
	}
	file := g.file(e.Path)
	g.edge(group, file, "contains")
	g.edge(file, group, "belongs_to")
}

func (g goLinker) linkImports(e *entry, module *goModule) {
	file := g.file(e.Path)
	for _, imported := range e.Imports {
		if imported.Kind == outline.File {
			g.linkEmbedded(e, imported.Path)
			continue
		}
		target, known := module.resolved[imported.Path]
		if !known {
			target = g.resolve(module, imported.Path)
			module.resolved[imported.Path] = target
		}
		if target == noNode {
			g.noteUnresolved(e, imported)
		} else {
			g.link(file, target, "imports")
		}
	}
}

// linkTests makes a folder's tests depend on its package and on its testdata, once.
func (g goLinker) linkTests(dir string) {
	tests, unlinked := g.unlinkedTests[dir]
	if !unlinked {
		return
	}
	delete(g.unlinkedTests, dir)
	if tested, found := g.packages[dir]; found {
		g.edge(tests, tested, "tests")
	}
	for _, data := range g.below(path.Join(dir, "testdata")) {
		g.edge(tests, g.file(data.Path), "reads")
	}
}

// linkEmbedded links a file to those that a go:embed pattern matches, or that are in a folder that it matches.
func (g goLinker) linkEmbedded(e *entry, pattern string) {
	dir := path.Dir(e.Path)
	for _, file := range g.below(dir) {
		for name := range upward(strings.TrimPrefix(file.Path, dir+"/")) {
			matches, _ := path.Match(pattern, name) // a bad pattern embeds nothing
			if matches && name != "." {
				g.linkFiles(e.Path, file.Path, "embeds")
			}
		}
	}
}

// resolve finds an import's package in the module with the longest matching path, as the go command does.
func (g goLinker) resolve(from *goModule, imported string) int32 {
	inProject := false
	for modulePath := range upward(imported) {
		dir, known := from.sources[modulePath]
		if !known {
			continue
		}
		if dir == downloaded {
			break
		}
		rest := imported
		if modulePath != standardLibrary {
			rest = strings.TrimPrefix(imported, modulePath)
			inProject = true
		}
		if node, found := g.packages[path.Join(dir, rest)]; found {
			return node
		}
	}
	if node, found := g.packages[path.Join(from.dir, "vendor", imported)]; found {
		return node
	}
	if inProject {
		return noNode
	}
	return g.external(imported)
}
