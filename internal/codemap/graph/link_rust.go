package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/codemap/outline"
)

// rustModule is a file's place in the module tree of a crate.
type rustModule struct {
	*entry
	root, parent *rustModule
	// children are keyed by their path from this file, inline modules included.
	children map[string]*rustModule
	// within names the inline modules of its parent that it is declared in.
	within []string
	// dir is where the files of its children lie.
	dir string
}

type crates struct {
	*linker
	modules   map[string]*rustModule
	libraries map[string]string
}

func (l *linker) linkRust(entries []*entry) {
	if len(entries) == 0 {
		return
	}
	c := crates{l, map[string]*rustModule{}, map[string]string{}}
	for _, e := range entries {
		c.modules[e.Path] = &rustModule{entry: e, children: map[string]*rustModule{}}
	}
	for _, root := range c.roots() {
		c.place(c.modules[root], nil, true)
	}
	for _, e := range entries { // what no crate reaches is a crate of its own: a test, an example, a binary
		if base := path.Base(path.Dir(e.Path)); path.Base(e.Path) == "main.rs" || slices.Contains([]string{"tests", "examples", "benches", "bin"}, base) {
			c.place(c.modules[e.Path], nil, true)
		}
	}
	for _, e := range entries {
		m := c.modules[e.Path]
		c.place(m, nil, path.Base(e.Path) == "lib.rs" || path.Base(e.Path) == "mod.rs")
		for _, imported := range e.Imports {
			if imported.Kind == outline.Child || imported.Kind == outline.File {
				l.resolved(e, imported, c.childFile(m, imported)...)
			} else if target := c.follow(m, imported); target != nil {
				l.resolved(e, imported, target.Path)
			} else if first, _, _ := strings.Cut(imported.Path, "::"); first == strings.ToLower(first) && first != "super" {
				l.outside(e, imported, first)
			}
		}
	}
}

// roots reads each Cargo.toml for its library and its other named targets.
func (c crates) roots() (roots []string) {
	aliases := map[string]string{}
	for _, dir := range c.foldersWith("Cargo.toml") {
		type target struct{ Name, Path string }
		var manifest struct {
			Package, Lib              target
			Bin, Test, Example, Bench []target
			Dependencies              map[string]any // a version, or a table
		}
		if toml.Unmarshal(c.settings(path.Join(dir, "Cargo.toml")), &manifest) != nil { // the usual places still hold
			c.unreadable(path.Join(dir, "Cargo.toml"))
		}
		for name, dependency := range manifest.Dependencies {
			table, _ := dependency.(map[string]any)
			if original, renamed := table["package"].(string); renamed {
				aliases[strings.ReplaceAll(name, "-", "_")] = strings.ReplaceAll(original, "-", "_")
			}
		}
		library := path.Join(dir, cmp.Or(manifest.Lib.Path, "src/lib.rs"))
		c.libraries[strings.ReplaceAll(cmp.Or(manifest.Lib.Name, manifest.Package.Name), "-", "_")] = library
		roots = append(roots, library)
		for _, t := range slices.Concat(manifest.Bin, manifest.Test, manifest.Example, manifest.Bench) {
			roots = append(roots, path.Join(dir, t.Path))
		}
	}
	for alias, original := range aliases {
		c.libraries[alias] = cmp.Or(c.libraries[alias], c.libraries[original])
	}
	return roots
}

// place hangs a file and its children into a tree, unless it is in one already.
func (c crates) place(m, parent *rustModule, ownsFolder bool) {
	if m == nil || m.root != nil {
		return
	}
	if m.root, m.parent, m.dir = m, parent, strings.TrimSuffix(m.Path, ".rs"); parent != nil {
		m.root = parent.root
	}
	if ownsFolder {
		m.dir = path.Dir(m.Path)
	}
	for _, imported := range m.Imports {
		name := imported.Names
		if imported.Kind == outline.Child {
			name = append(slices.Clone(name), imported.Path)
		} else if imported.Kind != outline.File {
			continue
		}
		for _, file := range c.childFile(m, imported) {
			m.children[strings.Join(name, "::")] = c.modules[file]
			if child := c.modules[file]; child != nil && len(name) > 0 {
				child.within = name[:len(name)-1]
			}
			c.place(c.modules[file], m, imported.Kind == outline.File || path.Base(file) == "mod.rs")
		}
	}
}

func (c crates) childFile(m *rustModule, imported outline.Import) []string {
	if imported.Kind == outline.File {
		return c.first(path.Join(path.Dir(m.Path), imported.Path), path.Join(m.dir, imported.Path))
	}
	name := path.Join(m.dir, path.Join(imported.Names...), imported.Path)
	return c.first(name+".rs", name+"/mod.rs")
}

// follow returns the file of the innermost module that a path names, or nil if it leads out of the project.
func (c crates) follow(m *rustModule, imported outline.Import) *rustModule {
	inline := slices.Clone(imported.Names)
	for i, part := range strings.Split(imported.Path, "::") {
		child := m.children[strings.Join(append(slices.Clone(inline), part), "::")]
		switch {
		case part == "self":
		case part == "crate":
			m, inline = m.root, nil
		case part == "super" && len(inline) > 0:
			inline = inline[:len(inline)-1]
		case part == "super":
			m, inline = m.parent, slices.Clone(m.within)
		case child != nil:
			m, inline = child, nil
		case i == 0 && m.children[part] != nil: // brought into an inline module by "use super::*"
			m, inline = m.children[part], nil
		case i == 0:
			m, inline = c.modules[c.libraries[part]], nil
		default:
			inline = append(inline, part)
		}
		if m == nil {
			return nil
		}
	}
	return m
}
