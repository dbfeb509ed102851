package graph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/zl/zl/internal/codemap/outline"
)

// scripts resolves the specifiers of TypeScript and JavaScript as the compiler, Node and bundlers do between them.
type scripts struct {
	*linker
	configs  map[string][]tsconfig
	packages map[string]*npmPackage
	byName   map[string]*npmPackage
}

// tsconfig has its paths relative to the project's root.
type tsconfig struct {
	baseURL, pathsDir string
	paths             map[string][]string
	outDir, rootDir   string
}

type npmPackage struct {
	Name, Source, Types, Typings, Module, Main string
	Exports, Imports                           json.RawMessage

	dir string
}

func (l *linker) linkScripts(entries []*entry) {
	if len(entries) == 0 {
		return
	}
	s := scripts{l, map[string][]tsconfig{}, map[string]*npmPackage{}, map[string]*npmPackage{}}
	for _, dir := range l.foldersWith("package.json") {
		p := &npmPackage{dir: dir}
		s.decode(path.Join(dir, "package.json"), p)
		s.packages[dir], s.byName[p.Name] = p, p
	}
	for _, base := range []string{"jsconfig.json", "tsconfig.json"} {
		for _, dir := range l.foldersWith(base) {
			own, references := s.readConfig(path.Join(dir, base), map[string]bool{})
			s.configs[dir] = []tsconfig{own}
			for _, name := range references { // a root config often only points at the real ones
				referenced, _ := s.readConfig(name, map[string]bool{})
				s.configs[dir] = append(s.configs[dir], referenced)
			}
		}
	}
	for _, e := range entries {
		for _, imported := range e.Imports {
			if targets, ours := s.resolve(path.Dir(e.Path), imported); ours {
				l.resolved(e, imported, targets...)
			} else {
				l.outside(e, imported, packageName(imported.Path))
			}
		}
	}
}

// decode keeps the fields that fit, and lets comments and trailing commas pass.
func (s scripts) decode(name string, into any) {
	written := s.settings(name)
	if data, err := hujson.Standardize(append(written, '\n')); err == nil {
		_ = json.Unmarshal(data, into)
	} else if len(bytes.TrimSpace(written)) > 0 {
		s.unreadable(name)
	}
}

func (s scripts) readConfig(name string, reading map[string]bool) (c tsconfig, references []string) {
	if reading[name] {
		return c, nil
	}
	reading[name] = true
	var file struct {
		Extends         json.RawMessage
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL, OutDir, RootDir *string
			Paths                    map[string][]string
		}
	}
	s.decode(name, &file)
	dir, options := path.Dir(name), file.CompilerOptions
	named := func(base string) []string { return s.first(base, base+".json", path.Join(base, "tsconfig.json")) }
	for _, extended := range leaves(file.Extends) {
		base := path.Join(dir, extended)
		if p := s.byName[packageName(extended)]; p != nil {
			base = p.dir + strings.TrimPrefix(extended, p.Name)
		}
		for _, parentName := range named(path.Clean(base)) {
			parent, _ := s.readConfig(parentName, reading)
			c.baseURL, c.outDir, c.rootDir = cmp.Or(parent.baseURL, c.baseURL), cmp.Or(parent.outDir, c.outDir), cmp.Or(parent.rootDir, c.rootDir)
			if parent.paths != nil {
				c.paths, c.pathsDir = parent.paths, parent.pathsDir
			}
		}
	}
	for field, written := range map[*string]*string{&c.baseURL: options.BaseURL, &c.outDir: options.OutDir, &c.rootDir: options.RootDir} {
		if written != nil {
			*field = path.Join(dir, *written)
		}
	}
	if options.Paths != nil {
		c.paths, c.pathsDir = options.Paths, dir
	}
	for _, reference := range file.References {
		references = append(references, named(path.Join(dir, reference.Path))...)
	}
	return c, references
}

// resolve also reports whether the specifier means a file of the project at all.
func (s scripts) resolve(dir string, imported outline.Import) (targets []string, ours bool) {
	specifier, _, _ := strings.Cut(imported.Path, "?")
	if imported.Kind == outline.File || specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		if base := path.Base(specifier); strings.HasSuffix(specifier, "/") || base == "." || base == ".." {
			return s.folder(path.Join(dir, specifier)), true
		}
		return s.module(path.Join(dir, specifier)), true
	}
	for _, config := range nearest(s.configs, dir) {
		pattern, star := bestPattern(config.paths, specifier)
		for _, target := range config.paths[pattern] {
			if found := s.module(path.Join(cmp.Or(config.baseURL, config.pathsDir), strings.Replace(target, "*", star, 1))); found != nil {
				return found, true
			}
			ours = ours || pattern != "*" && !within(target, "node_modules")
		}
		if config.baseURL != "" {
			if found := s.module(path.Join(config.baseURL, specifier)); found != nil {
				return found, true
			}
		}
	}
	if p := nearest(s.packages, dir); p != nil && strings.HasPrefix(specifier, "#") {
		return s.mapped(p, p.Imports, specifier), true
	}
	if p := s.byName[packageName(specifier)]; p != nil && p.Name != "" {
		subpath := "." + strings.TrimPrefix(specifier, p.Name)
		if found := s.mapped(p, p.Exports, subpath); found != nil {
			return found, true
		}
		if subpath == "." {
			return s.folder(p.dir), true
		}
		return s.built(p, subpath), true
	}
	return nil, ours || strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/") // no package has such a name
}

