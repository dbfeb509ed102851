package main

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	npmScope    = "@zl/"
	description = "Decides whether an AI coding agent's work is done, from checks that it runs itself"
)

//go:embed launcher.js
var launcher []byte

// manifest is a package.json. It has no scripts, so installing runs nothing.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Repository  string            `json:"repository"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Bin         map[string]string `json:"bin,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
}

// npmVersion turns a tag into a version that npm takes. Any other name, such as a commit's, becomes a prerelease.
func npmVersion(version string) string {
	if regexp.MustCompile(`^v?\d+\.\d+\.\d+`).MatchString(version) {
		return strings.TrimPrefix(version, "v")
	}
	return "0.0.0-build-" + version
}

// writeNPMPackages writes a package for each platform, and the launcher, with which npm installs the one that fits.
func writeNPMPackages(version string, builds []build, dist string) error {
	common := manifest{Version: npmVersion(version), Description: description, License: "Apache-2.0", Repository: homePage}
	main := common
	main.Name = npmScope + "zl"
	main.Bin = map[string]string{"zl": "bin/zl.js"}
	main.Optional = map[string]string{}
	inNode := strings.NewReplacer("windows", "win32", "amd64", "x64")
	var licence file
	for _, b := range builds {
		program, err := os.ReadFile(filepath.Join(b.folder, b.program()))
		if err != nil {
			return err
		}
		terms, err := os.ReadFile(filepath.Join(b.folder, "LICENSE"))
		if err != nil {
			return err
		}
		licence = file{name: "package/LICENSE", content: terms}
		platform := common
		platform.OS = []string{inNode.Replace(b.os)}
		platform.CPU = []string{inNode.Replace(b.arch)}
		platform.Name = main.Name + "-" + platform.OS[0] + "-" + platform.CPU[0]
		main.Optional[platform.Name] = common.Version
		if err := platform.write(dist, licence, file{name: "package/bin/" + b.program(), content: program, executable: true}); err != nil {
			return err
		}
	}
	return main.write(dist, licence, file{name: "package/bin/zl.js", content: launcher, executable: true})
}

func (m manifest) write(dist string, files ...file) error {
	described, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	data, err := tarGz(append([]file{{name: "package/package.json", content: described}}, files...))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dist, "npm"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, "npm", strings.TrimPrefix(m.Name, npmScope)+"-"+m.Version+".tgz"), data, 0o644)
}
