package graph

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// The files of a cache folder. Most commands need only the imports, which load several times faster without the symbols.
const (
	importsCache = "imports.gob"
	symbolsCache = "symbols.gob"
)

// entry is the outline of one version of a file.
type entry struct {
	git.File
	outline.Outline
	TooLarge bool
}

// dropSymbols spares Java's, by which its imports are resolved.
func (e *entry) dropSymbols() {
	if layout.Language(e.Path) != "Java" {
		e.Symbols = nil
	}
}

// cache is the content of a cache file. Its entries are sorted by path.
type cache struct {
	Version int
	Entries []entry
}

// BuiltFrom lists the files that the map in a cache folder was last made from, and reports whether there is a map.
func BuiltFrom(dir string) (git.Tree, bool) {
	entries, found := loadCache(dir, importsCache)
	files := make(git.Tree, len(entries))
	for i := range entries {
		files[i] = entries[i].File
	}
	return files, found
}

// loadCache treats a damaged or outdated cache as none, which only means that every file is read again.
func loadCache(dir, name string) ([]entry, bool) {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	var c cache
	if err := gob.NewDecoder(bufio.NewReader(file)).Decode(&c); err != nil || c.Version != outline.Version {
		return nil, false
	}
	return c.Entries, true
}

func saveCache(dir, name string, entries []entry) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(cache{Version: outline.Version, Entries: entries}); err != nil {
		return fmt.Errorf("encoding the code map's cache: %w", err)
	}
	if err := atomic.WriteFile(filepath.Join(dir, name), &data); err != nil {
		return fmt.Errorf("saving the code map's cache: %w", err)
	}
	return nil
}
