package runtimepacks

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/base/fault"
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
	switch {
	case s.Dest != "":
		return skillParts(s.Dest, r.Name == copilot)
	case s.Home != "":
		return r.parts(r.user(s.Home), userInstructions)
	}
	parts := r.parts(r.project, r.imports)
	for i := range parts {
		parts[i].path = s.Project.Path(parts[i].path)
	}
	return parts
}

// Change is what installing or uninstalling does to one file. Empty content is an absent file.
type Change struct {
	Path          string
	Before, After string
	// Kept says that the file was left alone because someone has edited it.
	Kept bool
}

// Install works out the changes that put zl into a runtime. force replaces skill files that were edited.
func (s Site) Install(r Runtime, force bool) ([]Change, error) {
	return s.plan(s.parts(r), func(p part, content string) (string, error) {
		added, err := p.Add(content)
		if force && errors.Is(err, errTheirs) {
			return p.Add("")
		}
		return added, err
	})
}

// Uninstall works out the changes that take zl out again. What another installed runtime also uses stays.
func (s Site) Uninstall(r Runtime) ([]Change, error) {
	parts := s.parts(r)
	for _, other := range Runtimes() {
		if other.Name != r.Name && s.Dest == "" && s.Installed(other)["hooks"] {
			theirs := s.parts(other)
			parts = slices.DeleteFunc(parts, func(p part) bool {
				return slices.ContainsFunc(theirs, func(q part) bool { return q.path == p.path && q.name == p.name })
			})
		}
	}
	slices.Reverse(parts)
	return s.plan(parts, part.Remove)
}

func (s Site) plan(parts []part, edit func(part, string) (string, error)) ([]Change, error) {
	var changes []Change
	for _, p := range parts {
		name := filepath.Clean(p.path)
		at := slices.IndexFunc(changes, func(c Change) bool { return c.Path == name })
		if at < 0 {
			data, err := os.ReadFile(name)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			at, changes = len(changes), append(changes, Change{Path: name, Before: string(data), After: string(data)})
		}
		edited, err := edit(p, changes[at].After)
		if changes[at].Kept = errors.Is(err, errTheirs); err != nil && !changes[at].Kept {
			return nil, fault.Failed("invalid_file", "%s: %s", name, strings.TrimPrefix(err.Error(), "hujson: ")).Then("correct %s; nothing was changed", name)
		}
		if changes[at].After = edited; s.Project != nil && edited != changes[at].Before {
			if _, err := s.Project.Inside(name); err != nil {
				return nil, err
			}
		}
	}
	return changes, nil
}

// Apply carries changes out.
func (s Site) Apply(changes []Change) error {
	for _, c := range changes {
		if c.Before == c.After {
			continue
		}
		if err := s.apply(c); err != nil {
			return err
		}
	}
	return nil
}

func (s Site) apply(c Change) error {
	name, err := filepath.EvalSymlinks(c.Path) // a link to a dotfiles folder stays a link
	if info, _ := os.Lstat(c.Path); c.After == "" && info != nil && info.Mode().IsRegular() {
		err := os.Remove(c.Path)
		for dir := filepath.Dir(c.Path); len(dir) > len(s.Root()); dir = filepath.Dir(dir) {
			if info, _ := os.Lstat(dir); info == nil || !info.IsDir() || os.Remove(dir) != nil {
				break // it holds something else
			}
		}
		return err
	}
	if err == nil {
		return atomic.WriteFile(name, strings.NewReader(c.After))
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(c.Path, strings.NewReader(c.After)); err != nil {
		return err
	}
	return os.Chmod(c.Path, 0o644)
}

// Installed says of each skill, and of hooks, mcp and instructions, whether all of it is there.
func (s Site) Installed(r Runtime) map[string]bool {
	installed := map[string]bool{}
	for _, p := range s.parts(r) {
		data, _ := os.ReadFile(p.path) // what cannot be read is not installed
		whole, met := installed[p.name]
		installed[p.name] = (whole || !met) && p.Has(string(data))
	}
	return installed
}
