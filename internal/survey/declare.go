package survey

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// mostPackageChecks is where starting a runner for each package costs more than one run of them all.
const mostPackageChecks = 40

// workspace is a set of packages that one tool manages.
type workspace struct {
	// label ends the name of a check whose folder already has one.
	label    string
	packages []workspacePackage
	// runsTool recognises the detected commands for which the packages' checks stand in.
	runsTool func(command string) bool
}

type workspacePackage struct {
	// dir is "." for a package at the root.
	dir  string
	name string
	// needs holds the names of its dependencies, of which some are packages of the workspace.
	needs []string
	// run is empty for a package without tests.
	run string
}

// ChecksToDeclare returns the checks that zl init writes down. Unlike those of Checks they outlast this checkout,
// so none relies on an untracked environment, and the packages of a workspace have one each.
func ChecksToDeclare(source Source) map[string]planning.Check {
	checks := Checks(source)
	for _, read := range []func(Source) workspace{readNodeWorkspace, readUVWorkspace, readCargoWorkspace, readGoWorkspace} {
		read(source).split(checks)
	}
	for name, check := range checks {
		check.Run = portablePython(source, check.Run)
		checks[name] = check
	}
	return checks
}

// split puts a check for each package in the place of the tool's own, where that helps.
func (w workspace) split(checks map[string]planning.Check) {
	tested := slices.DeleteFunc(slices.Clone(w.packages), func(p workspacePackage) bool { return p.run == "" })
	if len(tested) == 0 || len(w.packages) < 2 {
		return
	}
	coveredAtRoot := slices.ContainsFunc(slices.Collect(maps.Values(checks)), func(c planning.Check) bool { return w.runsTool(c.Run) })
	if coveredAtRoot && len(tested) > mostPackageChecks {
		return
	}
	maps.DeleteFunc(checks, func(_ string, check planning.Check) bool { return w.replaces(check.Run) })
	for _, p := range tested {
		name := text.Slug("test "+p.dir, maxCheckName)
		for checks[name].Run != "" {
			name += "-" + w.label
		}
		check := planning.NewCheck(name, p.run)
		check.Paths = w.pathsOf(p)
		checks[name] = check
	}
}

func (w workspace) replaces(command string) bool {
	if w.runsTool(command) {
		return true
	}
	return slices.ContainsFunc(w.packages, func(p workspacePackage) bool {
		rest, inPackage := strings.CutPrefix(command, inFolder(p.dir, ""))
		return inPackage && w.runsTool(rest)
	})
}

// dependenciesOf lists the packages that one needs, however indirectly, each after those that it needs itself.
// The package itself comes last.
func (w workspace) dependenciesOf(start workspacePackage) []workspacePackage {
	var ordered []workspacePackage
	visited := map[string]bool{}
	var visit func(workspacePackage)
	visit = func(p workspacePackage) {
		visited[p.dir] = true
		for _, other := range w.packages {
			if !visited[other.dir] && other.name != "" && slices.Contains(p.needs, other.name) {
				visit(other)
			}
		}
		ordered = append(ordered, p)
	}
	visit(start)
	return ordered
}

// pathsOf covers a package, those that it needs, and every file outside the packages, since any of these may be shared.
func (w workspace) pathsOf(p workspacePackage) []string {
	var needed []string
	for _, dependency := range w.dependenciesOf(p) {
		needed = append(needed, dependency.dir)
	}
	var included, excluded []string
	for _, other := range w.packages {
		holdsNeeded := slices.ContainsFunc(needed, func(dir string) bool { return strings.HasPrefix(dir, other.dir+"/") })
		switch {
		case other.dir == ".":
		case slices.Contains(needed, other.dir):
			included = append(included, other.dir)
		case !holdsNeeded:
			excluded = append(excluded, "!"+other.dir)
		}
	}
	if len(excluded) == 0 {
		return []string{"**"}
	}
	return slices.Concat([]string{"**"}, included, excluded)
}

// members lists the folders that hold a marker file and that a workspace's patterns match. A pattern with "!" leaves folders out.
func members(files git.Tree, marker string, patterns []string) []string {
	var dirs []string
	for _, file := range files {
		dir := path.Dir(file.Path)
		if path.Base(file.Path) != marker || dir == "." || strings.Contains(dir, "node_modules") {
			continue
		}
		matched := false
		for _, pattern := range patterns {
			pattern, negated := strings.CutPrefix(pattern, "!")
			if matches, _ := doublestar.Match(glob.Clean(pattern), dir); matches { // a bad pattern matches nothing
				matched = !negated
			}
		}
		if matched {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func excluding(patterns, excluded []string) []string {
	for _, pattern := range excluded {
		patterns = append(patterns, "!"+pattern)
	}
	return patterns
}

// filesOf lists the files with an extension in a package's folder, less those of the packages inside it.
func filesOf(files git.Tree, dir string, packageDirs []string, extension string) []string {
	inside := func(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }
	var names []string
	for _, file := range files {
		if !strings.HasSuffix(file.Path, extension) || !inside(file.Path, dir) {
			continue
		}
		inNested := slices.ContainsFunc(packageDirs, func(other string) bool {
			return other != dir && other != "." && inside(other, dir) && inside(file.Path, other)
		})
		if !inNested {
			names = append(names, file.Path)
		}
	}
	return names
}
