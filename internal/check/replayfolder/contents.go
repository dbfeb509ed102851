package replayfolder

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/toolchain"
)

// maxIgnored is the size up to which an ignored file or folder that is not known to hold dependencies is copied.
// Larger ones are data sets and build output.
const maxIgnored = 64 << 20

// addRepository lists the files of a repository that lies at prefix, and copies its dependencies.
func (f *Folder) addRepository(ctx context.Context, repo *git.Repo, prefix string) error {
	files, ignored, err := repo.Listing(ctx)
	if err != nil {
		return err
	}
	for _, name := range f.contentAmong(files, prefix) {
		if err := f.addListed(ctx, name); err != nil {
			return err
		}
	}
	for _, name := range f.contentAmong(ignored, prefix) {
		if err := f.addIgnored(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) contentAmong(listed []string, prefix string) []string {
	var names []string
	for _, name := range listed {
		name = prefix + strings.TrimSuffix(name, "/")
		if layout.Content(strings.TrimPrefix(name, f.repo.Prefix)) {
			names = append(names, name)
		}
	}
	return names
}

// addListed adds what git lists: a file, or a repository inside this one.
func (f *Folder) addListed(ctx context.Context, name string) error {
	if info, err := os.Lstat(f.source(name)); err == nil && !info.IsDir() {
		f.files = append(f.files, name)
		return nil
	}
	if !f.sourceHas(name + "/.git") {
		return nil
	}
	nested, err := git.Open(ctx, f.source(name))
	if err != nil {
		return err
	}
	return f.addRepository(ctx, nested, name+"/")
}

func (f *Folder) addIgnored(ctx context.Context, ignored string) error {
	var files []string
	var size int64
	err := f.walk(ctx, ignored, func(name string, entry fs.DirEntry) error {
		if entry.IsDir() {
			return f.enterIgnored(ctx, name)
		}
		if layout.Artefact(name) {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
			files = append(files, name)
		}
		if size > maxIgnored {
			files = nil
			return fs.SkipAll
		}
		return nil
	})
	f.files = append(f.files, files...)
	return err
}

// enterIgnored copies a folder of dependencies. It returns fs.SkipDir unless the folder's files are to be listed.
func (f *Folder) enterIgnored(ctx context.Context, dir string) error {
	if f.dependencies[dir] {
		return fs.SkipDir
	}
	if f.holdsDependencies(dir) {
		f.dependencies[dir] = true
		if err := f.copyDependencies(ctx, dir); err != nil {
			return err
		}
		return fs.SkipDir
	}
	// With the new code in place in compiled form, a replay of the old code would test the new.
	if slices.Contains(toolchain.Known().BuildFolders, path.Base(dir)) || f.sourceHas(dir+"/.git") {
		return fs.SkipDir
	}
	return nil
}

func (f *Folder) holdsDependencies(dir string) bool {
	known := toolchain.Known()
	return slices.Contains(known.DependencyFolders, path.Base(dir)) ||
		slices.ContainsFunc(known.DependencyMarkers, func(marker string) bool { return f.sourceHas(dir + "/" + marker) })
}

func (f *Folder) copyDependencies(ctx context.Context, dir string) error {
	known := toolchain.Known()
	return f.walk(ctx, dir, func(name string, entry fs.DirEntry) error {
		if entry.IsDir() {
			if slices.Contains(known.DependencyCaches, entry.Name()) {
				return fs.SkipDir
			}
			return nil
		}
		if err := f.copy(name); err != nil {
			return err
		}
		if entry.Type().IsRegular() && known.HoldsProjectPath(name) {
			return f.redirectFile(name)
		}
		return nil
	})
}

// walk visits the user's tree from top down. It passes over what cannot be read, which the tests could not read either.
func (f *Folder) walk(ctx context.Context, top string, visit func(name string, entry fs.DirEntry) error) error {
	start := f.source(top)
	return filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(path.Join(top, filepath.ToSlash(strings.TrimPrefix(file, start))), entry)
	})
}
