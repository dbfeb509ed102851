package graph

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zl/zl/internal/codemap/outline"
)

// goModule knows where the import paths of one module lead.
type goModule struct {
	dir, path string
	// sources maps module paths to folders of the project, and to "" for those that are downloaded.
	sources map[string]string
	imports map[string]int32
}

const unresolved = -1

// linkGo makes a node of each package, which depends on its files as they do on it, and another of each folder's tests.
func (l *linker) linkGo(entries []*entry) {
	if len(entries) == 0 {
		return
	}
	modules, packages, tests := l.goModules(), map[string]int32{}, map[string]int32{}
	for _, e := range entries {
		dir, file := path.Dir(e.Path), l.file(e.Path)
		if e.Alone {
			continue
		}
		var group int32
		if strings.HasSuffix(e.Path, "_test.go") {
			group = l.node(Node{ID: "tests:" + dir, Label: dir + " (tests)", Kind: packageKind})
			tests[dir] = group
		} else {
			group = l.node(Node{ID: "package:" + dir, Label: dir, Kind: packageKind})
			packages[dir] = group
		}
		l.Edges = append(l.Edges, Edge{group, file, "contains"}, Edge{file, group, "belongs_to"})
	}
	var module *goModule
	lastDir := ""
	for _, e := range entries {
		dir, file := path.Dir(e.Path), l.file(e.Path)
		if dir != lastDir {
			module, lastDir = nearest(modules, dir), dir
		}
		for _, imported := range e.Imports {
			if imported.Kind == outline.File {
				l.linkEmbedded(e, imported)
				continue
			}
			target, known := module.imports[imported.Path]
			if !known {
				target = l.goPackage(module, packages, imported.Path)
				module.imports[imported.Path] = target
			}
			if target == unresolved {
				l.resolved(e, imported)
			} else {
				l.link(file, target, "imports")
			}
		}
		if group, pending := tests[dir]; pending {
			delete(tests, dir)
			if tested, found := packages[dir]; found {
				l.Edges = append(l.Edges, Edge{group, tested, "tests"})
			}
			for _, data := range l.below(path.Join(dir, "testdata")) {
				l.Edges = append(l.Edges, Edge{group, l.file(data.Path), "reads"})
			}
		}
	}
}

func (l *linker) linkEmbedded(e *entry, pattern outline.Import) {
	dir := path.Dir(e.Path)
	for _, file := range l.below(dir) {
		for name := range upward(strings.TrimPrefix(file.Path, dir+"/")) {
			if matches, _ := path.Match(pattern.Path, name); matches && name != "." {
				l.link(l.file(e.Path), l.file(file.Path), "embeds")
			}
		}
	}
}

// goPackage finds an import's package in the module with the longest matching path, as the go command does.
func (l *linker) goPackage(m *goModule, packages map[string]int32, imported string) int32 {
	ours := false
	for prefix := range upward(imported) {
		dir, known := m.sources[prefix]
		if known && dir == "" {
			break
		}
		if prefix == "." { // only the standard library's own module has packages without a prefix
			prefix = ""
		} else {
			ours = ours || known
		}
		if node, found := packages[path.Join(dir, strings.TrimPrefix(imported, prefix))]; known && found {
			return node
		}
	}
	if node, found := packages[path.Join(m.dir, "vendor", imported)]; found {
		return node
	}
	if ours {
		return unresolved
	}
	return l.external(imported)
}

// goModules reads each go.mod, by its folder.
func (l *linker) goModules() map[string]*goModule {
	modules, files, inProject := map[string]*goModule{}, map[string]*modfile.File{}, map[string]string{}
	modules["."] = &goModule{dir: ".", imports: map[string]int32{}}
	for _, dir := range l.foldersWith("go.mod") {
		data := l.settings(path.Join(dir, "go.mod"))
		file, err := modfile.Parse("go.mod", data, nil)
		if err != nil {
			file = &modfile.File{}
		}
		m := &goModule{dir: dir, path: modfile.ModulePath(data), sources: map[string]string{}, imports: map[string]int32{}}
		if m.path == "" && len(data) > 0 { // an empty one only fences a folder off
			l.unreadable(path.Join(dir, "go.mod"))
		}
		modules[dir], files[dir], inProject[m.path] = m, file, dir
	}
	workspaces := map[string]string{}
	for _, dir := range l.foldersWith("go.work") {
		workspaces[dir] = dir
	}
	for dir, file := range files {
		m := modules[dir]
		// A go.work is often kept out of git, so a module of the project that is not required is taken to be used through one.
		for name, other := range inProject {
			m.sources[name] = other
		}
		for _, required := range file.Require {
			m.sources[required.Mod.Path] = ""
		}
		m.replace(dir, file.Replace)
		if root := nearest(workspaces, dir); root != "" {
			work, err := modfile.ParseWork("go.work", l.settings(path.Join(root, "go.work")), nil)
			if err == nil && slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return path.Join(root, use.Path) == dir }) {
				m.replace(root, work.Replace)
				for _, use := range work.Use {
					if used := modules[path.Join(root, use.Path)]; used != nil {
						m.sources[used.path] = used.dir
					}
				}
			}
		}
		m.sources[m.path] = dir
		if standard, found := inProject["std"]; found {
			m.sources["."] = standard
		}
		delete(m.sources, "")
	}
	return modules
}

func (m *goModule) replace(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		m.sources[r.Old.Path] = ""
		if target := path.Join(dir, r.New.Path); r.New.Version == "" && !path.IsAbs(r.New.Path) && !strings.HasPrefix(target, "..") {
			m.sources[r.Old.Path] = target
		}
	}
}
