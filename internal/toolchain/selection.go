package toolchain

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
)

// The placeholders of a selection's template.
const (
	filesPlaceholder    = "{files}"
	packagesPlaceholder = "{packages}"
)

// Selection runs some of a check's tests. Its targets are test files or package folders, relative to the project.
// Nil targets stand for all tests, and the zero Selection never gives any others.
type Selection struct {
	// Template holds {files} or {packages}. It need not hold the rest of the check's command, such as a linter.
	Template string
	// ByName returns the template for only the tests with these names, as reports give them. It may be nil.
	ByName func(names []string) string
	// All runs every test, without the rest of the check's command. It may be empty.
	All string
	// AllFollowsHarness says that All is resolved when it runs, so that it also serves a variant with other scripts.
	AllFollowsHarness bool
	// OnlyFilters says that a target never runs unless the check's own command would run it too.
	OnlyFilters bool
	// Compose, if it is set, makes the command in place of Template, for a runner that takes no paths.
	Compose func(targets, names []string) string
}

// Select returns the check's own selection, or else that of the first toolchain that has one.
func Select(project Project, check planning.Check) Selection {
	if check.Select != "" {
		return Selection{Template: check.Select}
	}
	for _, selector := range implementing[Selector]() {
		if selection, ok := selector.Select(project, check.Run); ok {
			return selection
		}
	}
	return Selection{}
}

func (s Selection) takesFiles() bool { return strings.Contains(s.Template, filesPlaceholder) }

// TakesPackages reports whether the targets are folders.
func (s Selection) TakesPackages() bool { return strings.Contains(s.Template, packagesPlaceholder) }

// Holding returns the targets that hold the given test files, or nil if any test might depend on one of them.
func (s Selection) Holding(files []string) []string {
	if s.Template == "" {
		return nil
	}
	var targets []string
	for _, name := range files {
		target := s.targetOf(name)
		if target == "" {
			return nil
		}
		targets = append(targets, target)
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (s Selection) targetOf(name string) string {
	if git.IsAbove(name) {
		return ""
	}
	if s.takesFiles() {
		if Runnable(name) {
			return name
		}
		return ""
	}
	for _, folder := range Known().PackageData {
		if owner, _, found := strings.Cut("./"+name, "/"+folder+"/"); found {
			return path.Clean(owner)
		}
	}
	if Runnable(name) {
		return path.Dir(name)
	}
	return ""
}

// Affected returns the targets whose tests could notice a change to files.
func (s Selection) Affected(ctx context.Context, project Project, files []string) []string {
	if s.Template == "" || s.takesFiles() || slices.ContainsFunc(files, git.IsAbove) {
		return nil
	}
	for _, finder := range implementing[ImpactFinder]() {
		if targets := finder.AffectedPackages(ctx, project, files); targets != nil {
			return targets
		}
	}
	return nil
}

// Command returns what runs the tests in targets. Given names, it runs only those tests, where the runner can.
func (s Selection) Command(targets []string, names ...string) string {
	if s.Compose != nil {
		return s.Compose(targets, names)
	}
	template := s.Template
	if len(names) > 0 && s.ByName != nil {
		template = s.ByName(names)
	}
	words := make([]string, len(targets))
	for i, target := range targets {
		words[i] = strings.TrimSuffix("./"+target, "/.")
	}
	template = shell.Fill(template, packagesPlaceholder, words)
	return shell.Fill(template, filesPlaceholder, words)
}
