package replayfolder

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/git"
)

// Swap is a version of a file to use in place of the working tree's.
type Swap struct {
	git.File // an empty Blob removes the file
	// Write streams the content.
	Write func(ctx context.Context, to io.Writer) error
	// SettingsOnly says that the swap brings back how the tests were run, and is not meant to bring back dependencies.
	SettingsOnly bool
}

// Update makes the copy equal to the working tree, but for swaps. Whatever an earlier run wrote is undone.
func (f *Folder) Update(ctx context.Context, swaps []Swap) error {
	swaps = lastOfEachPath(swaps)
	if err := f.fill(ctx, swaps); err != nil {
		return fmt.Errorf("filling the replay folder: %w", err)
	}
	for _, swap := range swaps {
		if err := f.put(ctx, swap); err != nil {
			return fmt.Errorf("putting %s into the replay folder: %w", swap.Path, err)
		}
	}
	if err := f.makeRepositories(ctx, swaps); err != nil {
		return fmt.Errorf("giving the replay folder a git repository: %w", err)
	}
	return os.MkdirAll(f.Dir, 0o755)
}

func lastOfEachPath(swaps []Swap) []Swap {
	byPath := make(map[string]Swap, len(swaps))
	for _, swap := range swaps {
		byPath[swap.Path] = swap
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Swap) int { return strings.Compare(a.Path, b.Path) })
}

// nameOf is relative to the repository's root. A swap's own path may lead up from the project.
func (f *Folder) nameOf(swap Swap) string { return path.Join(f.repo.Prefix, swap.Path) }

// fill leaves the copy with everything but the swapped files.
func (f *Folder) fill(ctx context.Context, swaps []Swap) error {
	if f.contents == nil {
		f.surveyed = time.Now()
		root := &contents{source: f.repo.Top}
		if err := f.surveyListed(ctx, root, f.Listed); err != nil {
			return err
		}
		f.contents = root
	}
	if err := f.clearAround(); err != nil {
		return err
	}
	pass := mirror{Folder: f, swapped: map[string][]string{}, made: make(copies, len(f.copies))}
	for _, swap := range swaps {
		dir, name := path.Split(f.nameOf(swap))
		pass.swapped[dir] = append(pass.swapped[dir], name)
	}
	if err := pass.syncFolder(ctx, f.contents); err != nil {
		return err
	}
	// From here on any write changes a stamp, and make takes a swapped file for newer than what was built from it.
	if err := f.awaitTick(ctx); err != nil {
		return err
	}
	f.copies = pass.made
	return f.removeEmptied(pass.swapped)
}

// clearAround removes what tests have written beside the copy.
func (f *Folder) clearAround() error {
	parent := filepath.Dir(f.Top)
	if err := makeFolder(parent); err != nil {
		return err
	}
	entries, err := readEntries(parent)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.name == filepath.Base(f.Top) {
			continue
		}
		if err := removeAll(filepath.Join(parent, e.name)); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptied removes the folders that held nothing but swapped files.
func (f *Folder) removeEmptied(swapped map[string][]string) error {
	root, err := os.OpenRoot(f.Top)
	if err != nil {
		return err
	}
	defer root.Close()
	for dir := range swapped {
		for dir = path.Clean(dir); dir != "."; dir = path.Dir(dir) {
			if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
				break
			}
		}
	}
	return nil
}

// makeRepositories lets tests ask git, which knows the swapped files as if they had been staged.
func (f *Folder) makeRepositories(ctx context.Context, swaps []Swap) error {
	staged := map[string][]git.File{}
	for _, swap := range swaps {
		name := f.nameOf(swap)
		owner := f.repositoryOf(name)
		staged[owner] = append(staged[owner], git.File{Path: strings.TrimPrefix(name, owner), Blob: swap.Blob})
	}
	for name, repository := range f.repositories {
		if err := repository.Create(ctx, f.target(name), staged[name]); err != nil {
			return err
		}
	}
	return nil
}

// repositoryOf returns the folder of the innermost repository that holds a file.
func (f *Folder) repositoryOf(name string) string {
	innermost := ""
	for folder := range f.repositories {
		if len(folder) > len(innermost) && strings.HasPrefix(name, folder) {
			innermost = folder
		}
	}
	return innermost
}

func (f *Folder) put(ctx context.Context, swap Swap) error {
	if swap.Blob == "" {
		return nil
	}
	// Through a root, no link in the tree and no path in a record can lead outside.
	root, err := os.OpenRoot(f.Top)
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.FromSlash(f.nameOf(swap))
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
		parent, _ := path.Split(f.nameOf(swap))
		return root.Symlink(f.linkDestination(&contents{name: parent, source: f.source(parent)}, destination.String()), name)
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
