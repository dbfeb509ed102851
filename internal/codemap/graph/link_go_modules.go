package graph

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const (
	// downloaded is the folder of a module that is not in the project.
	downloaded = ""
	// standardLibrary is the path of the module whose packages have no prefix, where the project is Go itself.
	standardLibrary = "."
)

// goModule knows where the import paths of one module lead.
type goModule struct {
	dir  string
	path string
	file *modfile.File
	// sources maps module paths to folders of the project, or to downloaded.
	sources map[string]string
	// resolved remembers the node of each import path.
	resolved map[string]int32
}

// readGoModules reads each go.mod, by its folder. The root has a module even without one.
func readGoModules(l *linker) map[string]*goModule {
	modules := map[string]*goModule{".": {dir: ".", resolved: map[string]int32{}}}
	dirs := l.foldersWith("go.mod")
	dirByPath := map[string]string{}
	for _, dir := range dirs {
		m := readGoModule(l, dir)
		modules[dir] = m
		dirByPath[m.path] = dir
	}
	workspaces := readGoWorkspaces(l)

	// Each step overrides the ones before it.
	for _, dir := range dirs {
		m := modules[dir]
		// A go.work is often kept out of git, so a module of the project that is not required is taken to be used through one.
		m.sources = maps.Clone(dirByPath)
		for _, required := range m.file.Require {
			m.sources[required.Mod.Path] = downloaded
		}
		m.replace(dir, m.file.Replace)
		if workspace := nearest(workspaces, dir); workspace != nil {
			m.join(workspace, modules)
		}
		m.sources[m.path] = dir
		if standard, found := dirByPath["std"]; found {
			m.sources[standardLibrary] = standard
		}
		delete(m.sources, "") // from a go.mod that names no module
	}
	return modules
}

func readGoModule(l *linker, dir string) *goModule {
	name := path.Join(dir, "go.mod")
	data := l.settings(name)
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		file = &modfile.File{} // ModulePath is more lenient, and may still find the name
	}
	m := &goModule{dir: dir, path: modfile.ModulePath(data), file: file, resolved: map[string]int32{}}
	if m.path == "" && len(data) > 0 { // an empty one only fences a folder off
		l.noteUnreadable(name)
	}
	return m
}

// replace applies the replace directives of a file in dir.
func (m *goModule) replace(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		target := path.Join(dir, r.New.Path)
		isFolder := r.New.Version == ""
		inProject := !path.IsAbs(r.New.Path) && !strings.HasPrefix(target, "..")
		if isFolder && inProject {
			m.sources[r.Old.Path] = target
		} else {
			m.sources[r.Old.Path] = downloaded
		}
	}
}

// goWorkspace is a go.work.
type goWorkspace struct {
	dir          string
	moduleDirs   []string
	replacements []*modfile.Replace
}

func readGoWorkspaces(l *linker) map[string]*goWorkspace {
	workspaces := map[string]*goWorkspace{}
	for _, dir := range l.foldersWith("go.work") {
		workspace := &goWorkspace{dir: dir}
		workspaces[dir] = workspace
		name := path.Join(dir, "go.work")
		file, err := modfile.ParseWork("go.work", l.settings(name), nil)
		if err != nil {
			l.noteUnreadable(name)
			continue
		}
		workspace.replacements = file.Replace
		for _, use := range file.Use {
			workspace.moduleDirs = append(workspace.moduleDirs, path.Join(dir, use.Path))
		}
	}
	return workspaces
}

// join applies a workspace, if it uses the module.
func (m *goModule) join(workspace *goWorkspace, modules map[string]*goModule) {
	if !slices.Contains(workspace.moduleDirs, m.dir) {
		return
	}
	m.replace(workspace.dir, workspace.replacements)
	for _, dir := range workspace.moduleDirs {
		if used := modules[dir]; used != nil {
			m.sources[used.path] = used.dir
		}
	}
}
