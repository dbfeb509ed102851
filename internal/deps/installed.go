package deps

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"go/build"
	"maps"
	"net/textproto"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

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
		if read := readers[path.Base(name)]; read != nil {
			packages, err := read(filepath.Join(root, path.Dir(name)))
			if err != nil {
				return nil, fault.Failed("invalid_file", "%s: %v", name, err).Then("correct %s", name)
			}
			all = append(all, packages...)
		}
	}
	slices.SortFunc(all, func(a, b Package) int {
		return cmp.Or(strings.Compare(a.Ecosystem, b.Ecosystem), strings.Compare(a.Name, b.Name), strings.Compare(b.Version, a.Version), strings.Compare(b.License, a.License))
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

func goPackages(dir string) ([]Package, error) {
	file, err := modfile.Parse("go.mod", []byte(read(dir, "go.mod")), nil)
	if err != nil {
		return nil, err
	}
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(append(filepath.SplitList(build.Default.GOPATH), "")[0], "pkg", "mod"))
	var packages []Package
	for _, required := range file.Require {
		source := required.Mod
		for _, replaced := range file.Replace {
			if replaced.Old.Path == source.Path && (replaced.Old.Version == "" || replaced.Old.Version == source.Version) {
				source = replaced.New
			}
		}
		escapedPath, _ := module.EscapePath(source.Path)
		escapedVersion, _ := module.EscapeVersion(source.Version)
		home := filepath.Join(cache, escapedPath+"@"+escapedVersion)
		if source.Version == "" {
			if home = source.Path; !filepath.IsAbs(home) {
				home = filepath.Join(dir, home)
			}
		}
		packages = append(packages, Package{"go", required.Mod.Path, required.Mod.Version, cmp.Or(licenseIn(filepath.Join(dir, "vendor", required.Mod.Path)), licenseIn(home))})
	}
	return packages, nil
}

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
	var packages []Package
	for _, name := range slices.Concat(slices.Collect(maps.Keys(own.Dependencies)), slices.Collect(maps.Keys(own.DevDependencies))) {
		if !strings.HasPrefix(own.Dependencies[name]+own.DevDependencies[name], "workspace:") {
			packages = append(packages, Package{Ecosystem: "npm", Name: name})
		}
	}
	var lock struct{ Packages map[string]npmManifest }
	_ = json.Unmarshal([]byte(read(dir, "package-lock.json")), &lock) // node_modules may still tell
	for at, entry := range lock.Packages {
		if i := strings.LastIndex(at, "node_modules/"); i >= 0 && !entry.Link {
			packages = append(packages, Package{"npm", at[i+len("node_modules/"):], entry.Version, string(entry.License)})
		}
	}
	return append(packages, nodeModules(dir, 0)...), nil
}

func nodeModules(dir string, depth int) []Package {
	var packages []Package
	for _, pattern := range []string{"*", "@*/*", ".pnpm/*/node_modules/*", ".pnpm/*/node_modules/@*/*"} {
		for _, home := range find(dir, "node_modules/"+pattern) {
			var m npmManifest
			if content := read(home, "package.json"); content != "" {
				_ = json.Unmarshal([]byte(content), &m) // an odd field leaves the others usable
				packages = append(packages, Package{"npm", cmp.Or(m.Name, filepath.Base(home)), m.Version, cmp.Or(string(cmp.Or(m.License, m.Licenses)), licenseIn(home))})
			}
			if info, err := os.Lstat(home); err == nil && info.IsDir() && depth < 16 {
				packages = append(packages, nodeModules(home, depth+1)...)
			}
		}
	}
	return packages
}

func cargoPackages(dir string) ([]Package, error) {
	var lock struct {
		Package []struct{ Name, Version, Source string }
	}
	if err := toml.Unmarshal([]byte(read(dir, "Cargo.lock")), &lock); err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	registry := filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo")), "registry", "src")
	var packages []Package
	for _, crate := range lock.Package {
		if crate.Source == "" {
			continue // a member of the workspace
		}
		found, folder := Package{Ecosystem: "cargo", Name: crate.Name, Version: crate.Version}, crate.Name+"-"+crate.Version
		for _, source := range slices.Concat(find(dir, "vendor/"+folder), find(dir, "vendor/"+crate.Name), find(registry, "*/"+folder)) {
			var manifest struct{ Package struct{ License string } }
			_ = toml.Unmarshal([]byte(read(source, "Cargo.toml")), &manifest)
			found.License = cmp.Or(found.License, strings.ReplaceAll(manifest.Package.License, "/", " OR "), licenseIn(source))
		}
		packages = append(packages, found)
	}
	return packages, nil
}

func pythonPackages(dir string) ([]Package, error) {
	normal := func(name string) string {
		return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(name))
	}
	var project struct {
		Project struct {
			Name         string
			Dependencies []string
		}
	}
	if err := toml.Unmarshal([]byte(read(dir, "pyproject.toml")), &project); err != nil {
		return nil, fmt.Errorf("pyproject.toml: %w", err)
	}
	var packages []Package
	declared := strings.Join(append(project.Project.Dependencies, read(dir, "requirements.txt")), "\n")
	for _, name := range regexp.MustCompile(`(?m)^[A-Za-z0-9][\w.-]*`).FindAllString(declared, -1) {
		packages = append(packages, Package{Ecosystem: "python", Name: normal(name)})
	}
	homes := slices.Concat(find(dir, "*/lib/python*/site-packages/*.dist-info"), find(dir, "*/Lib/site-packages/*.dist-info"))
	if active := os.Getenv("VIRTUAL_ENV"); active != "" && len(homes) == 0 {
		homes = find(active, "lib/python*/site-packages/*.dist-info")
	}
	for _, home := range homes {
		header, _ := textproto.NewReader(bufio.NewReader(strings.NewReader(read(home, "METADATA") + "\n\n"))).ReadMIMEHeader()
		var classified []string
		for _, classifier := range header.Values("Classifier") {
			if id := Identify(classifier); strings.HasPrefix(classifier, "License ::") && id != "" {
				classified = append(classified, id)
			}
		}
		license := cmp.Or(header.Get("License-Expression"), strings.Join(classified, " OR "), strings.TrimPrefix(header.Get("License"), "UNKNOWN"),
			licenseIn(home), licenseIn(filepath.Join(home, "licenses")))
		if name := normal(header.Get("Name")); name != "" && name != normal(project.Project.Name) {
			packages = append(packages, Package{"python", name, header.Get("Version"), license})
		}
	}
	return packages, nil
}
