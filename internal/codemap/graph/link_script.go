package graph

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/zl/zl/internal/codemap/outline"
)

// scriptLinker resolves the specifiers of TypeScript and JavaScript as the compiler, Node and bundlers do between them.
type scriptLinker struct {
	*linker
	configsByDir  map[string][]tsconfig
	packageByDir  map[string]*npmPackage
	packageByName map[string]*npmPackage
}

func linkScripts(l *linker, entries []*entry) {
	if len(entries) == 0 {
		return
	}
	s := scriptLinker{
		linker:        l,
		configsByDir:  map[string][]tsconfig{},
		packageByDir:  map[string]*npmPackage{},
		packageByName: map[string]*npmPackage{},
	}
	s.readPackages()
	s.readConfigs() // a config may extend one in a package
	for _, e := range entries {
		dir := path.Dir(e.Path)
		for _, imported := range e.Imports {
			targets, inProject := s.resolve(dir, imported)
			if inProject {
				s.linkImport(e, imported, targets)
			} else {
				s.linkOutside(e, imported, packageName(imported.Path))
			}
		}
	}
}

// resolve returns the files that an import in a folder leads to, and reports whether it means a file of the project at all.
func (s scriptLinker) resolve(dir string, imported outline.Import) (targets []string, inProject bool) {
	specifier, _, _ := strings.Cut(imported.Path, "?") // bundlers take options after it
	if imported.Kind == outline.File || isRelative(specifier) {
		if namesFolder(specifier) {
			return s.folder(path.Join(dir, specifier)), true
		}
		return s.fileOrFolder(path.Join(dir, specifier)), true
	}
	targets, isAlias := s.resolveByConfig(dir, specifier)
	if targets != nil {
		return targets, true
	}
	if strings.HasPrefix(specifier, "#") {
		if p := nearest(s.packageByDir, dir); p != nil {
			return s.followSubpaths(p, p.Imports, specifier), true
		}
	}
	if p := s.packageByName[packageName(specifier)]; p != nil && p.Name != "" {
		return s.resolveInPackage(p, "."+strings.TrimPrefix(specifier, p.Name)), true
	}
	noPackageName := strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/")
	return nil, isAlias || noPackageName
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func namesFolder(specifier string) bool {
	last := path.Base(specifier)
	return strings.HasSuffix(specifier, "/") || last == "." || last == ".."
}

func (s scriptLinker) fileOrFolder(name string) []string {
	if found := s.withExtension(name); found != nil {
		return found
	}
	return s.folder(name)
}

// folder finds what importing a folder loads: its package's entry points, or its index.
func (s scriptLinker) folder(dir string) []string {
	if p := s.packageByDir[dir]; p != nil {
		return s.entryPoints(p)
	}
	return s.withExtension(path.Join(dir, "index"))
}

// withExtension finds the code that a name stands for, and its declarations if they are a file of their own.
func (s scriptLinker) withExtension(name string) []string {
	switch extension := path.Ext(name); extension {
	case ".js":
		return s.codeAndDeclarations(strings.TrimSuffix(name, extension), ".d.ts", ".ts", ".tsx", ".js", ".jsx")
	case ".jsx":
		return s.codeAndDeclarations(strings.TrimSuffix(name, extension), ".d.ts", ".tsx", ".ts", ".jsx")
	case ".mjs":
		return s.codeAndDeclarations(strings.TrimSuffix(name, extension), ".d.mts", ".mts", ".mjs")
	case ".cjs":
		return s.codeAndDeclarations(strings.TrimSuffix(name, extension), ".d.cts", ".cts", ".cjs")
	}
	return s.codeAndDeclarations(name, ".d.ts", "", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue")
}

// codeAndDeclarations returns the file with the first of the code endings that exists, and the one with the declarations' ending.
func (s scriptLinker) codeAndDeclarations(stem, declarationsEnding string, codeEndings ...string) []string {
	var found []string
	for _, ending := range codeEndings {
		if s.has(stem + ending) {
			found = append(found, stem+ending)
			break
		}
	}
	return append(found, s.first(stem+declarationsEnding)...)
}

// bestPattern returns the key that equals the specifier, or else the matching one with the longest text before its star.
// It also returns what the star stands for.
func bestPattern[V any](patterns map[string]V, specifier string) (best, star string) {
	if _, exact := patterns[specifier]; exact {
		return specifier, ""
	}
	longestPrefix := 0
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if hasStar && starts && ends && len(prefix) >= longestPrefix {
			best = pattern
			star = middle
			longestPrefix = len(prefix)
		}
	}
	return best, star
}

// readJSON decodes a settings file, and lets comments and trailing commas pass.
func (s scriptLinker) readJSON(name string, into any) {
	written := s.settings(name)
	if len(bytes.TrimSpace(written)) == 0 {
		return
	}
	data, err := hujson.Standardize(append(written, '\n')) // a comment on the last line needs its line break
	if err != nil {
		s.noteUnreadable(name)
		return
	}
	_ = json.Unmarshal(data, into) // a field of another type is skipped, and the rest are kept
}

// stringsIn lists the strings at any depth of a JSON value, an object's in the order of its keys.
func stringsIn(value json.RawMessage) []string {
	var single string
	if json.Unmarshal(value, &single) == nil && single != "" {
		return []string{single}
	}
	var found []string
	for _, item := range itemsOf(value) {
		found = append(found, stringsIn(item)...)
	}
	return found
}

func itemsOf(value json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil {
		return items
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		items = append(items, object[key])
	}
	return items
}
