package deps

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// Package is one dependency. Its License is an SPDX expression where one could
// be found, the package's own words where not, and empty if it is not on disk.
type Package struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	Version   string `json:"version"`
	License   string `json:"license"`
}

// finders list the packages of a folder, by the name of a file that it holds.
var finders = map[string]func(dir string) ([]Package, error){
	"Cargo.lock":       cargoPackages,
	"go.mod":           goPackages,
	"package.json":     npmPackages,
	"pyproject.toml":   pythonPackages,
	"requirements.txt": pythonPackages,
	"setup.py":         pythonPackages,
}

// Installed lists the dependencies that the files, relative to root, lead to. It fetches nothing.
func Installed(root string, files []string) ([]Package, error) {
	var all []Package
	for _, name := range files {
		find, known := finders[path.Base(name)]
		if !known {
			continue
		}
		packages, err := find(filepath.Join(root, path.Dir(name)))
		if err != nil {
			return nil, fault.Failed("invalid_file", "%s: %v", name, err).Then("correct %s", name)
		}
		all = append(all, packages...)
	}
	slices.SortFunc(all, comparePackages)
	return slices.CompactFunc(all, repeats), nil
}

// comparePackages sorts by name, and puts an entry without a version or a licence after those that have one.
func comparePackages(a, b Package) int {
	return cmp.Or(
		strings.Compare(a.Ecosystem, b.Ecosystem),
		strings.Compare(a.Name, b.Name),
		strings.Compare(b.Version, a.Version),
		strings.Compare(b.License, a.License),
	)
}

// repeats reports whether next adds nothing to the entry before it.
// A package that one list names without finding it may have been found through another.
func repeats(next, previous Package) bool {
	samePackage := next.Ecosystem == previous.Ecosystem && next.Name == previous.Name
	return samePackage && (next.Version == previous.Version || next.Version == "")
}

// readList reads a file that says which packages there are. An absent one is empty, but an unreadable one would hide them.
func readList(dir, name string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return []byte(text.Decode(data)), nil
}

// readMetadata reads a file that describes one package. Without it, the package is listed with an unknown licence.
func readMetadata(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return text.Decode(data)
}

var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// findBelow expands patterns below dir, whose own name may hold special characters.
func findBelow(dir string, patterns ...string) []string {
	var found []string
	for _, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join(globEscaper.Replace(dir), pattern)) // a malformed pattern matches nothing
		found = append(found, names...)
	}
	return found
}
