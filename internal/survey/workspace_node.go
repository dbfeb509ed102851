package survey

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/shell"
)

type packageJSON struct {
	Name           string
	PackageManager string
	Scripts        map[string]string
	// Workspaces is a list of patterns, or an object that holds one.
	Workspaces    json.RawMessage
	Main, Exports json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

func readPackageJSON(source Source, dir string) packageJSON {
	var manifest packageJSON
	_ = json.Unmarshal([]byte(source.Read(path.Join(dir, "package.json"))), &manifest) // the package manager names the fault
	return manifest
}

func (p packageJSON) hasTests() bool {
	return p.Scripts["test"] != "" && !strings.Contains(p.Scripts["test"], "no test specified")
}

var (
	// runsEachPackage matches a root script that does nothing but run each package's.
	runsEachPackage = text.Pattern(`^(npm( run)? test( --workspaces| -ws| --ws| --if-present)+|` +
		`npm( --workspaces| -ws| --ws| --if-present)+( run)? test( --if-present)?|` +
		`pnpm( -r| --recursive| --parallel| --if-present| run)+ test|pnpm( run)? test (-r|--recursive)|` +
		`yarn workspaces( foreach( --?[\w-]+)*)?( run)? test|turbo( run)? test)$`)
	builtEntry = text.Pattern(`"(?:\./)?(dist|build|lib|out)/`)
)

// readNodeWorkspace finds no packages where the root's test script does more than run theirs, since that would be lost.
func readNodeWorkspace(source Source) workspace {
	root := readPackageJSON(source, ".")
	script := root.Scripts["test"]
	hasHooks := root.Scripts["pretest"] != "" || root.Scripts["posttest"] != ""
	if root.hasTests() && (hasHooks || !runsEachPackage().MatchString(script)) {
		return workspace{}
	}

	manager := nodeManager(source, root)
	w := workspace{
		label: "node",
		runsTool: func(command string) bool {
			return slices.Contains([]string{"npm test", "pnpm test", "yarn test"}, command)
		},
	}
	manifests := map[string]packageJSON{}
	for _, dir := range members(source.Files, "package.json", nodePatterns(source, root)) {
		manifest := readPackageJSON(source, dir)
		manifests[dir] = manifest
		p := workspacePackage{dir: dir, name: manifest.Name}
		lists := []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies, manifest.OptionalDependencies}
		for _, list := range lists {
			p.needs = slices.AppendSeq(p.needs, maps.Keys(list))
		}
		w.packages = append(w.packages, p)
	}
	for i := range w.packages {
		w.packages[i].needs = append(w.packages[i].needs, w.undeclaredNeeds(source, w.packages[i])...)
	}

	for i, p := range w.packages {
		if !manifests[p.dir].hasTests() {
			continue
		}
		if strings.HasPrefix(script, "turbo") && p.name != "" { // turbo knows what to build first
			w.packages[i].run = manager.exec + " turbo run test --filter=" + shell.Quote(p.name)
			continue
		}
		var builds []string
		for _, needed := range w.dependenciesOf(p) {
			if needed.dir != p.dir && needsBuilding(source, needed.dir, manifests[needed.dir]) {
				builds = append(builds, manager.build(p.dir, needed.dir))
			}
		}
		w.packages[i].run = inFolder(p.dir, strings.Join(append(slices.Clip(builds), manager.name+" test"), " && "))
	}
	return w
}

// undeclaredNeeds finds the packages that one imports by name or by path. Hoisting lets that work without a declaration.
func (w workspace) undeclaredNeeds(source Source, p workspacePackage) []string {
	var needs []string
	for _, name := range filesOf(source.Files, p.dir, nil, "") {
		if !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name)) {
			continue
		}
		for _, match := range importSpecifier().FindAllStringSubmatch(source.Read(name), -1) {
			for _, other := range w.packages {
				byName := strings.HasPrefix(match[1]+"/", other.name+"/")
				byPath := strings.HasPrefix(match[1], "..") && strings.HasPrefix(path.Join(path.Dir(name), match[1])+"/", other.dir+"/")
				if (byName || byPath) && !slices.Contains(needs, other.name) {
					needs = append(needs, other.name)
				}
			}
		}
	}
	return needs
}

var importSpecifier = text.Pattern(`(?:from|import|require)\s*\(?\s*['"]([^'"\s]+)['"]`)

// needsBuilding reports whether others import a package from a folder that its build script writes and git does not hold.
func needsBuilding(source Source, dir string, manifest packageJSON) bool {
	match := builtEntry().FindStringSubmatch(string(manifest.Main) + string(manifest.Exports))
	return match != nil && manifest.Scripts["build"] != "" && len(filesOf(source.Files, path.Join(dir, match[1]), nil, "")) == 0
}

func nodePatterns(source Source, root packageJSON) []string {
	var listed struct{ Packages []string }
	if yaml.Unmarshal([]byte(source.Read("pnpm-workspace.yaml")), &listed) == nil && len(listed.Packages) > 0 {
		return listed.Packages
	}
	if json.Unmarshal(root.Workspaces, &listed) != nil {
		_ = json.Unmarshal(root.Workspaces, &listed.Packages) // without the key, it is no workspace
	}
	return listed.Packages
}

// packageManager holds what npm, pnpm and yarn spell differently.
type packageManager struct {
	name       string
	exec       string
	folderFlag string
}

func nodeManager(source Source, root packageJSON) packageManager {
	has := func(name string) bool { return source.Files.Get(name) != "" }
	switch {
	case has("pnpm-lock.yaml") || has("pnpm-workspace.yaml") || strings.HasPrefix(root.PackageManager, "pnpm"):
		return packageManager{name: "pnpm", exec: "pnpm exec", folderFlag: "--dir"}
	case has("yarn.lock") || strings.HasPrefix(root.PackageManager, "yarn"):
		return packageManager{name: "yarn", exec: "yarn", folderFlag: "--cwd"}
	}
	return packageManager{name: "npm", exec: "npx --no --", folderFlag: "--prefix"}
}

// build returns the command that builds one package from the folder of another.
func (m packageManager) build(from, dir string) string {
	relative, _ := filepath.Rel(from, dir) // both are relative to the project
	return shell.Join([]string{m.name, m.folderFlag, filepath.ToSlash(relative), "run", "build"})
}
