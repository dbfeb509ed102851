// Package outline reads what a source file declares and what it imports, without regard to any other file.
package outline

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/layout"
)

// Version changes whenever the same file would get another outline, which voids the cached ones.
const Version = 1

// Outline is what one file says.
type Outline struct {
	// Package is the name that a Go or Java file gives its package.
	Package string
	Imports []Import
	Symbols []Symbol
	// Alone says that a Go file is kept out of its folder's package.
	Alone bool
	// HasTests says that a Rust file holds tests, whatever its name.
	HasTests bool
}

// Import is a reference to other code, as it was written.
type Import struct {
	Kind ImportKind
	Path string
	// Names are what Python takes from the module, or the inline modules around a Rust path.
	Names []string
	Line  int
}

// ImportKind says how an Import's path is to be read.
type ImportKind uint8

const (
	// Module is the language's ordinary import.
	Module ImportKind = iota
	// Mention is a name that may or may not stand for another file.
	Mention
	// File is a path, or in Go a pattern, relative to the importing file.
	File
	// Child is Rust's "mod name;".
	Child
)

// Symbol is a top-level declaration.
type Symbol struct {
	Name, Kind string
	Line       int
}

// Mapped reports whether this build of zl can outline a file.
func Mapped(name string) bool {
	language := layout.Language(name)
	return language == "Go" || treeSitter && Parsed(language)
}

// Parsed reports whether tree-sitter is what outlines a language.
func Parsed(language string) bool {
	switch language {
	case "TypeScript", "JavaScript", "Vue", "Svelte", "Python", "Java", "Rust":
		return true
	}
	return false
}

// Read outlines a file as far as its syntax allows. Go is read much faster without its symbols.
func Read(name string, source []byte, withSymbols bool) Outline {
	if strings.EqualFold(path.Ext(name), ".go") {
		return readGo(name, source, withSymbols)
	}
	return readTree(name, source)
}
