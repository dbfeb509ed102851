// Package planning owns the .planning folder: where a project's root is, its
// settings, its hash-chained ledgers, and writes that are locked, atomic and
// confined to the project.
//
// Begin with [Find], which gives the [Store] of the project around a folder, and
// [Store.Settings]. [ParseSettings] reads settings from anywhere else, such as a commit.
package planning

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/zl/zl/internal/base/fault"
)

// Places in a project, relative to its root.
const (
	Dir          = ".planning"
	LocalDir     = Dir + "/local"
	ManifestFile = "project.manifest.yml"
	ConfigFile   = Dir + "/config.json"
)

// Store is one project. Its methods take paths relative to the root, with forward slashes.
type Store struct {
	root string
}

// At returns the project whose root is dir.
func At(dir string) (*Store, error) {
	root, err := resolveFolder(dir)
	if err != nil {
		return nil, fault.Environment("target_missing", "%s is not a folder", dir).Then("pass the project's folder with --target")
	}
	return &Store{root: root}, nil
}

// resolveFolder returns a folder's absolute path without links.
func resolveFolder(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", syscall.ENOTDIR
	}
	return resolved, nil
}

// isAbsent reports whether a read failed only because there is no such file.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Find walks up from dir to the nearest folder with a manifest or a .planning
// folder. Failing that, the root is the top of the repository, or dir itself.
func Find(dir string) (*Store, error) {
	start, err := At(dir)
	if err != nil {
		return nil, err
	}
	for s := start; ; s = (&Store{root: filepath.Dir(s.root)}) {
		if s.Exists(ManifestFile) || s.Exists(Dir) || s.Exists(".git") {
			return s, nil
		}
		if filepath.Dir(s.root) == s.root {
			return start, nil
		}
	}
}

// Root is the project's folder, as an absolute path without links.
func (s *Store) Root() string { return s.root }

// Path makes a project path absolute.
func (s *Store) Path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

// Exists reports whether there is a file or folder at name.
func (s *Store) Exists(name string) bool {
	_, err := os.Stat(s.Path(name))
	return err == nil
}

// Read returns a file's content.
func (s *Store) Read(name string) ([]byte, error) { return os.ReadFile(s.Path(name)) }

// Inside turns an absolute path into a project path, following links. It
// refuses what lies outside the project or in its .git folder.
func (s *Store) Inside(absolute string) (string, error) {
	name, err := filepath.Rel(s.root, followLinks(absolute, 0))
	first, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	if err != nil || !filepath.IsLocal(name) || strings.EqualFold(first, ".git") {
		return "", fault.Failed("outside_project", "%s is outside the project", absolute).Then("name a path inside %s", s.root)
	}
	return filepath.ToSlash(name), nil
}

// followLinks resolves a path whose end may not exist yet.
func followLinks(name string, hops int) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return resolved
	}
	dir := followLinks(filepath.Dir(name), hops)
	if target, err := os.Readlink(name); err == nil && hops < 32 {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return followLinks(target, hops+1)
	}
	return filepath.Join(dir, filepath.Base(name))
}
