package deps

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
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

// Installed lists the dependencies that the files, relative to root, lead to. It fetches nothing.
func Installed(root string, files []string) ([]Package, error) {
	readers := map[string]func(dir string) ([]Package, error){
		"go.mod": goPackages, "package.json": npmPackages, "Cargo.lock": cargoPackages,
		"pyproject.toml": pythonPackages, "requirements.txt": pythonPackages, "setup.py": pythonPackages,
	}
	var all []Package
	for _, name := range files {
		list := readers[path.Base(name)]
		if list == nil {
			continue
		}
		packages, err := list(filepath.Join(root, path.Dir(name)))
		if err != nil {
			return nil, fault.Failed("invalid_file", "%s: %v", name, err).Then("correct %s", name)
		}
		all = append(all, packages...)
	}
	slices.SortFunc(all, func(a, b Package) int {
		return cmp.Or(
			strings.Compare(a.Ecosystem, b.Ecosystem),
			strings.Compare(a.Name, b.Name),
			strings.Compare(b.Version, a.Version),
			strings.Compare(b.License, a.License),
		)
	})
	// A package that one list names without finding it may have been found through another.
	return slices.CompactFunc(all, func(next, kept Package) bool {
		return next.Ecosystem == kept.Ecosystem && next.Name == kept.Name && (next.Version == kept.Version || next.Version == "")
	}), nil
}

func read(elements ...string) string {
	data, _ := os.ReadFile(filepath.Join(elements...)) // what is not on disk has an unknown licence
	return text.Decode(data)
}

// find expands a pattern below dir, whose own name may hold special characters.
func find(dir, pattern string) []string {
	escaped := regexp.MustCompile(`[*?\[]`).ReplaceAllString(dir, "[$0]")
	names, _ := filepath.Glob(filepath.Join(escaped, pattern))
	return names
}
