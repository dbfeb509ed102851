package survey

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain"
)

type pyproject struct {
	Project struct {
		Name         string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	// A group's item is a requirement, or a table that includes another group.
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			DevDependencies []string `toml:"dev-dependencies"`
			Workspace       *struct{ Members, Exclude []string }
		}
	}
}

func readPyproject(source Source, dir string) pyproject {
	var project pyproject
	_ = toml.Unmarshal([]byte(source.Read(path.Join(dir, "pyproject.toml"))), &project) // the installer names the fault
	return project
}

var requirementName = text.Pattern(`^[\w.-]+`)

// distributionName returns the name in a requirement, spelt so that equal names compare equal.
func distributionName(requirement string) string {
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(requirementName().FindString(requirement)))
}

func (p pyproject) group(name string) []string {
	var requirements []string
	for _, item := range p.Groups[name] {
		if requirement, ok := item.(string); ok {
			requirements = append(requirements, requirement)
		}
	}
	return requirements
}

// needs lists the names of all that a project may install.
func (p pyproject) needs() []string {
	requirements := slices.Concat(p.Project.Dependencies, p.Tool.UV.DevDependencies)
	for _, extra := range p.Project.Extras {
		requirements = append(requirements, extra...)
	}
	for name := range p.Groups {
		requirements = append(requirements, p.group(name)...)
	}
	for i, requirement := range requirements {
		requirements[i] = distributionName(requirement)
	}
	return requirements
}

func bringsPytest(requirements []string) bool {
	return slices.ContainsFunc(requirements, func(requirement string) bool { return strings.HasPrefix(requirement, "pytest") })
}

// uvPytestFlags returns what makes uv install pytest in a new environment. It reports false if the project does not list pytest.
func (p pyproject) uvPytestFlags() (flags string, listed bool) {
	if bringsPytest(slices.Concat(p.Project.Dependencies, p.Tool.UV.DevDependencies, p.group("dev"))) {
		return "", true
	}
	for _, name := range slices.Concat([]string{"tests", "test"}, slices.Sorted(maps.Keys(p.Groups))) {
		if bringsPytest(p.group(name)) {
			return " --group " + shell.Quote(name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Project.Extras)) {
		if bringsPytest(p.Project.Extras[name]) {
			return " --extra " + shell.Quote(name), true
		}
	}
	return " --with pytest", false
}

// detectedPython matches a detected command: its folder, its environment, its runner and that one's arguments.
var detectedPython = text.Pattern(`^(cd (.+) && )?(?:(\.?venv)/bin/python|python3) -m (pytest|unittest)(.*)$`)

// portablePython rewrites a detected Python command so that it also works where no environment has been made yet.
func portablePython(source Source, command string) string {
	match := detectedPython().FindStringSubmatch(command)
	if match == nil {
		return command
	}
	changeFolder := match[1]
	dir := path.Clean(strings.Trim(match[2], "'"))
	environment := match[3]
	runner := match[4]
	arguments := match[5]

	// Who has pytest and no environment in the project is not using the manager, which would download one.
	worksAnywhere := environment == "" && runner == "pytest" && source.Installed("pytest")
	managedBy := func(tool string) bool {
		return !worksAnywhere && source.Files.Get(path.Join(dir, tool+".lock")) != "" && source.Installed(tool)
	}
	call := "python -m unittest" + arguments
	flags := ""
	if runner == "pytest" {
		call = "pytest" + arguments
		flags, _ = readPyproject(source, dir).uvPytestFlags()
	}
	switch {
	case managedBy("uv"):
		return changeFolder + "uv run" + flags + " " + call
	case managedBy("poetry"):
		return changeFolder + "poetry run " + call
	case environment != "":
		return changeFolder + `PATH="$PWD/` + environment + `/bin:$PATH" python3 -m ` + runner + arguments
	}
	return command
}

var environmentFirst = text.Pattern(`PATH="\$PWD/(\.?venv)/bin:\$PATH" python3`)

// CommandHere says what a command that prefers a virtual environment comes to where there is one.
func CommandHere(command string) (here string, differs bool) {
	here = environmentFirst().ReplaceAllString(command, "$1/bin/python")
	return here, here != command
}

func readUVWorkspace(source Source) workspace {
	root := readPyproject(source, ".")
	listed := root.Tool.UV.Workspace
	if listed == nil || !source.Installed("uv") {
		return workspace{}
	}
	dirs := append(members(source.Files, "pyproject.toml", excluding(listed.Members, listed.Exclude)), ".")
	w := workspace{
		label: "python",
		runsTool: func(command string) bool {
			return !strings.HasPrefix(command, "cd ") && detectedPython().MatchString(command)
		},
	}
	for _, dir := range dirs {
		project := readPyproject(source, dir)
		p := workspacePackage{dir: dir, name: distributionName(project.Project.Name), needs: project.needs()}
		if slices.ContainsFunc(filesOf(source.Files, dir, dirs, ".py"), toolchain.Runnable) {
			flags, listed := project.uvPytestFlags()
			if !listed {
				flags, _ = root.uvPytestFlags()
			}
			p.run = "uv run --all-packages" + flags + " pytest " + shell.Join(pytestOperands(dir, dirs))
		}
		if dir == "." { // the root's tests can import every member
			for _, member := range w.packages {
				p.needs = append(p.needs, member.name)
			}
		}
		w.packages = append(w.packages, p)
	}
	return w
}

// pytestOperands points pytest at one package's tests.
func pytestOperands(dir string, packageDirs []string) []string {
	if dir != "." {
		return []string{dir}
	}
	var ignored []string
	for _, other := range packageDirs {
		if other != "." {
			ignored = append(ignored, "--ignore="+other)
		}
	}
	return ignored
}
