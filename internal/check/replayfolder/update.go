package replayfolder

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/zl/zl/internal/git"
)

// Swap is a version of a file to use in place of the working tree's.
type Swap struct {
	git.File // an empty Blob removes the file
	// Write streams the content.
	Write func(ctx context.Context, to io.Writer) error
}

// stamp tells whether a run has touched a copied file.
type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(info fs.FileInfo) stamp { return stamp{size: info.Size(), modified: info.ModTime()} }

// Update makes the copy equal to the working tree, but for swaps.
// Whatever an earlier run wrote outside the dependency folders is removed.
func (f *Folder) Update(ctx context.Context, swaps []Swap) error {
	swapped := map[string]bool{}
	for _, swap := range swaps {
		name := f.repo.Prefix + swap.Path
		swapped[name] = true
		delete(f.copied, name)
	}
	intact := map[string]stamp{}
	if _, err := f.sweep("", intact); err != nil {
		return fmt.Errorf("cleaning the replay folder: %w", err)
	}
	f.copied = intact
	if err := f.copyMissing(ctx, swapped); err != nil {
		return fmt.Errorf("filling the replay folder: %w", err)
	}
	for _, swap := range swaps {
		if err := f.put(ctx, swap); err != nil {
			return fmt.Errorf("putting %s into the replay folder: %w", swap.Path, err)
		}
	}
	return os.MkdirAll(f.Dir, 0o700)
}

// sweep removes from dir what is not an intact copy, and reports whether anything stays.
func (f *Folder) sweep(dir string, intact map[string]stamp) (kept bool, err error) {
	entries, err := os.ReadDir(f.target(dir))
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if f.stays(name, entry, intact) {
			kept = true
		} else if err := removeAll(f.target(name)); err != nil {
			return false, err
		}
	}
	return kept, nil
}

func (f *Folder) stays(name string, entry fs.DirEntry, intact map[string]stamp) bool {
	if f.dependencies[name] {
		return true
	}
	if entry.IsDir() {
		kept, err := f.sweep(name, intact)
		if err != nil {
			// The folder is removed whole, so its files must be copied again.
			forgetBelow(name, intact)
		}
		return kept
	}
	info, err := entry.Info()
	if err != nil || f.copied[name] != stampOf(info) {
		return false
	}
	intact[name] = f.copied[name]
	return true
}

func forgetBelow(dir string, intact map[string]stamp) {
	for name := range intact {
		if strings.HasPrefix(name, dir+"/") {
			delete(intact, name)
		}
	}
}

func (f *Folder) copyMissing(ctx context.Context, swapped map[string]bool) error {
	for _, name := range f.files {
		if _, there := f.copied[name]; there || swapped[name] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.copy(name); err != nil {
			return err
		}
		if info, err := os.Lstat(f.target(name)); err == nil {
			f.copied[name] = stampOf(info)
		}
	}
	return nil
}

func (f *Folder) put(ctx context.Context, swap Swap) error {
	if swap.Blob == "" || swap.Blob.Submodule() {
		return nil
	}
	// Through a root, no link in the tree and no path in a record can lead outside.
	root, err := os.OpenRoot(f.Top)
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.FromSlash(f.repo.Prefix + swap.Path)
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	if swap.Blob.Link() {
		var destination strings.Builder
		if err := swap.Write(ctx, &destination); err != nil {
			return err
		}
		return root.Symlink(f.Redirect(destination.String()), name)
	}
	mode := fs.FileMode(0o644)
	if swap.Blob.Executable() {
		mode = 0o755
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := swap.Write(ctx, file); err != nil {
		return err
	}
	return file.Close()
}
