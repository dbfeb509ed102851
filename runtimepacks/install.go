package runtimepacks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/planning"
)

// Site is where zl is installed: set one field.
type Site struct {
	Project *planning.Store
	Home    string
	// Dest is a folder that gets only the skills.
	Dest string
}

// Root is the site's folder.
func (s Site) Root() string {
	if s.Project != nil {
		return s.Project.Root()
	}
	return cmp.Or(s.Home, s.Dest)
}

const userInstructions = "In a repository with a project.manifest.yml, work is checked by zl: read its AGENTS.md."

func (s Site) parts(r Runtime) []part {
	runtime := describe(r.Name)
	switch {
	case s.Dest != "" && runtime.PromptFiles:
		return promptParts(s.Dest)
	case s.Dest != "":
		return skillParts(s.Dest)
	case s.Home != "":
		return partsOf(runtime, runtime.User(s.Home), userInstructions)
	}
	parts := partsOf(runtime, runtime.Project, runtime.Import)
	for i := range parts {
		parts[i].path = s.Project.Path(parts[i].path)
	}
	return parts
}

// Change is what installing or uninstalling does to one file. Empty content is an absent file.
type Change struct {
	Path   string
	Before string
	After  string
	// Kept says that the file was left alone because someone has edited it.
	Kept bool
}

// Install works out the changes that put zl into a runtime. force replaces skill files that were edited.
func (s Site) Install(r Runtime, force bool) ([]Change, error) {
	if err := r.supported(); err != nil {
		return nil, err
	}
	return s.plan(s.partsDue(r), func(p part, content string) (string, error) {
		added, err := p.editor.Add(content)
		if force && errors.Is(err, errEdited) {
			return p.editor.Add("")
		}
		return added, err
	})
}

// Uninstall works out the changes that take zl out again. What another installed runtime also uses stays.
func (s Site) Uninstall(r Runtime) ([]Change, error) {
	if err := r.supported(); err != nil {
		return nil, err
	}
	used, err := s.partsOfOthers(r)
	if err != nil {
		return nil, err
	}
	parts := slices.DeleteFunc(s.parts(r), func(p part) bool {
		return slices.ContainsFunc(used, func(other part) bool { return other.path == p.path && other.name == p.name })
	})
	slices.Reverse(parts)
	return s.plan(parts, func(p part, content string) (string, error) { return p.editor.Remove(content) })
}

// supported refuses a Runtime that came from neither Runtimes nor Named, since zl knows no files for it.
func (r Runtime) supported() error {
	if _, known := Named(r.Name); !known {
		return fault.Usage("unknown runtime %q", r.Name)
	}
	return nil
}

// partsOfOthers returns the parts of the runtimes, other than r, whose hooks are installed here.
func (s Site) partsOfOthers(r Runtime) ([]part, error) {
	if s.Dest != "" {
		return nil, nil
	}
	var used []part
	for _, other := range Runtimes() {
		if other.Name == r.Name {
			continue
		}
		parts := s.parts(other)
		installed, err := hooksInstalled(parts)
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether %s still needs zl's files: %w", other.Name, err)
		}
		if installed {
			used = append(used, parts...)
		}
	}
	return used, nil
}

func hooksInstalled(parts []part) (bool, error) {
	for _, p := range parts {
		if p.name != hooksPart {
			continue
		}
		content, err := readIfPresent(p.path)
		if errors.Is(err, syscall.ENOTDIR) {
			return false, nil // a file stands where the runtime's folder would be
		}
		if err != nil {
			return false, err
		}
		if !p.editor.Has(content) {
			return false, nil
		}
	}
	return true, nil
}

// plan applies edit to each part in memory, and returns one change for each file.
func (s Site) plan(parts []part, edit func(part, string) (string, error)) ([]Change, error) {
	var changes []Change
	for _, p := range parts {
		name := managed.FollowTextLink(filepath.Clean(p.path))
		at := slices.IndexFunc(changes, func(c Change) bool { return c.Path == name })
		if at < 0 {
			content, err := readIfPresent(name)
			if err != nil {
				return nil, err
			}
			at = len(changes)
			changes = append(changes, Change{Path: name, Before: content, After: content})
		}
		change := &changes[at]
		after, err := edit(p, change.After)
		change.Kept = errors.Is(err, errEdited)
		if err != nil && !change.Kept {
			cause := strings.TrimPrefix(err.Error(), "hujson: ")
			return nil, fault.Failed("invalid_file", "%s: %s", name, cause).Then("correct %s; nothing was changed", name)
		}
		change.After = after
		if s.Project != nil && change.After != change.Before {
			if _, err := s.Project.Inside(name); err != nil {
				return nil, err
			}
		}
	}
	// A retired file that is not there is worth no mention.
	isAbsent := func(c Change) bool {
		return c.Before == "" && c.After == "" && filepath.Base(filepath.Dir(c.Path)) == "references"
	}
	return slices.DeleteFunc(changes, isAbsent), nil
}

func readIfPresent(name string) (string, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// Installed says of each skill, and of hooks, mcp and instructions, whether all of it is there.
func (s Site) Installed(r Runtime) map[string]bool {
	installed := map[string]bool{}
	for _, p := range s.partsDue(r) {
		content, _ := readIfPresent(managed.FollowTextLink(p.path)) // what zl cannot read, the runtime cannot use either
		completeSoFar, seen := installed[p.name]
		installed[p.name] = (completeSoFar || !seen) && p.editor.Has(content)
	}
	return installed
}

// partsDue leaves out the import of instructions that zl init has not written yet.
func (s Site) partsDue(r Runtime) []part {
	parts := s.parts(r)
	if s.Project != nil && !s.Project.Exists(planning.ManifestFile) {
		return slices.DeleteFunc(parts, func(p part) bool { return p.name == instructionsPart })
	}
	return parts
}
