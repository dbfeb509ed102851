package deps

import (
	"go/build"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func goPackages(dir string) ([]Package, error) {
	data, err := readList(dir, "go.mod")
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return nil, err
	}
	var packages []Package
	for _, required := range file.Require {
		license := licenseIn(filepath.Join(dir, "vendor", required.Mod.Path))
		if license == "" {
			license = licenseIn(goModuleDir(dir, afterReplacing(file, required.Mod)))
		}
		packages = append(packages, Package{Ecosystem: "go", Name: required.Mod.Path, Version: required.Mod.Version, License: license})
	}
	return packages, nil
}

func afterReplacing(file *modfile.File, source module.Version) module.Version {
	for _, replace := range file.Replace {
		coversVersion := replace.Old.Version == "" || replace.Old.Version == source.Version
		if replace.Old.Path == source.Path && coversVersion {
			source = replace.New
		}
	}
	return source
}

// goModuleDir returns where a module's files would be. One without a version is a folder, named as seen from dir.
func goModuleDir(dir string, source module.Version) string {
	switch {
	case source.Version != "":
		// A name that cannot be escaped is in no cache, and leads to no folder.
		path, _ := module.EscapePath(source.Path)
		version, _ := module.EscapeVersion(source.Version)
		return filepath.Join(goModuleCache(), path+"@"+version)
	case filepath.IsAbs(source.Path):
		return source.Path
	}
	return filepath.Join(dir, source.Path)
}

func goModuleCache() string {
	if cache := os.Getenv("GOMODCACHE"); cache != "" {
		return cache
	}
	gopath := ""
	if list := filepath.SplitList(build.Default.GOPATH); len(list) > 0 {
		gopath = list[0]
	}
	return filepath.Join(gopath, "pkg", "mod")
}
