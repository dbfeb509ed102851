package survey

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const goTestAll = "go test ./..."

// readGoWorkspace reads a go.work that is part of the project. One that git ignores is somebody's own.
func readGoWorkspace(source Source) workspace {
	if source.Files.Get("go.work") == "" {
		return workspace{}
	}
	file, err := modfile.ParseWork("go.work", []byte(source.Read("go.work")), nil)
	if err != nil {
		return workspace{} // the go command names the fault
	}
	w := workspace{label: "go", runsTool: func(command string) bool { return command == goTestAll }}
	var dirs []string
	for _, use := range file.Use {
		if dir := path.Clean(use.Path); filepath.IsLocal(dir) {
			dirs = append(dirs, dir)
			w.packages = append(w.packages, workspacePackage{dir: dir, name: modfile.ModulePath([]byte(source.Read(path.Join(dir, "go.mod"))))})
		}
	}
	for i := range w.packages {
		p := &w.packages[i]
		for _, name := range filesOf(source.Files, p.dir, dirs, ".go") {
			if strings.HasSuffix(name, "_test.go") {
				p.run = inFolder(p.dir, goTestAll)
			}
			// In a workspace a module can import another without requiring it.
			content := source.Read(name)
			for _, other := range w.packages {
				imports := strings.Contains(content, `"`+other.name+`"`) || strings.Contains(content, `"`+other.name+`/`)
				if imports && !slices.Contains(p.needs, other.name) {
					p.needs = append(p.needs, other.name)
				}
			}
		}
	}
	return w
}
