package deps

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// npmLicense accepts the string, the object and the list that packages have used over the years.
type npmLicense string

func (l *npmLicense) UnmarshalJSON(data []byte) error {
	var name string
	var object struct{ Type string }
	var list []npmLicense
	switch {
	case json.Unmarshal(data, &name) == nil:
	case json.Unmarshal(data, &object) == nil:
		name = object.Type
	case json.Unmarshal(data, &list) == nil:
		for _, item := range list {
			name = strings.TrimPrefix(name+" OR "+string(item), " OR ")
		}
	}
	*l = npmLicense(name)
	return nil
}

type npmManifest struct {
	Name, Version                 string
	License, Licenses             npmLicense
	Link                          bool
	Dependencies, DevDependencies map[string]string
}

func npmPackages(dir string) ([]Package, error) {
	var own npmManifest
	if err := json.Unmarshal([]byte(read(dir, "package.json")), &own); err != nil {
		return nil, err
	}
	var declared []Package
	for _, list := range []map[string]string{own.Dependencies, own.DevDependencies} {
		for name, version := range list {
			if !strings.HasPrefix(version, "workspace:") {
				declared = append(declared, Package{Ecosystem: "npm", Name: name})
			}
		}
	}
	return slices.Concat(declared, lockedPackages(dir), nodeModules(dir, 0)), nil
}

func lockedPackages(dir string) []Package {
	const folder = "node_modules/"
	var lock struct{ Packages map[string]npmManifest }
	_ = json.Unmarshal([]byte(read(dir, "package-lock.json")), &lock) // node_modules may still tell
	var packages []Package
	for place, entry := range lock.Packages {
		at := strings.LastIndex(place, folder)
		if at >= 0 && !entry.Link {
			name := place[at+len(folder):]
			packages = append(packages, Package{Ecosystem: "npm", Name: name, Version: entry.Version, License: string(entry.License)})
		}
	}
	return packages
}

func nodeModules(dir string, depth int) []Package {
	const deepest = 16
	var packages []Package
	for _, pattern := range []string{"*", "@*/*", ".pnpm/*/node_modules/*", ".pnpm/*/node_modules/@*/*"} {
		for _, home := range find(dir, "node_modules/"+pattern) {
			if content := read(home, "package.json"); content != "" {
				packages = append(packages, nodeModule(home, content))
			}
			info, err := os.Lstat(home)
			if err == nil && info.IsDir() && depth < deepest {
				packages = append(packages, nodeModules(home, depth+1)...)
			}
		}
	}
	return packages
}

func nodeModule(home, content string) Package {
	var manifest npmManifest
	_ = json.Unmarshal([]byte(content), &manifest) // an odd field leaves the others usable
	return Package{
		Ecosystem: "npm",
		Name:      cmp.Or(manifest.Name, filepath.Base(home)),
		Version:   manifest.Version,
		License:   cmp.Or(string(manifest.License), string(manifest.Licenses), licenseIn(home)),
	}
}
