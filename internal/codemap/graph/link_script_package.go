package graph

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
)

// npmPackage is a package.json of the project.
type npmPackage struct {
	Name string
	// Each of these names an entry point.
	Source, Types, Typings, Module, Main string
	// Each of these is a target, or maps subpaths or conditions to further such values.
	Exports, Imports json.RawMessage

	dir string
}

func (s scriptLinker) readPackages() {
	for _, dir := range s.foldersWith("package.json") {
		p := &npmPackage{dir: dir}
		s.readJSON(path.Join(dir, "package.json"), p)
		s.packageByDir[dir] = p
		s.packageByName[p.Name] = p
	}
}

// packageName drops the subpath from a specifier.
func packageName(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// resolveInPackage finds the files of a subpath, which is "." for the package itself.
func (s scriptLinker) resolveInPackage(p *npmPackage, subpath string) []string {
	if found := s.followSubpaths(p, p.Exports, subpath); found != nil {
		return found
	}
	if subpath == "." {
		return s.entryPoints(p)
	}
	return s.sourceOf(p, subpath)
}

// entryPoints finds the files that a package names outside its exports, or else its index.
func (s scriptLinker) entryPoints(p *npmPackage) []string {
	var found []string
	for _, target := range []string{p.Source, p.Types, p.Typings, p.Module, p.Main} {
		if target != "" {
			found = append(found, s.sourceOf(p, target)...)
		}
	}
	if found != nil {
		return found
	}
	return s.sourceOf(p, "index")
}

// followSubpaths follows a package's exports or imports under every condition, since any of them may be the one in use.
func (s scriptLinker) followSubpaths(p *npmPackage, field json.RawMessage, subpath string) []string {
	var bySubpath map[string]json.RawMessage
	_ = json.Unmarshal(field, &bySubpath) // anything but an object is the main export
	pattern, star := bestPattern(bySubpath, subpath)

	var targets []string
	switch {
	case pattern != "":
		targets = stringsIn(bySubpath[pattern])
	case subpath == "." && !hasSubpaths(bySubpath):
		targets = stringsIn(field)
	}
	var found []string
	for _, target := range targets {
		found = append(found, s.sourceOf(p, strings.ReplaceAll(target, "*", star))...)
	}
	return found
}

// hasSubpaths reports whether the keys of an exports object are subpaths, not conditions.
func hasSubpaths(exports map[string]json.RawMessage) bool {
	for key := range exports {
		if strings.HasPrefix(key, ".") {
			return true
		}
	}
	return false
}

// sourceOf finds a file that a package names, or the source from which that file is compiled.
func (s scriptLinker) sourceOf(p *npmPackage, target string) []string {
	for _, candidate := range s.sourceCandidates(p, target) {
		if !s.has(candidate) {
			candidate = withoutDeclarationsEnding(candidate)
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

// sourceCandidates lists where a target's source may be: the target itself, its place under rootDir,
// and its place under src with ever more leading folders dropped.
func (s scriptLinker) sourceCandidates(p *npmPackage, target string) []string {
	name := path.Join(p.dir, target)
	candidates := []string{name}
	for _, config := range s.configsByDir[p.dir] {
		if rest, compiled := strings.CutPrefix(name, config.outDir+"/"); compiled {
			candidates = append(candidates, path.Join(cmp.Or(config.rootDir, p.dir), rest))
		}
	}
	parts := strings.Split(path.Clean(target), "/")
	for i := range parts {
		candidates = append(candidates, path.Join(p.dir, "src", strings.Join(parts[i:], "/")))
	}
	return candidates
}

func withoutDeclarationsEnding(name string) string {
	for _, ending := range []string{".d.ts", ".d.mts", ".d.cts"} {
		if stem, found := strings.CutSuffix(name, ending); found {
			return stem
		}
	}
	return name
}
