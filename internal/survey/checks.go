// Package survey looks over a code base: what it is made of, and how it is tested.
package survey

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Source is a project to look at.
type Source struct {
	Files git.Tree
	// Read returns a file's text, or "" if there is none. It also sees ignored files.
	Read func(name string) string
}

type folder struct {
	Source
	dir string
}

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.Files.Get(path.Join(f.dir, name)) != "" })
}

func (f folder) read(name string) string { return f.Read(path.Join(f.dir, name)) }

// A detector returns the command that runs a folder's tests, or "".
type detector struct {
	name   string
	marker []string
	detect func(folder) string
}

func detectors() []detector {
	return []detector{
		{"go", []string{"go.mod"}, func(f folder) string { return when(f.has("go.mod"), "go test ./...") }},
		{"node", []string{"package.json"}, nodeTests},
		{"python", []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "requirements.txt"}, pythonTests},
		{"cargo", []string{"Cargo.toml"}, func(f folder) string { return when(f.has("Cargo.toml"), "cargo test") }},
		{"maven", []string{"pom.xml"}, func(f folder) string { return when(f.has("pom.xml"), wrapper(f, "mvnw", "mvn")+" test") }},
		{"gradle", []string{"build.gradle", "build.gradle.kts"}, func(f folder) string {
			return when(f.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"), wrapper(f, "gradlew", "gradle")+" test")
		}},
	}
}

// Checks detects the project's test commands: those of its root, and, for each
// kind of tool that the root lacks, those of its parts.
func Checks(source Source) map[string]planning.Check {
	checks := map[string]planning.Check{}
	add := func(tool, dir, run string) {
		name := "test"
		if _, taken := checks[name]; taken || dir != "" {
			name = text.Slug("test "+dir, 60)
		}
		if _, taken := checks[name]; taken {
			name += "-" + tool
		}
		check := planning.NewCheck(name, run)
		if dir != "" {
			check.Run = "cd " + shell.Quote(dir) + " && " + run
		}
		checks[name] = check
	}
	root := folder{Source: source}
	var lacking []detector
	for _, d := range detectors() {
		run := d.detect(root)
		if run != "" {
			add(d.name, "", run)
		}
		if run == "" || d.name == "go" { // ./... stops at a nested module
			lacking = append(lacking, d)
		}
	}
	if run := makeTests(root); run != "" && len(checks) == 0 {
		add("make", "", run)
		return checks
	}
	for _, d := range lacking {
		for _, dir := range parts(source.Files, d.marker) {
			part := folder{source, dir}
			if run := d.detect(part); run != "" && (d.name != "go" || hasFile(part, layout.Runnable)) {
				add(d.name, dir, run)
			}
		}
	}
	return checks
}

// parts lists the outermost folders, up to two deep, that hold one of the markers.
func parts(files git.Tree, markers []string) []string {
	var dirs []string
	for _, file := range files {
		dir := path.Dir(file.Path)
		sample := slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
			return slices.Contains([]string{".", "vendor", "third_party", "node_modules", "examples", "example", "docs", "tools"}, part)
		})
		if slices.Contains(markers, path.Base(file.Path)) && strings.Count(dir, "/") < 2 && !sample && !layout.Test(planning.Policy{}, file.Path) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return slices.Contains(dirs, path.Dir(dir)) })
}

func hasFile(f folder, match func(name string) bool) bool {
	return slices.ContainsFunc(f.Files, func(file git.File) bool {
		return (f.dir == "" || strings.HasPrefix(file.Path, f.dir+"/")) && match(file.Path)
	})
}

func when(condition bool, command string) string {
	if condition {
		return command
	}
	return ""
}

func wrapper(f folder, script, program string) string {
	if f.has(script) {
		return "./" + script
	}
	return program
}

func nodeTests(f folder) string {
	var pkg struct {
		PackageManager string `json:"packageManager"`
		Scripts        struct {
			Test string `json:"test"`
		} `json:"scripts"`
	}
	if json.Unmarshal([]byte(f.read("package.json")), &pkg) != nil || pkg.Scripts.Test == "" || strings.Contains(pkg.Scripts.Test, "no test specified") {
		return ""
	}
	top := folder{Source: f.Source}
	switch {
	case f.has("pnpm-lock.yaml") || top.has("pnpm-lock.yaml") || strings.HasPrefix(pkg.PackageManager, "pnpm"):
		return "pnpm test"
	case f.has("yarn.lock") || top.has("yarn.lock") || strings.HasPrefix(pkg.PackageManager, "yarn"):
		return "yarn test"
	}
	return "npm test"
}

func pythonTests(f folder) string {
	isRoot := f.dir == ""
	var tests []string
	for _, file := range f.Files {
		if name, inside := strings.CutPrefix(file.Path, f.dir+"/"); (inside || isRoot) && path.Ext(name) == ".py" && layout.Runnable(name) && !strings.Contains(name, "testdata/") {
			tests = append(tests, name)
		}
	}
	configured := f.has("pytest.ini", "conftest.py", "tests/conftest.py") || slices.ContainsFunc(
		[]string{"pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"},
		func(name string) bool { return strings.Contains(f.read(name), "pytest") })
	// Stray Python tests deep in another language's project are not its suite.
	ownsTests := f.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt") || len(parts(f.Files, []string{"pyproject.toml", "setup.py"})) == 0 &&
		slices.ContainsFunc(tests, func(name string) bool { return strings.Count(name, "/") < 2 || strings.HasPrefix(name, "tests/") })
	if !configured && (len(tests) == 0 || !ownsTests) {
		return ""
	}
	python := "python3"
	for _, venv := range []string{"venv", ".venv"} {
		if f.read(venv+"/pyvenv.cfg") != "" {
			python = venv + "/bin/python"
		}
	}
	if configured || slices.ContainsFunc(tests, func(name string) bool { return !strings.Contains(f.read(name), "TestCase") }) {
		return python + " -m pytest"
	}
	// unittest looks only into packages.
	if dir := path.Dir(tests[0]); dir != "." && !f.has(dir+"/__init__.py") {
		return python + " -m unittest discover -s " + shell.Quote(dir)
	}
	return python + " -m unittest"
}

func makeTests(f folder) string {
	makefile := f.read("GNUmakefile") + f.read("Makefile") + f.read("makefile")
	for _, target := range []string{"test", "check"} {
		if regexp.MustCompile(`(?m)^` + target + `\s*:([^=]|$)`).MatchString(makefile) {
			return "make " + target
		}
	}
	return ""
}

// Installs lists the commands that fetch the dependencies which a project's lock files name, from the folder above prefix.
func Installs(files git.Tree, prefix string) []string {
	var commands []string
	for _, known := range [][2]string{{"package-lock.json", "npm ci"}, {"pnpm-lock.yaml", "corepack enable && pnpm install --frozen-lockfile"},
		{"yarn.lock", "corepack enable && yarn install"}, {"requirements.txt", "python3 -m pip install -r requirements.txt"}} {
		if files.Get(known[0]) != "" {
			commands = append(commands, when(prefix != "", "cd "+shell.Quote(prefix)+" && ")+known[1])
		}
	}
	return commands
}
