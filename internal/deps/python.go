package deps

import (
	"bufio"
	"cmp"
	"fmt"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/pelletier/go-toml/v2"
)

// requirementName matches the name with which a line of requirements starts.
var requirementName = text.Pattern(`(?m)^[A-Za-z0-9][\w.-]*`)

var pythonSeparators = strings.NewReplacer("_", "-", ".", "-")

// pythonProject is the project table of a pyproject.toml.
type pythonProject struct {
	Name         string
	Dependencies []string
}

func pythonPackages(dir string) ([]Package, error) {
	project, err := readPythonProject(dir)
	if err != nil {
		return nil, fmt.Errorf("pyproject.toml: %w", err)
	}
	requirements, err := readList(dir, "requirements.txt")
	if err != nil {
		return nil, err
	}
	var packages []Package
	declared := strings.Join(append(project.Dependencies, string(requirements)), "\n")
	for _, name := range requirementName().FindAllString(declared, -1) {
		packages = append(packages, Package{Ecosystem: "python", Name: normalPythonName(name)})
	}
	for _, distInfo := range findDistInfos(dir) {
		installed := pythonPackageIn(distInfo)
		if installed.Name != "" && installed.Name != normalPythonName(project.Name) {
			packages = append(packages, installed)
		}
	}
	return packages, nil
}

func readPythonProject(dir string) (pythonProject, error) {
	data, err := readList(dir, "pyproject.toml")
	if err != nil {
		return pythonProject{}, err
	}
	var file struct{ Project pythonProject }
	if err := toml.Unmarshal(data, &file); err != nil {
		return pythonProject{}, err
	}
	return file.Project, nil
}

// findDistInfos looks in the virtual environments inside dir, and failing those in the active one.
func findDistInfos(dir string) []string {
	found := findBelow(dir, "*/lib/python*/site-packages/*.dist-info", "*/Lib/site-packages/*.dist-info")
	if active := os.Getenv("VIRTUAL_ENV"); active != "" && len(found) == 0 {
		return findBelow(active, "lib/python*/site-packages/*.dist-info")
	}
	return found
}

// pythonPackageIn describes an installed package. Its name is empty if the folder is only left over from one.
func pythonPackageIn(distInfo string) Package {
	metadata, err := readList(distInfo, "METADATA")
	if err != nil {
		name, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(distInfo), ".dist-info"), "-")
		return Package{Ecosystem: "python", Name: normalPythonName(name), Version: version}
	}
	reader := textproto.NewReader(bufio.NewReader(strings.NewReader(string(metadata) + "\n\n")))
	header, _ := reader.ReadMIMEHeader() // the fields before a malformed one are usable
	return Package{
		Ecosystem: "python",
		Name:      normalPythonName(header.Get("Name")),
		Version:   header.Get("Version"),
		License:   pythonLicense(distInfo, header),
	}
}

func pythonLicense(distInfo string, header textproto.MIMEHeader) string {
	var classified []string
	for _, classifier := range header.Values("Classifier") {
		if !strings.HasPrefix(classifier, "License ::") {
			continue
		}
		if id := Identify(classifier); id != "" {
			classified = append(classified, id)
		}
	}
	ownWords := strings.TrimPrefix(header.Get("License"), "UNKNOWN")
	if stated := cmp.Or(header.Get("License-Expression"), strings.Join(classified, " OR "), ownWords); stated != "" {
		return stated
	}
	if license := licenseIn(distInfo); license != "" {
		return license
	}
	return licenseIn(filepath.Join(distInfo, "licenses"))
}

func normalPythonName(name string) string {
	return strings.ToLower(pythonSeparators.Replace(name))
}
