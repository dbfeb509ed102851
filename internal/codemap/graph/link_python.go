package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/layout"
)

const pythonInit = "__init__.py"

// pythonLinker resolves imports against a guess at sys.path.
type pythonLinker struct {
	*linker
	// projectRoots lists the folders where the project's installable code may lie.
	projectRoots []string
}

func linkPython(l *linker, entries []*entry) {
	if len(entries) == 0 {
		return
	}
	p := pythonLinker{linker: l}
	projects := slices.Concat([]string{"."}, l.foldersWith("pyproject.toml"), l.foldersWith("setup.py"), l.foldersWith("manage.py"))
	for _, dir := range projects {
		p.projectRoots = append(p.projectRoots, dir, path.Join(dir, "src"))
	}
	for _, e := range entries {
		roots := p.searchPath(path.Dir(e.Path))
		for _, imported := range e.Imports {
			if strings.HasPrefix(imported.Path, ".") {
				p.linkRelative(e, imported)
			} else {
				p.linkAbsolute(e, imported, roots)
			}
		}
		p.linkImplicit(e)
	}
}

// searchPath guesses sys.path for the files of a folder: the folder above their top package, then the nearest projects first.
func (p pythonLinker) searchPath(dir string) []string {
	top := dir
	for top != "." && p.has(path.Join(top, pythonInit)) {
		top = path.Dir(top)
	}
	roots := []string{top}
	for above := range upward(dir) {
		if slices.Contains(p.projectRoots, above) {
			roots = append(roots, above, path.Join(above, "src"))
		}
	}
	return append(roots, p.projectRoots...)
}

func (p pythonLinker) linkRelative(e *entry, imported outline.Import) {
	dotted := strings.TrimLeft(imported.Path, ".")
	levelsUp := len(imported.Path) - len(dotted) - 1
	root := path.Join(path.Dir(e.Path), strings.Repeat("../", levelsUp))
	p.linkImport(e, imported, p.targets(root, strings.Split(dotted, "."), imported.Names))
}

func (p pythonLinker) linkAbsolute(e *entry, imported outline.Import, roots []string) {
	parts := strings.Split(imported.Path, ".")
	inProject := false
	for _, root := range roots {
		targets := p.targets(root, parts, imported.Names)
		// A file that is named like the module that it imports means another one.
		findsItself := len(targets) == 1 && targets[0] == e.Path
		if targets != nil && !findsItself {
			p.linkImport(e, imported, targets)
			return
		}
		inProject = inProject || p.has(path.Join(root, parts[0], pythonInit))
	}
	importsOwnPackage := imported.Path == path.Base(path.Dir(e.Path))
	switch {
	case !inProject:
		p.linkOutside(e, imported, parts[0])
	case !importsOwnPackage:
		p.noteUnresolved(e, imported)
	}
}

// linkImplicit adds what runs without being imported: a module's package runs first, and pytest loads every conftest.py above a test.
func (p pythonLinker) linkImplicit(e *entry) {
	dir := path.Dir(e.Path)
	if path.Base(e.Path) == pythonInit {
		dir = path.Dir(dir)
	}
	if parent := path.Join(dir, pythonInit); p.has(parent) {
		p.linkFiles(e.Path, parent, "belongs_to")
	}
	if !layout.Runnable(e.Path) {
		return
	}
	for above := range upward(dir) {
		if conftest := path.Join(above, "conftest.py"); p.has(conftest) {
			p.linkFiles(e.Path, conftest, "uses")
		}
	}
}

// targets lists the files that an import runs: the module, the names that are modules too, and the packages on the way.
func (p pythonLinker) targets(root string, parts, names []string) []string {
	module := path.Join(root, path.Join(parts...))
	var targets []string
	if parts[0] == "" { // from . import name
		targets = p.first(path.Join(module, pythonInit))
	} else {
		targets = p.moduleFile(module)
	}
	for _, name := range names {
		targets = append(targets, p.moduleFile(path.Join(module, name))...)
	}
	if targets == nil {
		return nil
	}
	for i := 1; i < len(parts); i++ {
		targets = append(targets, p.first(path.Join(root, path.Join(parts[:i]...), pythonInit))...)
	}
	return targets
}

func (p pythonLinker) moduleFile(name string) []string {
	return p.first(path.Join(name, pythonInit), name+".py", path.Join(name, "__init__.pyi"), name+".pyi")
}