func packageName(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// bestPattern returns the key that equals the specifier, or else the one with the longest text before its star.
func bestPattern[V any](patterns map[string]V, specifier string) (best, star string) {
	if _, exact := patterns[specifier]; exact {
		return specifier, ""
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); wild && starts && ends && len(prefix) >= strings.IndexByte(best, '*') {
			best, star = pattern, middle
		}
	}
	return best, star
}

// mapped follows a package's exports or imports under every condition, since any of them may be the one in use.
func (s scripts) mapped(p *npmPackage, field json.RawMessage, subpath string) (found []string) {
	var subpaths map[string]json.RawMessage
	_ = json.Unmarshal(field, &subpaths) // anything but an object is the main export
	pattern, star := bestPattern(subpaths, subpath)
	if pattern != "" {
		field = subpaths[pattern]
	} else if subpath != "." || slices.ContainsFunc(slices.Collect(maps.Keys(subpaths)), func(key string) bool { return strings.HasPrefix(key, ".") }) {
		return nil
	}
	for _, target := range leaves(field) {
		found = append(found, s.built(p, strings.ReplaceAll(target, "*", star))...)
	}
	return found
}

// leaves lists the strings in a JSON value.
func leaves(value json.RawMessage) (found []string) {
	var single string
	var list []json.RawMessage
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &single) == nil && single != "" {
		return []string{single}
	}
	if json.Unmarshal(value, &list) != nil && json.Unmarshal(value, &object) == nil {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			list = append(list, object[key])
		}
	}
	for _, item := range list {
		found = append(found, leaves(item)...)
	}
	return found
}

// built finds a file that a package names, or the source from which that file is compiled.
func (s scripts) built(p *npmPackage, target string) []string {
	name := path.Join(p.dir, target)
	candidates := []string{name}
	for _, config := range s.configs[p.dir] {
		if rest, inside := strings.CutPrefix(name, config.outDir+"/"); inside {
			candidates = append(candidates, path.Join(cmp.Or(config.rootDir, p.dir), rest))
		}
	}
	for rest, more := path.Clean(target), true; more; _, rest, more = strings.Cut(rest, "/") {
		candidates = append(candidates, path.Join(p.dir, "src", rest))
	}
	for _, candidate := range candidates {
		for _, declared := range []string{".d.ts", ".d.mts", ".d.cts"} {
			if stem, found := strings.CutSuffix(candidate, declared); found && !s.has(candidate) {
				candidate = stem
			}
		}
		if found := s.withExtension(candidate); found != nil {
			return found
		}
		if found := s.withExtension(path.Join(candidate, "index")); found != nil {
			return found
		}
	}
	return nil
}

func (s scripts) module(name string) []string {
	if found := s.withExtension(name); found != nil {
		return found
	}
	return s.folder(name)
}

func (s scripts) folder(dir string) []string {
	if p := s.packages[dir]; p != nil {
		var found []string
		for _, main := range []string{p.Source, p.Types, p.Typings, p.Module, p.Main} {
			if main != "" {
				found = append(found, s.built(p, main)...)
			}
		}
		if found != nil {
			return found
		}
		return s.built(p, "index")
	}
	return s.withExtension(path.Join(dir, "index"))
}

// withExtension finds the code that a name stands for, and its declarations if they are a file of their own.
func (s scripts) withExtension(name string) []string {
	stem, extension := name, path.Ext(name)
	sources := map[string][]string{".js": {".ts", ".tsx", ".js", ".jsx"}, ".jsx": {".tsx", ".ts", ".jsx"}, ".mjs": {".mts", ".mjs"}, ".cjs": {".cts", ".cjs"}}[extension]
	if sources != nil {
		stem = strings.TrimSuffix(name, extension)
	} else {
		sources = []string{"", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue"}
	}
	var candidates []string
	for _, source := range sources {
		candidates = append(candidates, stem+source)
	}
	declarations := stem + cmp.Or(map[string]string{".mjs": ".d.mts", ".cjs": ".d.cts"}[extension], ".d.ts")
	return slices.Concat(s.first(candidates...), s.first(declarations))
}
