package toolchain

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

// builtPackage is a folder with a package.json.
type builtPackage struct {
	Name                 string
	PackageManager       string
	Scripts              map[string]string
	Dependencies         map[string]string
	DevDependencies      map[string]string
	PeerDependencies     map[string]string
	OptionalDependencies map[string]string
	// The entry points are strings, lists or tables of them.
	Main, Module, Bin, Exports, Imports json.RawMessage

	dir     string
	outputs []string
	// entersOutput says that whoever imports the package gets built code.
	entersOutput bool
}

func (p *builtPackage) dependsOn(other *builtPackage) bool {
	lists := []map[string]string{p.Dependencies, p.DevDependencies, p.PeerDependencies, p.OptionalDependencies}
	return p != other && slices.ContainsFunc(lists, func(list map[string]string) bool { return list[other.Name] != "" })
}

func (p *builtPackage) buildScript() string {
	for _, name := range []string{"build", "compile", "prepack"} {
		if p.Scripts[name] != "" {
			return name
		}
	}
	return ""
}

// packageBuilds finds the builds of JavaScript packages.
func (f buildFinder) packageBuilds() []Build {
	packages := f.readPackages()
	if !slices.ContainsFunc(packages, func(p *builtPackage) bool { return len(p.outputs) > 0 }) {
		return nil
	}
	imports := f.importsByFile()
	var ordered []*builtPackage
	seen := map[*builtPackage]bool{}
	var visit func(*builtPackage)
	visit = func(used *builtPackage) {
		if seen[used] {
			return
		}
		seen[used] = true
		for _, other := range packages {
			if used.dependsOn(other) || imports.leadInto(other, used.dir) {
				visit(other)
			}
		}
		ordered = append(ordered, used)
	}
	for _, p := range packages {
		if f.usesOutputOf(p, packages, imports) {
			visit(p)
		}
	}

	var builds []Build
	for _, p := range ordered {
		build, found := f.buildOf(p, packages)
		if !found {
			continue
		}
		if i := slices.IndexFunc(builds, func(other Build) bool { return other.Command == build.Command }); i >= 0 {
			builds[i].Outputs = union(builds[i].Outputs, build.Outputs)
		} else {
			builds = append(builds, build)
		}
	}
	return builds
}

func (f buildFinder) usesOutputOf(p *builtPackage, packages []*builtPackage, imports importsByFile) bool {
	declared := slices.ContainsFunc(packages, func(user *builtPackage) bool { return isWithin(user.dir, f.scope) && user.dependsOn(p) })
	reachesOutput := p.entersOutput || len(p.outputs) == 0 // one without output may lead on to others
	return declared && reachesOutput || imports.leadInto(p, f.scope) || f.testsName(p.dir, p.outputs)
}

var (
	jsonString   = text.Pattern(`"([^"\\]+)"`)
	outDirOption = text.Pattern(`"outDir"\s*:\s*"([^"\\]+)"`)
)

func (f buildFinder) readPackages() []*builtPackage {
	var packages []*builtPackage
	for _, name := range f.listed {
		if name != "package.json" && !strings.HasSuffix(name, "/package.json") {
			continue
		}
		p := &builtPackage{dir: path.Dir(name)}
		if inFolder(name, Known().DependencyFolders) || json.Unmarshal([]byte(f.read(name)), p) != nil {
			continue
		}
		var entryPoints []string
		for _, match := range jsonString().FindAllSubmatch(slices.Concat(p.Main, p.Module, p.Bin, p.Exports, p.Imports), -1) {
			entryPoints = append(entryPoints, string(match[1]))
		}
		p.outputs = f.ignoredAmong(p.dir, entryPoints)
		p.entersOutput = len(p.outputs) > 0
		usual := []string{"dist", "build", "out"}
		if match := outDirOption().FindStringSubmatch(f.read(path.Join(p.dir, "tsconfig.json"))); match != nil {
			usual = append(usual, match[1])
		}
		p.outputs = union(p.outputs, f.ignoredAmong(p.dir, usual))
		packages = append(packages, p)
	}
	return packages
}

// buildOf uses the package's own build script, or else that of the nearest package above it.
func (f buildFinder) buildOf(p *builtPackage, packages []*builtPackage) (Build, bool) {
	var builder *builtPackage
	for _, other := range packages {
		if isWithin(p.dir, other.dir) && other.buildScript() != "" && (builder == nil || isWithin(other.dir, builder.dir)) {
			builder = other
		}
	}
	if builder == nil || len(p.outputs) == 0 {
		return Build{}, false
	}
	script := builder.buildScript()
	inCheck := slices.ContainsFunc(f.steps, func(step Step) bool {
		return step.Dir == builder.dir && npm{}.Script(f.top, step) == builder.Scripts[script]
	})
	command := inDir(builder.dir, f.packageManager(builder)+" run "+shell.Quote(script))
	return Build{Command: command, Outputs: p.outputs, InCheck: inCheck}, true
}

// packageManager prefers the one that the check uses, which is known to be installed.
func (f buildFinder) packageManager(p *builtPackage) string {
	managers := []string{"npm", "pnpm", "yarn", "bun"}
	for _, step := range f.steps {
		if slices.Contains(managers, step.program()) {
			return step.program()
		}
	}
	if name, _, _ := strings.Cut(p.PackageManager, "@"); slices.Contains(managers, name) {
		return name
	}
	return "npm"
}

// importsByFile holds what each script imports.
type importsByFile map[string][]string

var importedName = text.Pattern(`\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]`)

func (f buildFinder) importsByFile() importsByFile {
	imports := importsByFile{}
	for _, name := range f.listed {
		if !slices.Contains([]string{"JavaScript", "TypeScript", "Vue", "Svelte"}, Language(name)) {
			continue
		}
		for _, match := range importedName().FindAllStringSubmatch(f.read(name), -1) {
			imports[name] = append(imports[name], strings.Clone(match[1]))
		}
	}
	return imports
}

// leadInto reports whether a file below dir imports the package's built code.
// Of the package's own files only its tests count, since its examples and tools are not run by the check.
func (imports importsByFile) leadInto(p *builtPackage, dir string) bool {
	if len(p.outputs) == 0 {
		return false
	}
	for file, names := range imports {
		if !isWithin(file, dir) || !slices.ContainsFunc(names, func(imported string) bool { return p.isOutput(file, imported) }) {
			continue
		}
		if !isWithin(file, p.dir) || BelongsToTests(file) {
			return true
		}
	}
	return false
}

// isOutput reports whether what a file imports is the package's built code.
func (p *builtPackage) isOutput(file, imported string) bool {
	if !strings.HasPrefix(imported, ".") {
		return p.Name != "" && (imported == p.Name && p.entersOutput || strings.HasPrefix(imported, p.Name+"/"))
	}
	target := path.Join(path.Dir(file), imported)
	return target == p.dir && p.entersOutput || slices.ContainsFunc(p.outputs, func(output string) bool {
		return isWithin(target, output) || target+path.Ext(output) == output
	})
}
