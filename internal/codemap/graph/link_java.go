package graph

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
)

// javaLinker goes by the packages that files declare, so the source folders need not be known.
type javaLinker struct {
	*linker
	packages map[string]bool
	// filesByType is keyed by the full names of the top-level types.
	filesByType map[string][]string
}

func linkJava(l *linker, entries []*entry) {
	j := javaLinker{linker: l, packages: map[string]bool{}, filesByType: map[string][]string{}}
	for _, e := range entries {
		j.packages[e.Package] = true
		for _, symbol := range e.Symbols {
			name := e.Package + "." + symbol.Name
			j.filesByType[name] = append(j.filesByType[name], e.Path)
		}
	}
	for _, e := range entries {
		j.linkImports(e)
	}
}

// linkImports relies on a file's imports coming before its mentions.
func (j javaLinker) linkImports(e *entry) {
	visiblePackages := []string{e.Package}
	var importedNames []string // each hides a type of the same name in the visible packages
	for _, imported := range e.Imports {
		owner, last := splitAtLastDot(imported.Path)
		files := j.declaring(imported.Path)
		switch {
		case files != nil:
			j.linkImport(e, imported, files)
		case imported.Kind == outline.Mention:
			if !slices.Contains(importedNames, imported.Path) {
				j.linkImport(e, imported, j.lookUp(imported.Path, visiblePackages))
			}
		case !j.packages[owner]:
			j.linkOutside(e, imported, owner)
		case last == "*":
			visiblePackages = append(visiblePackages, owner)
		default:
			j.noteUnresolved(e, imported)
		}
		if imported.Kind == outline.Module {
			importedNames = append(importedNames, last)
		}
	}
}

// declaring finds the top-level type in a full name, which may go on to a nested type or a member.
func (j javaLinker) declaring(name string) []string {
	for strings.Contains(name, ".") {
		if files := j.filesByType[name]; files != nil {
			return files
		}
		name, _ = splitAtLastDot(name)
	}
	return nil
}

// lookUp finds a type in the first of the packages that has it.
func (j javaLinker) lookUp(name string, packages []string) []string {
	for _, owner := range packages {
		if files := j.filesByType[owner+"."+name]; files != nil {
			return files
		}
	}
	return nil
}

func splitAtLastDot(name string) (owner, last string) {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return "", name
	}
	return name[:dot], name[dot+1:]
}
