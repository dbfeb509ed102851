package toolchain

import (
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/toolchain/report"
)

// Conventions is what can be told of a toolchain's files and output without running it.
// The conventions of all toolchains are added together, and hold in every project.
type Conventions struct {
	// TestNames matches the files that a runner can be pointed at.
	TestNames []TestNames
	// TestSupport matches the helpers, data and snapshots that belong to tests.
	TestSupport Paths
	// TestSourceFolders names the folders in which source files, and no others, belong to tests.
	TestSourceFolders []string
	// PackageData names the folders whose files belong to the tests of the package just above.
	PackageData []string
	// Harness matches the files that decide which tests run, and how.
	Harness Paths
	// ModuleFiles names the files that list the code's needs and also bound which tests run.
	ModuleFiles []string
	// Interpreters names the programs whose first operand is a script.
	Interpreters []string
	// Artefacts matches what the tool drops into a tree by itself.
	Artefacts Paths
	// Output matches its reports, logs and build products.
	Output Paths

	// DependencyLists are the files from which dependencies are installed.
	DependencyLists []DependencyList
	// DependencyFolders names the ignored folders that hold installed dependencies.
	DependencyFolders []string
	// DependencyMarkers names the entries by which such a folder is known, whatever it is called.
	DependencyMarkers []string
	// DependencyCaches names the folders inside those that a replay must not inherit.
	DependencyCaches []string
	// HoldsProjectPath matches the installed files that may name the project by its absolute path.
	HoldsProjectPath func(name string) bool
	// BuildFolders names the ignored folders that hold the project's code in compiled form.
	BuildFolders []string

	// Messages says how to read the tool's errors and reports.
	Messages report.Dialect
	// IDSeparators lists what stands between the parts of a test's id.
	IDSeparators []string
}

// Paths matches slash-separated paths. It has no globs, since it is asked about every file of a project.
type Paths struct {
	Names        []string // whole file names
	NamePrefixes []string
	Extensions   []string // in lower case, with the dot
	Endings      []string // of the whole path
	Folders      []string // at any depth above the file
}

// TestNames matches test files by their stem, which is the name without its extension.
type TestNames struct {
	// Languages lists where the rule holds, by the names that Language gives.
	// A rule with neither languages nor extensions holds in every language that has no exclusive rule.
	Languages []string
	Exclusive bool
	// Extensions marks every file with one of them as a test.
	Extensions []string

	Stems    []string
	Prefixes []string
	Suffixes []string
	// Folders names the folders in which every file, directly, is a test.
	Folders []string
	// Trees names the folders in which a file at any depth is a test, unless its path there marks a helper or a fixture.
	Trees []string
}

// DependencyList is a file that names dependencies, with the command that installs them.
type DependencyList struct {
	File    string
	Install string
}

// Known returns the conventions of all toolchains together. Callers must not change them.
func Known() *Conventions { return known() }

var known = sync.OnceValue(func() *Conventions {
	var all Conventions
	for _, toolchain := range All() {
		all.add(toolchain.Conventions())
	}
	return &all
})

func (c *Conventions) add(more Conventions) {
	c.TestNames = append(c.TestNames, more.TestNames...)
	c.TestSupport.add(more.TestSupport)
	c.TestSourceFolders = union(c.TestSourceFolders, more.TestSourceFolders)
	c.PackageData = union(c.PackageData, more.PackageData)
	c.Harness.add(more.Harness)
	c.ModuleFiles = union(c.ModuleFiles, more.ModuleFiles)
	c.Interpreters = union(c.Interpreters, more.Interpreters)
	c.Artefacts.add(more.Artefacts)
	c.Output.add(more.Output)
	c.DependencyLists = union(c.DependencyLists, more.DependencyLists)
	c.DependencyFolders = union(c.DependencyFolders, more.DependencyFolders)
	c.DependencyMarkers = union(c.DependencyMarkers, more.DependencyMarkers)
	c.DependencyCaches = union(c.DependencyCaches, more.DependencyCaches)
	c.HoldsProjectPath = either(c.HoldsProjectPath, more.HoldsProjectPath)
	c.BuildFolders = union(c.BuildFolders, more.BuildFolders)
	c.Messages.Add(more.Messages)
	c.IDSeparators = union(c.IDSeparators, more.IDSeparators)
}

func (p *Paths) add(more Paths) {
	p.Names = union(p.Names, more.Names)
	p.NamePrefixes = union(p.NamePrefixes, more.NamePrefixes)
	p.Extensions = union(p.Extensions, more.Extensions)
	p.Endings = union(p.Endings, more.Endings)
	p.Folders = union(p.Folders, more.Folders)
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func either(first, second func(string) bool) func(string) bool {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return func(name string) bool { return first(name) || second(name) }
}

// Match reports whether any of the lists covers name.
func (p *Paths) Match(name string) bool {
	return p.matchesOwnName(name) || inFolder(name, p.Folders)
}

// Matcher is Match for one walk through many sorted names, whose folders it looks at once each.
func (p *Paths) Matcher() func(name string) bool {
	lastFolder, isCovered := "", false
	return func(name string) bool {
		if folder := name[:strings.LastIndexByte(name, '/')+1]; folder != lastFolder {
			lastFolder, isCovered = folder, inFolder(folder, p.Folders)
		}
		return isCovered || p.matchesOwnName(name)
	}
}

func (p *Paths) matchesOwnName(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return slices.Contains(p.Names, base) ||
		hasAnyPrefix(base, p.NamePrefixes) ||
		hasAnySuffix(name, p.Endings) ||
		len(p.Extensions) > 0 && slices.Contains(p.Extensions, Extension(base))
}

func inFolder(name string, folders []string) bool {
	for len(folders) > 0 {
		folder, rest, found := strings.Cut(name, "/")
		if !found {
			break
		}
		if slices.Contains(folders, folder) {
			return true
		}
		name = rest
	}
	return false
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func hasAnySuffix(s string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
