package survey

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/base/shell"
)

type cargoManifest struct {
	Package   struct{ Name string }
	Workspace *struct{ Members, Exclude []string }
}

func readCargoManifest(source Source, dir string) cargoManifest {
	var manifest cargoManifest
	_ = toml.Unmarshal([]byte(source.Read(path.Join(dir, "Cargo.toml"))), &manifest) // Cargo names the fault
	return manifest
}

var (
	rustTest = text.Pattern("#\\[(\\w+::)*(test|rstest|test_case)\\b|(?m)^\\s*//[/!] ?```(rust)?\\s*$")
	tomlWord = text.Pattern(`[\w-]+`)
	// renamedCrate matches a dependency that the workspace declares under another name.
	renamedCrate = text.Pattern(`(?m)^([\w-]+)\s*=\s*\{.*\bpackage\s*=\s*"([\w-]+)"`)
)

func readCargoWorkspace(source Source) workspace {
	root := readCargoManifest(source, ".")
	if root.Workspace == nil {
		return workspace{}
	}
	dirs := members(source.Files, "Cargo.toml", excluding(root.Workspace.Members, root.Workspace.Exclude))
	if root.Package.Name != "" {
		dirs = append(dirs, ".")
	}
	renames := renamedCrate().FindAllStringSubmatch(source.Read("Cargo.toml"), -1)

	w := workspace{label: "cargo", runsTool: func(command string) bool { return strings.HasPrefix(command, "cargo test") }}
	for _, dir := range dirs {
		// Cargo has many tables of dependencies, and a crate that the file names at all is most likely in one of them.
		p := workspacePackage{
			dir:   dir,
			name:  readCargoManifest(source, dir).Package.Name,
			needs: tomlWord().FindAllString(source.Read(path.Join(dir, "Cargo.toml")), -1),
		}
		for _, rename := range renames {
			if slices.Contains(p.needs, rename[1]) {
				p.needs = append(p.needs, rename[2])
			}
		}
		holdsTests := func(name string) bool { return rustTest().MatchString(source.Read(name)) }
		if p.name != "" && slices.ContainsFunc(filesOf(source.Files, dir, dirs, ".rs"), holdsTests) {
			p.run = "cargo test -p " + shell.Quote(p.name)
		}
		w.packages = append(w.packages, p)
	}
	return w
}
