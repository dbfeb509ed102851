package graph

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// Source reports whether the built-in map is made from a file.
func Source(f git.File) bool {
	return outline.Mapped(f.Path) && !f.Blob.Link() && !f.Blob.Submodule() && !isData(f.Path)
}

// LeftOut names the language of a source file that this build of zl cannot map, or returns "".
func LeftOut(name string) string {
	language := layout.Language(name)
	if language == "" || outline.Mapped(name) || isData(name) {
		return ""
	}
	if outline.Parsed(language) {
		return language + " (zl was built without cgo)"
	}
	return language
}

// Settings reports whether a file says how code is built or resolved. The map does not follow what a change to it affects.
func Settings(name string) bool {
	base := path.Base(name)
	switch base {
	case "go.mod", "go.work", "package.json", "jsconfig.json", "pyproject.toml", "Cargo.toml", "pom.xml":
		return true
	}
	return strings.HasPrefix(base, "tsconfig.")
}

// isData reports whether a file looks like source but is not built as part of the project.
func isData(name string) bool { return within(name, "node_modules") || within(name, "testdata") }

// hasTestName reports whether a file's name makes it a test that can be run.
func hasTestName(name string) bool { return layout.Runnable(name) && !isData(name) }

// inTestFolder reports whether a file is in a folder whose every file a runner takes for a test.
func inTestFolder(name string) bool {
	if within(name, "__tests__") && layout.Language(name) != "" {
		return true
	}
	if !strings.Contains(name, "test") { // spares most files the slower questions
		return false
	}
	switch path.Base(path.Dir(name)) {
	case "tests":
		return strings.HasSuffix(name, ".rs")
	case "test":
		return layout.Language(name) == "JavaScript"
	}
	return false
}

// within reports whether a file is below a folder of that name, at any depth.
func within(name, folder string) bool {
	// The first test is implied by the second, and allocates nothing.
	return strings.Contains(name, folder) && strings.Contains("/"+name, "/"+folder+"/")
}
