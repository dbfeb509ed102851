package deps

import (
	"cmp"
	"go/build"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func goPackages(dir string) ([]Package, error) {
	file, err := modfile.Parse("go.mod", []byte(read(dir, "go.mod")), nil)
	if err != nil {
		return nil, err
	}
	var packages []Package
	for _, required := range file.Require {
		vendored := filepath.Join(dir, "vendor", required.Mod.Path)
		home := moduleFolder(dir, afterReplacements(required.Mod, file.Replace))
		packages = append(packages, Package{
			Ecosystem: "go",
			Name:      required.Mod.Path,
			Version:   required.Mod.Version,
			License:   cmp.Or(licenseIn(vendored), licenseIn(home)),
		})
	}
	return packages, nil
}

func afterReplacements(source module.Version, replacements []*modfile.Replace) module.Version {
	for _, replaced := range replacements {
		matchesVersion := replaced.Old.Version == "" || replaced.Old.Version == source.Version
		if replaced.Old.Path == source.Path && matchesVersion {
			source = replaced.New
		}
	}
	return source
}

// moduleFolder says where a module is on disk. One without a version is a path, relative to dir.
func moduleFolder(dir string, source module.Version) string {
	switch {
	case source.Version == "" && filepath.IsAbs(source.Path):
		return source.Path
	case source.Version == "":
		return filepath.Join(dir, source.Path)
	}
	// What cannot be escaped is not in the cache either.
	escapedPath, _ := module.EscapePath(source.Path)
	escapedVersion, _ := module.EscapeVersion(source.Version)
	firstGoPath, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(firstGoPath, "pkg", "mod"))
	return filepath.Join(cache, escapedPath+"@"+escapedVersion)
}
