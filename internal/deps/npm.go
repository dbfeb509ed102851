package deps

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	nodeModules = "node_modules/"
	// maxNodeModulesDepth is how far the search follows node_modules within node_modules.
	maxNodeModulesDepth = 16
)

// npmManifest is a package.json, or an entry of a package-lock.json.
type npmManifest struct {
	Name            string
	Version         string
	License         npmLicense
	Licenses        npmLicense
	Link            bool
	Dependencies    map[string]string
	DevDependencies map[string]string
}

// npmLicense accepts the string, the object and the list that packages have used over the years. Any other is unknown.
type npmLicense string

func (l *npmLicense) UnmarshalJSON(data []byte) error {
	*l = npmLicense(parseNPMLicense(data))
	return nil
}

func parseNPMLicense(data []byte) string {
	var name string
	if err := json.Unmarshal(data, &name); err == nil {
		return name
	}
	var object struct{ Type string }
	if err := json.Unmarshal(data, &object); err == nil {
		return object.Type
	}
	var list []json.RawMessage
	if err := json.Unmarshal(data, &list); err != nil {
		return ""
	}
	var choices []string
	for _, item := range list {
		if choice := parseNPMLicense(item); choice != "" {
			choices = append(choices, choice)
		}
	}
	return strings.Join(choices, " OR ")
}

func npmPackages(dir string) ([]Package, error) {
	declared, err := declaredNPMPackages(dir)
	if err != nil {
		return nil, err
	}
	locked, err := lockedNPMPackages(dir)
	if err != nil {
		return nil, fmt.Errorf("package-lock.json: %w", err)
	}
	packages := append(declared, locked...)
	return append(packages, installedNPMPackages(dir, 0)...), nil
}

func declaredNPMPackages(dir string) ([]Package, error) {
	data, err := readList(dir, "package.json")
	if err != nil {
		return nil, err
	}
	var manifest npmManifest
	if err := json.Unmarshal(data, &manifest); err != nil {
		return nil, err
	}
	var packages []Package
	for _, list := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
		for name := range list {
			wanted := cmp.Or(manifest.Dependencies[name], manifest.DevDependencies[name])
			if !strings.HasPrefix(wanted, "workspace:") {
				packages = append(packages, Package{Ecosystem: "npm", Name: name})
			}
		}
	}
	return packages, nil
}

func lockedNPMPackages(dir string) ([]Package, error) {
	data, err := readList(dir, "package-lock.json")
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var lock struct{ Packages map[string]npmManifest }
	err = json.Unmarshal(data, &lock)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed { // a field of an odd type leaves the others usable
		return nil, err
	}
	var packages []Package
	for folder, entry := range lock.Packages {
		at := strings.LastIndex(folder, nodeModules)
		if at < 0 || entry.Link {
			continue // the project's own
		}
		name := folder[at+len(nodeModules):]
		packages = append(packages, Package{Ecosystem: "npm", Name: name, Version: entry.Version, License: string(entry.License)})
	}
	return packages, nil
}

func installedNPMPackages(dir string, depth int) []Package {
	var packages []Package
	homes := findBelow(filepath.Join(dir, nodeModules), "*", "@*/*", ".pnpm/*/node_modules/*", ".pnpm/*/node_modules/@*/*")
	for _, home := range homes {
		if found, ok := npmPackageIn(home); ok {
			packages = append(packages, found)
		}
		info, err := os.Lstat(home) // a link leads to a package that is found at its real place
		if err == nil && info.IsDir() && depth < maxNodeModulesDepth {
			packages = append(packages, installedNPMPackages(home, depth+1)...)
		}
	}
	return packages
}

// npmPackageIn reports false for what has no package.json, such as node_modules/.bin.
func npmPackageIn(home string) (Package, bool) {
	info, err := os.Stat(filepath.Join(home, "package.json"))
	absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if absent || err == nil && info.Size() == 0 {
		return Package{}, false
	}
	var manifest npmManifest
	_ = json.Unmarshal([]byte(readMetadata(home, "package.json")), &manifest) // an odd field leaves the others usable
	license := string(cmp.Or(manifest.License, manifest.Licenses))
	if license == "" {
		license = licenseIn(home)
	}
	name := cmp.Or(manifest.Name, filepath.Base(home))
	return Package{Ecosystem: "npm", Name: name, Version: manifest.Version, License: license}, true
}
