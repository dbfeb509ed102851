// Package layout tells from a file's path what part it plays in a project.
package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/planning"
)

// NotContent lists the top-level folders that are no part of a fingerprint:
// zl's own, and what outside providers write.
func NotContent() []string {
	return []string{planning.Dir, "graphify-out", "graphify-corpus", "graphrag-workspace"}
}

// Content reports whether name lies outside those folders.
func Content(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return !slices.Contains(NotContent(), first)
}

var languages = map[string]string{
	".go": "Go", ".js": "JavaScript", ".jsx": "JavaScript", ".mjs": "JavaScript", ".cjs": "JavaScript",
	".ts": "TypeScript", ".tsx": "TypeScript", ".mts": "TypeScript", ".cts": "TypeScript", ".vue": "Vue", ".svelte": "Svelte",
	".py": "Python", ".java": "Java", ".kt": "Kotlin", ".scala": "Scala", ".rs": "Rust", ".rb": "Ruby", ".php": "PHP",
	".cs": "C#", ".swift": "Swift", ".c": "C", ".h": "C", ".cc": "C++", ".cpp": "C++", ".hpp": "C++", ".s": "Assembly",
	".sql": "SQL", ".sh": "Shell", ".bash": "Shell", ".zsh": "Shell", ".pl": "Perl", ".pm": "Perl", ".lua": "Lua",
	".ex": "Elixir", ".exs": "Elixir", ".dart": "Dart", ".zig": "Zig",
}

// Language names the programming language of a source file, or returns "".
func Language(name string) string { return languages[extension(name)] }

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Artefact reports whether name is what tools drop into a tree by themselves,
// so that nobody is held to account for it.
func Artefact(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return slices.Contains([]string{".DS_Store", "Thumbs.db", ".coverage", "coverage.out", "cover.out"}, base) ||
		strings.HasSuffix(base, ".pyc") ||
		inFolder(name, "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".nyc_output")
}

func inFolder(name string, folders ...string) bool {
	for part := range strings.SplitSeq(name[:max(strings.LastIndexByte(name, '/'), 0)], "/") {
		if slices.Contains(folders, part) {
			return true
		}
	}
	return false
}

// Prose reports whether name is surely a document.
func Prose(p planning.Policy, name string) bool {
	if slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".pdf", ".docx", ".xlsx"}, extension(name)) {
		return !Test(p, name)
	}
	illustration := []string{".txt", ".csv", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".drawio", ".mmd", ".puml", ".pptx"}
	return slices.Contains(illustration, extension(name)) && InDocumentFolder(p, name)
}

// Document reports whether name may be a document. Unlike Prose it gives plain
// text files, and whatever is not source in a document folder, the benefit of the doubt.
func Document(p planning.Policy, name string) bool {
	base := path.Base(name)
	if Test(p, name) || Harness(p, name) || strings.HasPrefix(base, "requirements") && extension(base) == ".txt" {
		return Prose(p, name)
	}
	return Prose(p, name) || extension(name) == ".txt" || InDocumentFolder(p, name) && Language(name) == ""
}

// InDocumentFolder reports whether name lies where the project keeps its documents.
func InDocumentFolder(p planning.Policy, name string) bool {
	return glob.Match(DocumentFolders(p), name)
}

// DocumentFolders lists where the project may keep its documents.
func DocumentFolders(p planning.Policy) []string {
	return append([]string{"docs", "doc", "documents", "design", "specs", "仕様書"}, p.Documents...)
}

// Runnable reports whether name is a test file that a runner can be pointed at.
func Runnable(name string) bool {
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	endsWith := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(stem, suffix) })
	}
	switch Language(name) {
	case "":
		return extension(name) == ".bats" || extension(name) == ".t"
	case "Go":
		return endsWith("_test")
	case "Java", "Kotlin", "Scala", "C#", "PHP", "Swift":
		return endsWith("Test", "Tests", "IT", "Spec")
	}
	return endsWith("_test", ".test", "-test", "_spec", ".spec", "-spec") || stem == "test" || stem == "tests" ||
		strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-")
}

// Test reports whether name is a test, or data or a helper that belongs to tests.
func Test(p planning.Policy, name string) bool {
	known := Runnable(name) || extension(name) == ".snap" || extension(name) == ".snapshot" || extension(name) == ".golden" ||
		inFolder(name, "test", "tests", "testdata", "__tests__", "__snapshots__", "__mocks__", "__fixtures__") ||
		inFolder(name, "spec") && Language(name) != ""
	return adjust(known && !Artefact(name), p.Tests.Files, name)
}

// Harness reports whether name decides which tests run, and how.
func Harness(p planning.Policy, name string) bool {
	base := path.Base(name)
	known := slices.Contains([]string{
		"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "CMakeLists.txt", "package.json", ".npmrc", "pnpm-workspace.yaml", "go.work",
		"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", "setup.cfg", "pyproject.toml",
		"pom.xml", "maven.config", "build.gradle", "build.gradle.kts", "Cargo.toml", "nextest.toml", ".rspec", "phpunit.xml", "phpunit.xml.dist",
	}, base) || extension(name) == ".mk" || strings.HasSuffix(name, ".cargo/config.toml") || slices.ContainsFunc([]string{"jest.config.", "jest.setup.", "vite.config.", "vitest.config.", "vitest.workspace.", "vitest.setup.",
		".mocharc", "ava.config.", "karma.conf.", "playwright.config."}, func(prefix string) bool { return strings.HasPrefix(base, prefix) })
	return adjust(known, p.Tests.Harness, name)
}

// adjust lets the project's patterns add to, or with "!" take from, what zl knows.
func adjust(known bool, patterns []string, name string) bool {
	if known && len(patterns) > 0 {
		patterns = append([]string{"**"}, patterns...)
	}
	return known && len(patterns) == 0 || glob.Match(patterns, name)
}

// Output reports whether name looks like a report or a log.
func Output(name string) bool {
	stem := strings.ToLower(name)
	return slices.Contains([]string{".log", ".out", ".tap", ".prof", ".lcov", ".tmp", ".test", ".o", ".class", ".tsbuildinfo"}, extension(name)) ||
		inFolder(name, "coverage", "htmlcov", "target", "build", "dist") ||
		Language(name) == "" && slices.ContainsFunc([]string{"cover", "report", "junit", "result", "output"}, func(word string) bool { return strings.Contains(stem, word) })
}
