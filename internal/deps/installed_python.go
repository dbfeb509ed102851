package deps

import (
	"bufio"
	"cmp"
	"fmt"
	"net/textproto"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func pythonPackages(dir string) ([]Package, error) {
	var own struct {
		Project struct {
			Name         string
			Dependencies []string
		}
	}
	if err := toml.Unmarshal([]byte(read(dir, "pyproject.toml")), &own); err != nil {
		return nil, fmt.Errorf("pyproject.toml: %w", err)
	}
	var packages []Package
	declared := strings.Join(append(own.Project.Dependencies, read(dir, "requirements.txt")), "\n")
	for _, name := range regexp.MustCompile(`(?m)^[A-Za-z0-9][\w.-]*`).FindAllString(declared, -1) {
		packages = append(packages, Package{Ecosystem: "python", Name: normalPythonName(name)})
	}
	for _, home := range distributionFolders(dir) {
		installed := distribution(home)
		if installed.Name != "" && installed.Name != normalPythonName(own.Project.Name) {
			packages = append(packages, installed)
		}
	}
	return packages, nil
}

func normalPythonName(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(name))
}

// distributionFolders looks in the project's virtual environments, and else in the active one.
func distributionFolders(dir string) []string {
	own := slices.Concat(find(dir, "*/lib/python*/site-packages/*.dist-info"), find(dir, "*/Lib/site-packages/*.dist-info"))
	active := os.Getenv("VIRTUAL_ENV")
	if len(own) > 0 || active == "" {
		return own
	}
	return find(active, "lib/python*/site-packages/*.dist-info")
}

func distribution(home string) Package {
	metadata := bufio.NewReader(strings.NewReader(read(home, "METADATA") + "\n\n"))
	header, _ := textproto.NewReader(metadata).ReadMIMEHeader() // it keeps the fields before a malformed one
	var classified []string
	for _, classifier := range header.Values("Classifier") {
		id := Identify(classifier)
		if strings.HasPrefix(classifier, "License ::") && id != "" {
			classified = append(classified, id)
		}
	}
	license := cmp.Or(
		header.Get("License-Expression"),
		strings.Join(classified, " OR "),
		strings.TrimPrefix(header.Get("License"), "UNKNOWN"),
		licenseIn(home),
		licenseIn(filepath.Join(home, "licenses")),
	)
	return Package{Ecosystem: "python", Name: normalPythonName(header.Get("Name")), Version: header.Get("Version"), License: license}
}
