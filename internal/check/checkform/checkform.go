// Package checkform finds the form of a lint, type or build check: the scripts, recipes and settings that decide what it
// asks. Where a change has altered them, it gives the old form, so that this can run on the new code.
// In a check that runs tests, the form is that of the lint and type steps beside the test runner. It runs nothing itself.
package checkform

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Version reads one version of a project. An absent file has no text.
type Version func(name string) string

// Path is a file that a change has touched.
type Path struct {
	Name           string
	Added, Deleted bool
}

// Change is a change to a project.
type Change struct {
	Paths    []Path
	Old, New Version
	// Exists reports whether the new version has a file or folder.
	Exists func(name string) bool
}

// Edit is what a change did to the form of one check. The zero value is no edit.
type Edit struct {
	// OldCommand runs the old form once the Files are restored. NewCommand runs the new form, and is empty if nothing is left of it.
	OldCommand, NewCommand string
	// Tools names the known tools that the old form runs.
	Tools []string
	Files []File
}

// File is a changed file that holds a part of the form.
type File struct {
	Path string
	// Line is the first line that differs, in the old text.
	Line int
	// Was and Now are the parts of the file that belong to the form.
	Was, Now string
	// Restored is the new text with the old form in it, for a file that also lists dependencies.
	// It is empty if the file is to be restored whole.
	Restored string
}

// Compare finds what a change did to the form of a check with the given command.
func Compare(command string, runsTests bool, change Change) Edit {
	if len(change.Paths) == 0 {
		return Edit{}
	}
	workspaces := change.workspaces()
	old := read(command, runsTests, change.Old, workspaces)
	if runsTests && !old.static {
		return Edit{}
	}
	present := read(command, runsTests, change.New, workspaces)
	edit := Edit{OldCommand: old.command, NewCommand: present.command, Tools: old.toolNames()}
	stepsDiffer := old.command != present.command || !slices.Equal(old.pureParts(), present.pureParts())
	settings := change.settingsOf(old)
	for _, changed := range change.Paths {
		file := File{Path: changed.Name, Was: old.textOf(changed.Name, stepsDiffer), Now: present.textOf(changed.Name, stepsDiffer)}
		// A file that the old form does not run cannot alter it, unless it is new and takes the place of one.
		if file.Was == "" && (!changed.Added || isShared(changed.Name)) {
			file.Now = ""
		}
		if stepsDiffer && changed.Added && slices.Contains(makefileNames, path.Base(changed.Name)) {
			file.Now = withoutComments(change.New(changed.Name))
		}
		settings.addTo(&file, changed)
		if file.Was != file.Now {
			file.Line = file.firstLine(change.Old(file.Path))
			file.Restored = settings.restore(changed)
			edit.Files = append(edit.Files, file)
		}
	}
	if len(edit.Files) == 0 {
		return Edit{}
	}
	return edit
}

// firstLine finds the first line of the old form that the new one lacks. It returns 1 if the text shows none.
func (f File) firstLine(old string) int {
	for line := range strings.Lines(f.Was) {
		at := strings.Index(old, strings.TrimSpace(line))
		if at >= 0 && !strings.Contains(f.Now, line) {
			return 1 + strings.Count(old[:at], "\n")
		}
	}
	return 1
}

// workspaces lists the packages below the root in which something has changed, and which both versions have.
func (c Change) workspaces() []string {
	isPackage := map[string]bool{}
	for _, changed := range c.Paths {
		for dir := path.Dir(changed.Name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if _, seen := isPackage[dir]; seen {
				break
			}
			manifest := path.Join(dir, packageFile)
			isPackage[dir] = c.Exists(manifest) && c.Old(manifest) != ""
		}
	}
	maps.DeleteFunc(isPackage, func(_ string, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(isPackage))
}

// A part is a piece of a file that a command is seen to run.
type part struct {
	file, text string
	// mixed says that it runs tests too, so that an edit to it need not concern the form.
	mixed bool
}

// form is what a command, or a script that it calls, is made of.
type form struct {
	// command runs its lint and type steps alone.
	command string
	parts   []part
	tools   []*tool
	// named lists the settings files that its options name, and dirs the folders in which its tools run.
	named, dirs []string
	// static says that it has a lint or type step, and tests that it runs tests.
	static, tests bool
	// opaque says that it runs something which may call any tool.
	opaque bool
}

func (f *form) include(other form) {
	f.parts = append(f.parts, other.parts...)
	f.tools = append(f.tools, other.tools...)
	f.named = append(f.named, other.named...)
	f.dirs = append(f.dirs, other.dirs...)
	f.static = f.static || other.static
	f.tests = f.tests || other.tests
	f.opaque = f.opaque || other.opaque
}

func (f form) toolNames() []string {
	var names []string
	for _, t := range f.tools {
		if !slices.Contains(names, t.name) {
			names = append(names, t.name)
		}
	}
	return names
}

func (f form) pureParts() []part {
	return slices.DeleteFunc(slices.Clone(f.parts), func(p part) bool { return p.mixed })
}

func (f form) textOf(name string, withMixed bool) string {
	var texts []string
	for _, p := range f.parts {
		if p.file == name && (withMixed || !p.mixed) && !slices.Contains(texts, p.text) {
			texts = append(texts, p.text)
		}
	}
	return strings.Join(texts, "")
}

// withoutComments drops the lines of a script or of settings that say nothing.
func withoutComments(source string) string {
	var kept strings.Builder
	for line := range strings.Lines(source) {
		words := strings.TrimSpace(line)
		isComment := strings.HasPrefix(words, "#") && !strings.HasPrefix(words, "#!") || strings.HasPrefix(words, "// ")
		if words != "" && !isComment {
			kept.WriteString(strings.TrimRight(line, " \t\r\n") + "\n")
		}
	}
	return kept.String()
}

// wordsOf cuts a name such as "check:types" or "scripts/run_lint.sh" into its words.
func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(wanted, word) })
}
