package graph

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
)

// linkJava goes by the packages that files declare, so the source folders need not be known.
func (l *linker) linkJava(entries []*entry) {
	types, packages := map[string][]string{}, map[string]bool{}
	for _, e := range entries {
		packages[e.Package] = true
		for _, symbol := range e.Symbols {
			types[e.Package+"."+symbol.Name] = append(types[e.Package+"."+symbol.Name], e.Path)
		}
	}
	// declaring finds the top-level type in a name that may go on to a nested type or a member.
	declaring := func(name string) []string {
		for ; strings.Contains(name, "."); name = name[:strings.LastIndexByte(name, '.')] {
			if files := types[name]; files != nil {
				return files
			}
		}
		return nil
	}
	for _, e := range entries {
		scopes := []string{e.Package}
		var shadowed []string
		for _, imported := range e.Imports {
			cut := strings.LastIndexByte(imported.Path, '.')
			owner, last := imported.Path[:max(cut, 0)], imported.Path[cut+1:]
			switch files := declaring(imported.Path); {
			case files != nil:
				l.resolved(e, imported, files...)
			case imported.Kind == outline.Mention:
				for _, scope := range scopes {
					if files := types[scope+"."+imported.Path]; files != nil && !slices.Contains(shadowed, imported.Path) {
						l.resolved(e, imported, files...)
						break
					}
				}
			case !packages[owner]:
				l.outside(e, imported, owner)
			case last == "*":
				scopes = append(scopes, owner)
			default:
				l.resolved(e, imported)
			}
			if imported.Kind == outline.Module {
				shadowed = append(shadowed, last)
			}
		}
	}
}
