package deps

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func cargoPackages(dir string) ([]Package, error) {
	var lock struct {
		Package []struct{ Name, Version, Source string }
	}
	if err := toml.Unmarshal([]byte(read(dir, "Cargo.lock")), &lock); err != nil {
		return nil, err
	}
	var packages []Package
	for _, crate := range lock.Package {
		if crate.Source == "" {
			continue // a member of the workspace
		}
		license := crateLicense(dir, crate.Name, crate.Version)
		packages = append(packages, Package{Ecosystem: "cargo", Name: crate.Name, Version: crate.Version, License: license})
	}
	return packages, nil
}

func crateLicense(dir, name, version string) string {
	home, _ := os.UserHomeDir() // without one, only vendored crates are found
	registry := filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo")), "registry", "src")
	folder := name + "-" + version
	for _, source := range slices.Concat(find(dir, "vendor/"+folder), find(dir, "vendor/"+name), find(registry, "*/"+folder)) {
		var manifest struct{ Package struct{ License string } }
		_ = toml.Unmarshal([]byte(read(source, "Cargo.toml")), &manifest) // a licence file may still tell
		license := cmp.Or(strings.ReplaceAll(manifest.Package.License, "/", " OR "), licenseIn(source))
		if license != "" {
			return license
		}
	}
	return ""
}
