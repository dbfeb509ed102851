package githooks

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// asidePath returns where a hook is set aside.
func asidePath(file string) (string, error) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	return filepath.Join(dir+asideSuffix, filepath.Base(file)), nil
}

func setAside(file string) error {
	aside, err := asidePath(file)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(aside); err == nil && !sameFile(aside, file) {
		return &fs.PathError{Op: "keep the old hook as", Path: aside, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(aside), 0o755); err != nil {
		return err
	}
	return os.Rename(file, aside)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// bringBack puts the hook that was set aside in the place of zl's own.
func bringBack(file string) error {
	aside, err := asidePath(file)
	if err != nil {
		return err
	}
	err = os.Rename(aside, file)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Remove(file)
	}
	if err != nil {
		return err
	}
	if anyHookChains(filepath.Dir(file)) {
		return nil
	}
	return removeAsideFolder(filepath.Dir(aside))
}

func anyHookChains(dir string) bool {
	return slices.ContainsFunc(Names(), func(hook string) bool {
		return bytes.HasSuffix(readScript(filepath.Join(dir, hook)), []byte(chainScript(hook)))
	})
}

// removeAsideFolder removes only links. Whatever else a hook has left there keeps the folder.
func removeAsideFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			continue
		}
		if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	_ = os.Remove(dir)
	return nil
}
