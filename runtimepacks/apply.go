package runtimepacks

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Apply carries changes out.
func (s Site) Apply(changes []Change) error {
	for _, change := range changes {
		if change.Before == change.After {
			continue
		}
		if err := s.apply(change); err != nil {
			return err
		}
	}
	return nil
}

func (s Site) apply(change Change) error {
	info, err := os.Lstat(change.Path)
	isPlainFile := err == nil && info.Mode().IsRegular()
	if change.After == "" && isPlainFile {
		return s.remove(change.Path)
	}
	// Writing to the target keeps a link to a dotfiles folder a link.
	if target, err := filepath.EvalSymlinks(change.Path); err == nil {
		return atomic.WriteFile(target, strings.NewReader(change.After))
	}
	return create(change.Path, change.After)
}

func create(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := atomic.WriteFile(name, strings.NewReader(content)); err != nil {
		return err
	}
	return os.Chmod(name, 0o644)
}

// remove deletes a file, and the folders of the site that this leaves empty.
func (s Site) remove(name string) error {
	if err := os.Remove(name); err != nil {
		return err
	}
	for dir := filepath.Dir(name); len(dir) > len(s.Root()); dir = filepath.Dir(dir) {
		if !removeEmptyFolder(dir) {
			break
		}
	}
	return nil
}

// removeEmptyFolder reports whether dir is gone. A link to a folder stays.
func removeEmptyFolder(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	return os.Remove(dir) == nil
}
