package toolchain

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain/report"
)

// goTest is go test.
type goTest struct{}

func (goTest) Name() string { return "go" }

func (goTest) Conventions() Conventions {
	return Conventions{
		TestNames:         []TestNames{{Languages: []string{"Go"}, Exclusive: true, Suffixes: []string{"_test"}}},
		TestSupport:       Paths{Folders: []string{"testdata"}},
		PackageData:       []string{"testdata"},
		Harness:           Paths{Names: []string{"go.work"}},
		ModuleFiles:       []string{"go.mod"},
		Artefacts:         Paths{Names: []string{"coverage.out", "cover.out"}},
		Output:            Paths{Extensions: []string{".prof", ".test"}},
		DependencyFolders: []string{"vendor"},
		Messages:          report.Dialect{BuildErrors: []string{"[build failed]", "[setup failed]"}},
	}
}

func (goTest) Detection() Detection {
	return Detection{
		Label:      "go",
		Markers:    []string{"go.mod"},
		SkipsParts: true, // ./... stops at a nested module
		Command: func(folder Folder) string {
			if !folder.has("go.mod") || folder.Dir != "" && len(folder.testFiles()) == 0 {
				return ""
			}
			return "go test ./..."
		},
	}
}

// CleanEnv turns off the result cache, which does not notice changes to the programs that a test executes.
// GOFLAGS also reaches a go test inside make or a script.
func (goTest) CleanEnv(ctx context.Context, project Project, env Env) Env {
	if !project.HasExtension(".go") {
		return env
	}
	flags := env.Get("GOFLAGS")
	if flags == "" {
		// Setting the variable would hide what go env -w stored.
		cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
		cmd.Env = env.With("GOTOOLCHAIN", "local")
		stored, _ := cmd.Output() // without Go nothing is stored
		flags = string(stored)
	}
	kept := slices.DeleteFunc(goFlagsEntry().FindAllString(flags, -1), func(flag string) bool {
		return slices.Contains([]string{"run", "skip", "short", "count", "list", "exec", "overlay", "failfast", "c", "n"}, goFlagName(flag))
	})
	// These make the snapshot libraries write what they should compare.
	env = withoutVariables(env, "UPDATE_SNAPS", "UPDATE_SNAPSHOTS", "UPDATE_GOLDEN", "GOLDIE_UPDATE", testPackagesVariable)
	return env.With("GOFLAGS", strings.Join(append(kept, "-count=1"), " "))
}

var goFlagsEntry = text.Pattern(`'[^']*'|"[^"]*"|\S+`)

// testPackagesVariable tells the shim which packages to put in the place of ./... , one to a line.
const testPackagesVariable = "ZL_TEST_PACKAGES"

// Select knows go test over all packages of the project's root.
func (goTest) Select(project Project, command string) (Selection, bool) {
	members := testMembers(project.Dir, command, 0)
	if slices.ContainsFunc(members, member.changesDir) {
		return Selection{}, false
	}
	withFlags := func(flags ...string) (string, bool) {
		return selectionFrom(project.Dir, members, func(m member) (string, bool) {
			if hidesGoTestOfAll(project.Dir, m) {
				return listVariable(testPackagesVariable, packagesPlaceholder) + " " + m.text, true
			}
			return narrowGoTest(m, flags)
		})
	}
	template, ok := withFlags()
	if !ok {
		return Selection{}, false
	}
	byName := func(names []string) string {
		named, _ := withFlags("-run", goRunPattern(names))
		return named
	}
	return Selection{Template: template, ByName: byName}, true
}

// hidesGoTestOfAll reports whether a member is a script whose only runners are go test over all packages of the root.
func hidesGoTestOfAll(root string, m member) bool {
	runners := m.hiddenRunners(root)
	return len(runners) > 0 && !slices.ContainsFunc(runners, func(step Step) bool {
		return step.Dir != "." || step.Args[0] != "go" || !slices.Contains(step.Args, "./...") || slices.Contains(step.Args, "-C")
	})
}

// narrowGoTest puts the placeholder for packages in the place of ./... , and adds flags.
func narrowGoTest(m member, flags []string) (string, bool) {
	places := goFlagPlaces([]shell.Call{m.call})
	args := m.call.Args()
	at := slices.Index(args, "./...")
	if len(places) != 1 || places[0] != m.call[1] || at < 0 {
		return "", false
	}
	if args[at-1] == "-coverpkg" {
		return "", false
	}
	all := m.call[at]
	template := m.text[:all.Start] + packagesPlaceholder + m.text[all.End:]
	if len(flags) > 0 {
		template = insertAfter(template, places[0], flags...)
	}
	return template, true
}

// goRunPattern matches the named tests. A subtest runs as a part of its whole parent.
func goRunPattern(names []string) string {
	parents := make([]string, len(names))
	for i, name := range names {
		parent, _, _ := strings.Cut(name, "/")
		parents[i] = regexp.QuoteMeta(parent)
	}
	return "^(" + strings.Join(parents, "|") + ")$"
}

// AffectedPackages finds the packages whose tests import, however indirectly, the package of one of the files.
func (goTest) AffectedPackages(ctx context.Context, project Project, files []string) []string {
	var dirs []string
	for _, name := range files {
		if path.Ext(name) != ".go" {
			return nil
		}
		dirs = append(dirs, path.Dir(name))
	}
	packages, ok := listGoPackages(ctx, project.Dir)
	if !ok {
		return nil
	}
	changed := map[string]bool{}
	for _, pkg := range packages {
		changed[pkg.importPath] = slices.Contains(dirs, pkg.dir)
	}
	for _, pkg := range packages {
		if slices.ContainsFunc(pkg.deps, func(dep string) bool { return changed[dep] }) {
			dirs = append(dirs, pkg.dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

type goPackage struct {
	dir        string
	importPath string
	deps       []string
}

func listGoPackages(ctx context.Context, root string) (packages []goPackage, ok bool) {
	const row = "{{.Dir}}\t{{.ImportPath}}\t{{join .Deps \"\\t\"}}"
	cmd := exec.CommandContext(ctx, "go", "list", "-e", "-test", "-f", row, "./...")
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "PWD="+root)
	out, err := cmd.Output()
	if err != nil {
		return nil, false
	}
	for line := range strings.Lines(text.Decode(out)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		dir, err := filepath.Rel(root, fields[0])
		if err != nil || len(fields) < 2 {
			return nil, false
		}
		packages = append(packages, goPackage{dir: filepath.ToSlash(dir), importPath: fields[1], deps: fields[2:]})
	}
	return packages, true
}

// PrepareReplay turns vet off, since a replay asks what the tests do and not whether vet likes the old files.
func (goTest) PrepareReplay(_ context.Context, replay *Replay) {
	if replay.Project.HasExtension(".go") && !replay.ForWork {
		replay.Env = replay.Env.With("GOFLAGS", replay.Env.Get("GOFLAGS")+" -vet=off")
	}
}

var goIgnoreDirective = text.Pattern(`(?m)^ignore\s*(\([^)]*\)|.*)`)

// RestoreSettings leaves a go.mod that was added below the root to be removed, since a new module takes its packages out of ./... .
func (goTest) RestoreSettings(file SettingsFile) (string, bool) {
	if file.Name != "go.mod" || file.Added && !file.AtRoot {
		return "", false
	}
	return copyParts(file.Old, file.New, matchesOf(goIgnoreDirective), ""), true
}
