package graph

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
)

// Builder makes the built-in map.
type Builder struct {
	Files git.Tree
	// Deleted puts files back on the map, so that what still imports them is found.
	Deleted []git.File
	// Read returns a file's content, or git.ErrTooLarge.
	Read func(file git.File, limit int64) ([]byte, error)
	// Cache is a folder that keeps outlines between builds.
	Cache   string
	Symbols bool
}

// Build returns the map, and the number of files that had to be read. Imports are resolved afresh every time, because
// what one leads to depends on other files.
func (b Builder) Build(ctx context.Context) (*Graph, int, error) {
	entries, read, err := b.outlines(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, file := range b.Deleted {
		if e := (entry{File: file}); Source(file) {
			_ = b.read(&e) // if this clone lacks the old content, the name alone still resolves imports
			entries = append(entries, e)
		}
	}
	return b.link(entries), read, nil
}

// Stored returns the map of the outlines in the cache as they are, or nil if there are none.
func (b Builder) Stored() *Graph {
	entries, found := load(filepath.Join(b.Cache, importsCache))
	if !found {
		return nil
	}
	if b.Symbols {
		withSymbols, _ := load(filepath.Join(b.Cache, symbolsCache))
		for i := range entries {
			if at, found := slices.BinarySearchFunc(withSymbols, entries[i].Path, func(e entry, name string) int { return strings.Compare(e.Path, name) }); found {
				entries[i].Symbols = withSymbols[at].Symbols
			}
		}
	}
	return b.link(entries)
}

func (b Builder) link(entries []entry) *Graph {
	l := &linker{files: b.Files.With(b.Deleted), read: b.Read, nodes: make(map[string]int32, len(entries)*3/2)}
	l.Gaps = Gaps{Unresolved: []Unresolved{}, LeftOut: map[string]int{}}
	l.Nodes, l.Edges = make([]Node, 0, len(entries)*3/2), make([]Edge, 0, len(entries)*7)
	byLanguage := map[string][]*entry{}
	for i := range entries {
		e := &entries[i]
		language := layout.Language(e.Path)
		byLanguage[language] = append(byLanguage[language], e)
		if e.TooLarge {
			l.LeftOut[language+" (over 4 MiB)"]++
		}
		if file := l.file(e.Path); b.Symbols {
			l.addSymbols(file, e)
		}
		l.Nodes[l.file(e.Path)].HasTests = e.HasTests
	}
	for _, file := range b.Files {
		if reason := LeftOut(file.Path); reason != "" {
			l.LeftOut[reason]++
		}
	}
	l.linkGo(byLanguage["Go"])
	l.linkScripts(slices.Concat(byLanguage["TypeScript"], byLanguage["JavaScript"], byLanguage["Vue"], byLanguage["Svelte"]))
	l.linkPython(byLanguage["Python"])
	l.linkJava(byLanguage["Java"])
	l.linkRust(byLanguage["Rust"])
	return &l.Graph
}

// LeftOut names the language of a source file that this build of zl cannot map, or returns "".
func LeftOut(name string) string {
	switch language := layout.Language(name); {
	case language == "" || outline.Mapped(name) || isData(name):
		return ""
	case outline.Parsed(language):
		return language + " (zl was built without cgo)"
	default:
		return language
	}
}

// Settings reports whether a file says how code is built or resolved. The map does not follow what a change to it affects.
func Settings(name string) bool {
	base := path.Base(name)
	return slices.Contains([]string{"go.mod", "go.work", "package.json", "jsconfig.json", "pyproject.toml", "Cargo.toml", "pom.xml"}, base) || strings.HasPrefix(base, "tsconfig.")
}

// linker turns outlines into a graph.
type linker struct {
	Graph
	files git.Tree
	read  func(git.File, int64) ([]byte, error)
	nodes map[string]int32
}

func (l *linker) node(n Node) int32 {
	i, found := l.nodes[n.ID]
	if !found {
		i, l.Nodes = int32(len(l.Nodes)), append(l.Nodes, n)
		l.nodes[n.ID] = i
	}
	return i
}

func (l *linker) file(name string) int32 {
	return l.node(Node{ID: name, Label: path.Base(name), Kind: fileKind, File: name, Line: 1})
}

func (l *linker) external(name string) int32 {
	return l.node(Node{ID: "external:" + name, Label: name, Kind: externalKind})
}

func (l *linker) addSymbols(file int32, e *entry) {
	seen := make(map[string]int, len(e.Symbols))
	for _, symbol := range e.Symbols {
		id := e.Path + "#" + symbol.Name
		if seen[symbol.Name]++; seen[symbol.Name] > 1 {
			id += "#" + strconv.Itoa(seen[symbol.Name])
		}
		l.Edges = append(l.Edges, Edge{file, int32(len(l.Nodes)), "contains"})
		l.Nodes = append(l.Nodes, Node{ID: id, Label: symbol.Name, Kind: symbol.Kind, File: e.Path, Line: symbol.Line})
	}
}

// link adds an edge once. It relies on one node's edges being added together.
func (l *linker) link(from, to int32, relation string) {
	for i := len(l.Edges) - 1; i >= 0 && l.Edges[i].From == from; i-- {
		if l.Edges[i].To == to {
			return
		}
	}
	if from != to {
		l.Edges = append(l.Edges, Edge{from, to, relation})
	}
}

// resolved links a file to the files that one of its imports leads to, or notes that there are none.
func (l *linker) resolved(e *entry, imported outline.Import, targets ...string) {
	for _, target := range targets {
		l.link(l.file(e.Path), l.file(target), "imports")
	}
	if len(targets) == 0 && imported.Kind != outline.Mention {
		l.Unresolved = append(l.Unresolved, Unresolved{e.Path, imported.Line, imported.Path})
	}
}

// unreadable counts a settings file among the unresolved, as the imports that needed it may pass for outside ones.
func (l *linker) unreadable(name string) {
	if gap := (Unresolved{name, 1, "(this file cannot be parsed)"}); !slices.Contains(l.Unresolved, gap) {
		l.Unresolved = append(l.Unresolved, gap)
	}
}

func (l *linker) outside(e *entry, imported outline.Import, name string) {
	if imported.Kind != outline.Mention {
		l.link(l.file(e.Path), l.external(name), "imports")
	}
}

func (l *linker) has(name string) bool { return l.files.Get(name) != "" }

// first returns the first of the names that is a file, or nothing.
func (l *linker) first(names ...string) []string {
	if i := slices.IndexFunc(names, l.has); i >= 0 {
		return names[i : i+1]
	}
	return nil
}

// below lists the files at any depth of a folder.
func (l *linker) below(dir string) git.Tree {
	if dir == "." {
		return l.files
	}
	from := func(name string) int {
		i, _ := slices.BinarySearchFunc(l.files, name, func(f git.File, name string) int { return strings.Compare(f.Path, name) })
		return i
	}
	return l.files[from(dir+"/"):from(dir+"0")] // 0 follows the slash
}

// foldersWith lists the folders that hold a file of that name.
func (l *linker) foldersWith(base string) (dirs []string) {
	for _, file := range l.files {
		if strings.HasSuffix(file.Path, base) && path.Base(file.Path) == base && !isData(file.Path) {
			dirs = append(dirs, path.Dir(file.Path))
		}
	}
	return dirs
}

// settings returns a project file's text. One that cannot be read is empty.
func (l *linker) settings(name string) []byte {
	data, _ := l.read(git.File{Path: name, Blob: l.files.Get(name)}, largestSource)
	return []byte(text.Decode(data))
}

// upward yields a folder and each above it, the project's root last.
func upward(dir string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != "." && at != "/"; {
			at = path.Dir(at)
		}
	}
}

// nearest returns the value of the closest folder at or above dir.
func nearest[V any](byFolder map[string]V, dir string) (value V) {
	for at := range upward(dir) {
		if value, found := byFolder[at]; found {
			return value
		}
	}
	return value
}
