package checkform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/zl/zl/internal/base/glob"
)

// settings says which changed files hold the settings of a form's tools.
type settings struct {
	tool   // the union of them all
	change Change
	named  []string
}

func (c Change) settingsOf(f form) settings {
	used := f.tools
	if f.opaque {
		used = append(slices.Clone(tools()), &otherSettings)
	}
	s := settings{change: c, named: f.named}
	for _, t := range used {
		s.files = append(s.files, t.files...)
		s.keys = append(s.keys, t.keys...)
		s.sections = append(s.sections, t.sections...)
		s.skipsIgnored = s.skipsIgnored || t.skipsIgnored
	}
	s.followReferences(f)
	return s
}

var (
	// extension matches a file that settings take further settings from.
	extension = text.Pattern(`(?:extends?|inherit_from|from|require)\W{1,12}?([\w.][\w./-]*\w)`)
	// mainSettings lists the usual files from which such references start.
	mainSettings = []string{
		"tsconfig.json", "eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", ".eslintrc", ".eslintrc.json",
		".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yml", "biome.json", "ruff.toml", ".ruff.toml", ".rubocop.yml",
	}
)

// followReferences adds the files that the old settings extend.
func (s *settings) followReferences(f form) {
	pending := slices.Clone(s.named)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(append(f.dirs, ".")))) {
		for _, name := range mainSettings {
			if s.hasOwnFile(name) {
				pending = append(pending, path.Join(dir, name))
			}
		}
	}
	for next := 0; next < min(len(pending), maxScripts); next++ {
		for _, found := range extension().FindAllStringSubmatch(s.change.Old(pending[next]), -1) {
			for _, ending := range []string{"", ".js", ".json"} {
				name := path.Join(path.Dir(pending[next]), found[1]+ending)
				// A plugin's settings import the plugin, which is the product.
				isSettings := !isCode(name) || hasWord(name, "config", "configs", "eslintrc")
				if isSettings && !isShared(name) && !slices.Contains(pending, name) && s.change.Old(name) != "" {
					pending = append(pending, name)
					s.named = append(s.named, name)
				}
			}
		}
	}
}

func isCode(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".py"}, path.Ext(name))
}

func (s *settings) hasOwnFile(name string) bool {
	return slices.ContainsFunc(s.files, func(pattern string) bool { return matches(pattern, path.Base(name)) })
}

// addTo adds the settings that a changed file holds to its part of the form.
func (s *settings) addTo(file *File, changed Path) {
	var pick func(source string) string
	switch name := path.Base(changed.Name); {
	case name == packageFile:
		pick = func(source string) string { return members(source, s.keys) }
	case isShared(name):
		pick = func(source string) string { return withoutComments(sectionsOf(name, source, s.sections, true)) }
	case s.hasOwnFile(name), slices.Contains(s.named, changed.Name), name == ".gitignore" && s.skipsIgnored && s.hidesChange(changed):
		pick = withoutComments
	}
	if pick == nil || s.goesWithItsFolder(changed) {
		return
	}
	was, now := pick(s.change.Old(changed.Name)), pick(s.change.New(changed.Name))
	// An empty file of a tool's own still hides the settings above it.
	if changed.Added && !isShared(changed.Name) {
		now = cmp.Or(now, "\n")
	}
	file.Was += was
	file.Now += now
}

// goesWithItsFolder recognises settings that the old form cannot have used, or that it could not do without.
func (s *settings) goesWithItsFolder(changed Path) bool {
	dir := path.Dir(changed.Name)
	if changed.Deleted {
		return !s.change.Exists(dir) || path.Base(changed.Name) == packageFile
	}
	if !changed.Added {
		return false
	}
	// A tsconfig is used only where it is named, or where there was none.
	if matches("[tj]sconfig*.json", path.Base(changed.Name)) {
		return true
	}
	return slices.ContainsFunc(s.change.Paths, func(other Path) bool {
		home := path.Dir(other.Name)
		isManifest := slices.Contains([]string{packageFile, "go.mod", "Cargo.toml"}, path.Base(other.Name))
		return other.Added && isManifest && home != "." && glob.Match([]string{home}, changed.Name)
	})
}

// hidesChange reports whether the new lines of a .gitignore cover a file of the change, which git goes on tracking.
func (s *settings) hidesChange(changed Path) bool {
	old := strings.Split(withoutComments(s.change.Old(changed.Name)), "\n")
	folder := strings.Split(changed.Name, "/")
	var added []gitignore.Pattern
	for _, line := range strings.Split(withoutComments(s.change.New(changed.Name)), "\n") {
		if !slices.Contains(old, line) {
			added = append(added, gitignore.ParsePattern(line, folder[:len(folder)-1]))
		}
	}
	ignored := gitignore.NewMatcher(added)
	return slices.ContainsFunc(s.change.Paths, func(other Path) bool {
		return !other.Deleted && ignored.Match(strings.Split(other.Name, "/"), false)
	})
}
