// Package layout tells from a file's path what part it plays in a project. It joins what the toolchains know
// with the project's own settings, and adds the rules for documents.
package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// NotContent lists the top-level folders that are no part of a fingerprint: zl's own, and what outside providers write.
func NotContent() []string {
	return []string{planning.Dir, "graphify-out", "graphify-corpus", "graphrag-workspace"}
}

// Content reports whether name lies outside those folders.
func Content(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return !slices.Contains(NotContent(), first)
}

// Language names the programming language of a source file, or returns "".
func Language(name string) string { return toolchain.Language(name) }

// Artefact reports whether name is what tools drop into a tree by themselves, so that nobody is held to account for it.
func Artefact(name string) bool { return toolchain.Known().Artefacts.Match(name) }

// Artefacts is Artefact for one walk through a tree.
func Artefacts() func(name string) bool { return toolchain.Known().Artefacts.Matcher() }

// Runnable reports whether name is a test file that a runner can be pointed at.
func Runnable(name string) bool { return toolchain.Runnable(name) }

// Test reports whether name is a test, or data or a helper that belongs to tests.
func Test(p planning.Policy, name string) bool {
	return adjust(toolchain.BelongsToTests(name), p.Tests.Files, name)
}

// NeverTest reports whether the project's settings say, with "!", that name is no test, however it is used.
func NeverTest(p planning.Policy, name string) bool { return !adjust(true, p.Tests.Files, name) }

// Harness reports whether name decides which tests run, and how.
func Harness(p planning.Policy, name string) bool {
	return adjust(toolchain.Known().Harness.Match(name), p.Tests.Harness, name)
}

// adjust lets the project's patterns add to, or with "!" take from, what zl knows.
func adjust(known bool, patterns []string, name string) bool {
	if len(patterns) == 0 {
		return known
	}
	if known {
		patterns = append([]string{"**"}, patterns...)
	}
	return glob.Match(patterns, name)
}

// Output reports whether name looks like a report or a log.
func Output(name string) bool {
	if toolchain.Known().Output.Match(name) {
		return true
	}
	lower := strings.ToLower(name)
	words := []string{"cover", "report", "junit", "result", "output"}
	return Language(name) == "" && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// Prose reports whether name is surely a document.
func Prose(p planning.Policy, name string) bool {
	switch toolchain.Extension(name) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".pdf", ".docx", ".xlsx":
		return !Test(p, name)
	case ".txt", ".csv", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".drawio", ".mmd", ".puml", ".pptx":
		return InDocumentFolder(p, name)
	}
	return false
}

// Document reports whether name may be a document. Unlike Prose it gives the benefit of the doubt to plain text files,
// and to whatever is not source in a document folder.
func Document(p planning.Policy, name string) bool {
	if Prose(p, name) {
		return true
	}
	isText := toolchain.Extension(name) == ".txt"
	listsDependencies := isText && strings.HasPrefix(path.Base(name), "requirements")
	if listsDependencies || Test(p, name) || Harness(p, name) {
		return false
	}
	return isText || InDocumentFolder(p, name) && Language(name) == ""
}

// InDocumentFolder reports whether name lies where the project keeps its documents.
func InDocumentFolder(p planning.Policy, name string) bool {
	return glob.Match(DocumentFolders(p), name)
}

// DocumentFolders lists where the project may keep its documents.
func DocumentFolders(p planning.Policy) []string {
	return append([]string{"docs", "doc", "documents", "design", "specs", "仕様書"}, p.Documents...)
}
