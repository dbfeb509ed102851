package graph

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

// linker holds what every language needs to turn outlines into a graph: the project's files, and the graph so far.
type linker struct {
	draft
	files git.Tree
	read  func(git.File, int64) ([]byte, error)
}

func newLinker(files git.Tree, read func(git.File, int64) ([]byte, error), sources int) *linker {
	// Typical sizes of a map without symbols, which spare most of the growing.
	nodes := sources * 3 / 2
	edges := sources * 7

	l := &linker{files: files, read: read}
	l.byID = make(map[string]int32, nodes)
	l.Nodes = make([]Node, 0, nodes)
	l.Edges = make([]Edge, 0, edges)
	l.Gaps = Gaps{Unresolved: []Unresolved{}, LeftOut: map[string]int{}}
	return l
}

// file returns a file's node, and adds it if need be.
func (l *linker) file(name string) int32 {
	return l.node(Node{ID: name, Label: path.Base(name), Kind: fileKind, File: name, Line: 1})
}

// external returns the node of a package outside the project, and adds it if need be.
func (l *linker) external(name string) int32 {
	return l.node(Node{ID: "external:" + name, Label: name, Kind: externalKind})
}

// addSymbols leaves the symbols out of byID, since nothing is linked to one.
func (l *linker) addSymbols(file int32, e *entry) {
	seen := make(map[string]int, len(e.Symbols))
	for _, symbol := range e.Symbols {
		id := e.Path + "#" + symbol.Name
		seen[symbol.Name]++
		if count := seen[symbol.Name]; count > 1 {
			id += "#" + strconv.Itoa(count)
		}
		l.edge(file, int32(len(l.Nodes)), "contains")
		l.Nodes = append(l.Nodes, Node{ID: id, Label: symbol.Name, Kind: symbol.Kind, File: e.Path, Line: symbol.Line})
	}
}

// link adds an edge once. It relies on one node's edges being added together.
func (l *linker) link(from, to int32, relation string) {
	if from == to {
		return
	}
	for i := len(l.Edges) - 1; i >= 0 && l.Edges[i].From == from; i-- {
		if l.Edges[i].To == to {
			return
		}
	}
	l.edge(from, to, relation)
}

func (l *linker) linkFiles(from, to, relation string) {
	l.link(l.file(from), l.file(to), relation)
}

// linkImport links a file to the files that one of its imports leads to, or notes that there are none.
func (l *linker) linkImport(e *entry, imported outline.Import, targets []string) {
	if len(targets) == 0 {
		l.noteUnresolved(e, imported)
	}
	for _, target := range targets {
		l.linkFiles(e.Path, target, "imports")
	}
}

// linkOutside links a file to a package outside the project. A mere mention is no sign that there is such a package.
func (l *linker) linkOutside(e *entry, imported outline.Import, name string) {
	if imported.Kind != outline.Mention {
		l.link(l.file(e.Path), l.external(name), "imports")
	}
}

// noteUnresolved notes an import that leads to no file. A mere mention need not lead to one.
func (l *linker) noteUnresolved(e *entry, imported outline.Import) {
	if imported.Kind != outline.Mention {
		l.Unresolved = append(l.Unresolved, Unresolved{File: e.Path, Line: imported.Line, Import: imported.Path})
	}
}

// noteUnreadable counts a settings file among the unresolved, as the imports that needed it may pass for outside ones.
func (l *linker) noteUnreadable(name string) {
	gap := Unresolved{File: name, Line: 1, Import: "(this file cannot be parsed)"}
	if !slices.Contains(l.Unresolved, gap) {
		l.Unresolved = append(l.Unresolved, gap)
	}
}

// settings returns the text of a file that says how imports are resolved. One that cannot be read is empty, and noted as a gap.
func (l *linker) settings(name string) []byte {
	data, err := l.read(git.File{Path: name, Blob: l.files.Get(name)}, maxSourceSize)
	if errors.Is(err, fs.ErrNotExist) { // outside a sparse checkout
		return nil
	}
	if err != nil {
		l.noteUnreadable(name)
		return nil
	}
	return []byte(text.Decode(data))
}

func (l *linker) has(name string) bool { return l.files.Get(name) != "" }

// first returns the first of the names that is a file, as a list of one, or nil.
func (l *linker) first(names ...string) []string {
	for _, name := range names {
		if l.has(name) {
			return []string{name}
		}
	}
	return nil
}

// below lists the files at any depth of a folder.
func (l *linker) below(dir string) git.Tree {
	if dir == "." {
		return l.files
	}
	byPath := func(f git.File, name string) int { return strings.Compare(f.Path, name) }
	start, _ := slices.BinarySearchFunc(l.files, dir+"/", byPath)
	end, _ := slices.BinarySearchFunc(l.files, dir+"0", byPath) // 0 is the character after the slash
	return l.files[start:end]
}

// foldersWith lists the folders that hold a file of that name.
func (l *linker) foldersWith(base string) []string {
	var dirs []string
	for _, file := range l.files {
		if strings.HasSuffix(file.Path, base) && path.Base(file.Path) == base && !isData(file.Path) {
			dirs = append(dirs, path.Dir(file.Path))
		}
	}
	return dirs
}

// upward yields a folder and each above it, the project's root last.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; ; at = path.Dir(at) {
			if !yield(at) {
				return
			}
			if at == "." || at == "/" {
				return
			}
		}
	}
}

// nearest returns the value of the closest folder at or above dir, or the zero value.
func nearest[V any](byFolder map[string]V, dir string) V {
	for at := range upward(dir) {
		if value, found := byFolder[at]; found {
			return value
		}
	}
	var none V
	return none
}
