package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
)

// Project is a tree on disk in which commands run.
type Project struct {
	// Dir is absolute. In a replay it lies in the replay folder.
	Dir string
	// Files lists the user's working tree, without ignored files.
	Files git.Tree
}

// HasExtension reports whether any of the project's files has the extension.
func (p Project) HasExtension(extension string) bool {
	return slices.ContainsFunc(p.Files, func(file git.File) bool { return strings.HasSuffix(file.Path, extension) })
}

// Detection says how to find a toolchain's test command.
type Detection struct {
	// Label ends the name of a check whose folder already has one.
	Label string
	// Markers names the files that make a folder below the root a part with tests of its own.
	Markers []string
	// SkipsParts says that the root's command does not run the tests of such parts.
	SkipsParts bool
	// Fallback says that the command is used only at the root, and only if no other is found there.
	Fallback bool
	// Command returns what runs the folder's tests, or "".
	Command func(Folder) string
}

// Detections lists how each toolchain is detected.
func Detections() []Detection {
	var detections []Detection
	for _, detector := range implementing[Detector]() {
		detections = append(detections, detector.Detection())
	}
	return detections
}

// Folder is a folder of a project, which need not be on disk.
type Folder struct {
	// Dir is relative to the project, and empty for its root.
	Dir string
	// Files lists the whole project.
	Files git.Tree
	// ReadFile returns the text of a project's file, or "" if there is none. It also sees ignored files.
	ReadFile func(name string) string
}

// At returns another folder of the same project.
func (f Folder) At(dir string) Folder {
	f.Dir = dir
	return f
}

func (f Folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.Files.Get(path.Join(f.Dir, name)) != "" })
}

func (f Folder) read(name string) string { return f.ReadFile(path.Join(f.Dir, name)) }

// testFiles lists the test files below the folder, relative to it.
func (f Folder) testFiles() []string {
	var tests []string
	for _, file := range f.Files {
		name, inside := strings.CutPrefix(file.Path, f.Dir+"/")
		if (inside || f.Dir == "") && Runnable(name) {
			tests = append(tests, name)
		}
	}
	return tests
}

// program prefers the folder's own wrapper script to the installed program.
func (f Folder) program(wrapper, installed string) string {
	if f.has(wrapper) {
		return "./" + wrapper
	}
	return installed
}

// Parts lists the project's outermost folders, up to two deep, that hold one of the markers.
func Parts(files git.Tree, markers []string) []string {
	var dirs []string
	for _, file := range files {
		if !slices.Contains(markers, path.Base(file.Path)) {
			continue
		}
		dir := path.Dir(file.Path)
		if strings.Count(dir, "/") < 2 && mayBePart(dir) && !BelongsToTests(file.Path) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return slices.Contains(dirs, path.Dir(dir)) })
}

// mayBePart rules out the root, samples, and other people's code.
func mayBePart(dir string) bool {
	excluded := []string{".", "vendor", "third_party", "node_modules", "examples", "example", "docs", "tools"}
	return !inFolder(dir+"/", excluded)
}
