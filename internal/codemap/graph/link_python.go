package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/layout"
)

func (l *linker) linkPython(entries []*entry) {
	if len(entries) == 0 {
		return
	}
	var shared []string // where the project's installable code may lie
	for _, dir := range slices.Concat([]string{"."}, l.foldersWith("pyproject.toml"), l.foldersWith("setup.py"), l.foldersWith("manage.py")) {
		shared = append(shared, dir, path.Join(dir, "src"))
	}
	for _, e := range entries {
		dir := path.Dir(e.Path)
		roots := l.pythonRoots(dir, shared)
		for _, imported := range e.Imports {
			l.linkPythonImport(e, imported, roots)
		}
		// Importing a module runs its package's __init__.py first, and pytest loads every conftest.py above a test.
		if path.Base(e.Path) == "__init__.py" {
			dir = path.Dir(dir)
		}
		for _, name := range l.first(path.Join(dir, "__init__.py")) {
			l.link(l.file(e.Path), l.file(name), "belongs_to")
		}
		for above := range upward(dir) {
			if name := path.Join(above, "conftest.py"); layout.Runnable(e.Path) && l.has(name) {
				l.link(l.file(e.Path), l.file(name), "uses")
			}
		}
	}
}

// pythonRoots guesses sys.path for the files of a folder: the folder above their top package, then the nearest projects first.
func (l *linker) pythonRoots(dir string, shared []string) []string {
	top := dir
	for top != "." && l.has(path.Join(top, "__init__.py")) {
		top = path.Dir(top)
	}
	roots := []string{top}
	for above := range upward(dir) {
		if slices.Contains(shared, above) {
			roots = append(roots, above, path.Join(above, "src"))
		}
	}
	return append(roots, shared...)
}

func (l *linker) pythonModule(name string) []string {
	return l.first(path.Join(name, "__init__.py"), name+".py", path.Join(name, "__init__.pyi"), name+".pyi")
}

func (l *linker) linkPythonImport(e *entry, imported outline.Import, roots []string) {
	dotted := strings.TrimLeft(imported.Path, ".")
	parts := strings.Split(dotted, ".")
	if dots := len(imported.Path) - len(dotted); dots > 0 {
		l.resolved(e, imported, l.pythonTargets(path.Join(path.Dir(e.Path), strings.Repeat("../", dots-1)), parts, imported.Names)...)
		return
	}
	ours := false
	for _, root := range roots {
		if targets := l.pythonTargets(root, parts, imported.Names); targets != nil && !slices.Equal(targets, []string{e.Path}) {
			l.resolved(e, imported, targets...)
			return
		}
		ours = ours || l.has(path.Join(root, parts[0], "__init__.py"))
	}
	if ours && imported.Path != path.Base(path.Dir(e.Path)) {
		l.resolved(e, imported)
	} else if !ours {
		l.outside(e, imported, parts[0])
	}
}

// pythonTargets lists the files that an import runs: the packages on the way, the module, and the names that are modules too.
func (l *linker) pythonTargets(root string, parts, names []string) (targets []string) {
	module := path.Join(root, path.Join(parts...))
	if parts[0] == "" {
		targets = l.first(path.Join(module, "__init__.py"))
	} else {
		targets = l.pythonModule(module)
	}
	for _, name := range names {
		targets = append(targets, l.pythonModule(path.Join(module, name))...)
	}
	for i := 1; i < len(parts) && targets != nil; i++ {
		targets = append(targets, l.first(path.Join(root, path.Join(parts[:i]...), "__init__.py"))...)
	}
	return targets
}
