package deps

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func cargoPackages(dir string) ([]Package, error) {
	data, err := readList(dir, "Cargo.lock")
	if err != nil {
		return nil, err
	}
	var lock struct {
		Package []struct{ Name, Version, Source string }
	}
	if err := toml.Unmarshal(data, &lock); err != nil {
		return nil, err
	}
	registry := filepath.Join(cargoHome(), "registry", "src")
	var packages []Package
	for _, crate := range lock.Package {
		if crate.Source == "" {
			continue // a member of the workspace
		}
		folder := crate.Name + "-" + crate.Version
		copies := findBelow(dir, "vendor/"+folder, "vendor/"+crate.Name)
		copies = append(copies, findBelow(registry, "*/"+folder)...)
		packages = append(packages, Package{Ecosystem: "cargo", Name: crate.Name, Version: crate.Version, License: crateLicense(copies)})
	}
	return packages, nil
}

func cargoHome() string {
	if dir := os.Getenv("CARGO_HOME"); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir() // without a home, only vendored crates are found
	return filepath.Join(home, ".cargo")
}

// crateLicense returns the first licence that one of a crate's copies states.
func crateLicense(copies []string) string {
	for _, dir := range copies {
		var manifest struct{ Package struct{ License string } }
		_ = toml.Unmarshal([]byte(readMetadata(dir, "Cargo.toml")), &manifest) // a licence file may still tell
		if manifest.Package.License != "" {
			return strings.ReplaceAll(manifest.Package.License, "/", " OR ") // older crates write MIT/Apache-2.0
		}
		if license := licenseIn(dir); license != "" {
			return license
		}
	}
	return ""
}
