package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/codemap/outline"
)

// rustModule is a file's place in the module tree of a crate.
type rustModule struct {
	*entry
	// root is nil until the file has been placed.
	root   *rustModule
	parent *rustModule
	// children are keyed by their path from this file, inline modules included.
	children map[string]*rustModule
	// declaredIn names the inline modules of its parent that it is declared in.
	declaredIn []string
	// dir is where the files of its children lie.
	dir string
}

// rustLinker builds each crate's module tree, and follows paths through it.
type rustLinker struct {
	*linker
	modules map[string]*rustModule // by file
	// libraries maps the name of each crate of the project to its root file.
	libraries map[string]string
}

func linkRust(l *linker, entries []*entry) {
	if len(entries) == 0 {
		return
	}
	r := rustLinker{linker: l, modules: map[string]*rustModule{}, libraries: map[string]string{}}
	for _, e := range entries {
		r.modules[e.Path] = &rustModule{entry: e, children: map[string]*rustModule{}}
	}
	for _, root := range r.readManifests() {
		r.place(r.modules[root], nil, true)
	}
	for _, e := range entries {
		if isImplicitCrate(e.Path) {
			r.place(r.modules[e.Path], nil, true)
		}
	}
	for _, e := range entries {
		m := r.modules[e.Path]
		base := path.Base(e.Path)
		r.place(m, nil, base == "lib.rs" || base == "mod.rs") // what no crate reaches is a tree of its own
		r.linkImports(m)
	}
}

// isImplicitCrate reports whether Cargo would take a file for a binary, a test, an example or a benchmark without being told.
func isImplicitCrate(name string) bool {
	switch path.Base(path.Dir(name)) {
	case "tests", "examples", "benches", "bin":
		return true
	}
	return path.Base(name) == "main.rs"
}

func (r rustLinker) linkImports(m *rustModule) {
	for _, imported := range m.Imports {
		if declaresModule(imported) {
			r.linkImport(m.entry, imported, r.childFile(m, imported))
			continue
		}
		if target := r.follow(m, imported); target != nil {
			r.linkImport(m.entry, imported, []string{target.Path})
			continue
		}
		// A path that starts with a capital starts with a type, not with a crate.
		first, _, _ := strings.Cut(imported.Path, "::")
		if first == strings.ToLower(first) && first != "super" {
			r.linkOutside(m.entry, imported, first)
		}
	}
}

// declaresModule reports whether an import is a "mod name;", with or without a path attribute.
func declaresModule(imported outline.Import) bool {
	return imported.Kind == outline.Child || imported.Kind == outline.File
}

type cargoTarget struct{ Name, Path string }

type cargoManifest struct {
	Package, Lib              cargoTarget
	Bin, Test, Example, Bench []cargoTarget
	// Dependencies holds for each name either a version or a table.
	Dependencies map[string]any
}

// readManifests fills in the libraries, and returns the root file of each target that a Cargo.toml names.
func (r rustLinker) readManifests() []string {
	var roots []string
	originalByAlias := map[string]string{}
	for _, dir := range r.foldersWith("Cargo.toml") {
		name := path.Join(dir, "Cargo.toml")
		var manifest cargoManifest
		if err := toml.Unmarshal(r.settings(name), &manifest); err != nil {
			r.noteUnreadable(name) // the usual places still hold
		}
		for alias, dependency := range manifest.Dependencies {
			table, _ := dependency.(map[string]any)
			if original, renamed := table["package"].(string); renamed {
				originalByAlias[crateName(alias)] = crateName(original)
			}
		}
		library := path.Join(dir, cmp.Or(manifest.Lib.Path, "src/lib.rs"))
		r.libraries[crateName(cmp.Or(manifest.Lib.Name, manifest.Package.Name))] = library
		roots = append(roots, library)
		for _, target := range slices.Concat(manifest.Bin, manifest.Test, manifest.Example, manifest.Bench) {
			roots = append(roots, path.Join(dir, target.Path))
		}
	}
	for _, alias := range slices.Sorted(maps.Keys(originalByAlias)) {
		if r.libraries[alias] == "" {
			r.libraries[alias] = r.libraries[originalByAlias[alias]]
		}
	}
	return roots
}

// crateName is a package's name as code spells it.
func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// place hangs a file and its children into a tree, unless it is in one already.
// The children of a file that owns its folder lie beside it, and those of any other in a folder of its name.
func (r rustLinker) place(m, parent *rustModule, ownsFolder bool) {
	if m == nil || m.root != nil {
		return
	}
	m.parent = parent
	m.root = m
	if parent != nil {
		m.root = parent.root
	}
	m.dir = strings.TrimSuffix(m.Path, ".rs")
	if ownsFolder {
		m.dir = path.Dir(m.Path)
	}
	for _, imported := range m.Imports {
		if declaresModule(imported) {
			r.placeChild(m, imported)
		}
	}
}

func (r rustLinker) placeChild(m *rustModule, declaration outline.Import) {
	name := declaration.Names // with a path attribute, it already ends with the module's own name
	if declaration.Kind == outline.Child {
		name = append(slices.Clone(name), declaration.Path)
	}
	for _, file := range r.childFile(m, declaration) {
		child := r.modules[file]
		m.children[strings.Join(name, "::")] = child
		if child != nil && len(name) > 0 {
			child.declaredIn = name[:len(name)-1]
		}
		r.place(child, m, declaration.Kind == outline.File || path.Base(file) == "mod.rs")
	}
}

// childFile returns the file of a module that m declares, as a list of one, or nil.
func (r rustLinker) childFile(m *rustModule, declaration outline.Import) []string {
	if declaration.Kind == outline.File {
		return r.first(path.Join(path.Dir(m.Path), declaration.Path), path.Join(m.dir, declaration.Path))
	}
	name := path.Join(m.dir, path.Join(declaration.Names...), declaration.Path)
	return r.first(name+".rs", name+"/mod.rs")
}

// follow returns the file of the innermost module that a path names, or nil if it leads out of the project.
func (r rustLinker) follow(from *rustModule, imported outline.Import) *rustModule {
	at := rustScope{file: from, inline: imported.Names}
	for i, part := range strings.Split(imported.Path, "::") {
		at = r.step(at, part, i == 0)
		if at.file == nil {
			return nil
		}
	}
	return at.file
}

// rustScope is a file, and the inline modules within it.
type rustScope struct {
	file   *rustModule
	inline []string
}

// step returns the scope that one part of a path leads to.
func (r rustLinker) step(at rustScope, part string, isFirst bool) rustScope {
	switch part {
	case "self":
		return at
	case "crate":
		return rustScope{file: at.file.root}
	case "super":
		if len(at.inline) > 0 {
			return rustScope{file: at.file, inline: at.inline[:len(at.inline)-1]}
		}
		return rustScope{file: at.file.parent, inline: at.file.declaredIn}
	}
	inner := append(slices.Clip(at.inline), part)
	if child := at.file.children[strings.Join(inner, "::")]; child != nil {
		return rustScope{file: child}
	}
	if !isFirst {
		return rustScope{file: at.file, inline: inner}
	}
	if child := at.file.children[part]; child != nil { // brought into an inline module by "use super::*"
		return rustScope{file: child}
	}
	return rustScope{file: r.modules[r.libraries[part]]}
}
