// Package sandbox keeps a copy of a working tree in a temporary folder, in
// which files can be swapped for other versions and tests can do as they like.
// Everything is copied: a link would let a test write to the user's tree.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// maxIgnored is the size up to which an ignored file or folder that is not known
// to hold dependencies is copied. Larger ones are data sets and build output.
const maxIgnored = 64 << 20

// Swap is a version of a file to use in place of the working tree's.
type Swap struct {
	git.File // an empty Blob removes the file
	Data     []byte
}

// Sandbox is the copy of a whole working tree.
type Sandbox struct {
	Top string // the copy of the repository's root
	Dir string // the copy of the project

	repo         *git.Repo
	lock         *flock.Flock
	files        []string // relative to Top, like the keys below
	dependencies map[string]bool
	copied       map[string]stamp
}

type stamp struct {
	size     int64
	modified time.Time
}

// Open makes a sandbox below dir. The same dir gives the same path, which lets
// compilers reuse their caches.
func Open(ctx context.Context, repo *git.Repo, dir string) (*Sandbox, error) {
	s := &Sandbox{Top: filepath.Join(dir, "replay", filepath.Base(repo.Top)), repo: repo,
		lock: flock.New(filepath.Join(dir, "replay.lock")), dependencies: map[string]bool{}, copied: map[string]stamp{}}
	s.Dir = filepath.Join(s.Top, repo.Prefix)
	if _, err := s.lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	err := errors.Join(removeAll(s.Top), os.MkdirAll(s.Dir, 0o700))
	if err == nil {
		err = s.list(ctx, repo, "")
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close removes the copy.
func (s *Sandbox) Close() {
	_ = removeAll(filepath.Dir(s.Top)) // the next Open tries again
	_ = s.lock.Unlock()
}

// removeAll also copes with the read-only folders that some tools leave.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

func (s *Sandbox) list(ctx context.Context, repo *git.Repo, prefix string) error {
	files, ignored, err := repo.Listing(ctx)
	if err != nil {
		return err
	}
	for _, name := range files {
		name = prefix + strings.TrimSuffix(name, "/")
		if !layout.Content(strings.TrimPrefix(name, s.repo.Prefix)) {
			continue
		}
		if info, err := os.Lstat(s.source(name)); err == nil && !info.IsDir() {
			s.files = append(s.files, name)
		} else if s.sourceHas(name + "/.git") {
			nested, err := git.Open(ctx, s.source(name))
			if err == nil {
				err = s.list(ctx, nested, name+"/")
			}
			if err != nil {
				return err
			}
		}
	}
	for _, name := range ignored {
		if name = prefix + strings.TrimSuffix(name, "/"); layout.Content(strings.TrimPrefix(name, s.repo.Prefix)) {
			if err := s.addIgnored(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Sandbox) addIgnored(ctx context.Context, name string) error {
	var small []string
	var size int64
	err := filepath.WalkDir(s.source(name), func(file string, entry fs.DirEntry, err error) error {
		inner := path.Join(name, filepath.ToSlash(strings.TrimPrefix(file, s.source(name))))
		switch {
		case err != nil || ctx.Err() != nil:
			return ctx.Err() // what cannot be read, the tests could not read either
		case s.dependencies[inner] && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && s.holdsDependencies(inner):
			s.dependencies[inner] = true
			if err := s.copyDependencies(ctx, inner); err != nil {
				return err
			}
			return fs.SkipDir
		case entry.IsDir() && (builtFromSource(entry.Name()) || s.sourceHas(inner+"/.git")):
			return fs.SkipDir
		case entry.IsDir() || layout.Artefact(inner):
			return nil
		}
		if info, err := entry.Info(); err == nil {
			if size += info.Size(); size > maxIgnored {
				small = nil
				return fs.SkipAll
			}
			small = append(small, inner)
		}
		return nil
	})
	s.files = append(s.files, small...)
	return err
}

func (s *Sandbox) holdsDependencies(dir string) bool {
	return slices.Contains([]string{"node_modules", "vendor", ".yarn", ".bundle", "bower_components", "deps"}, path.Base(dir)) ||
		s.sourceHas(dir+"/pyvenv.cfg") || s.sourceHas(dir+"/conda-meta")
}

// builtFromSource names the folders that hold the new code in compiled form.
// With them in place, a replay of the old code would test the new.
func builtFromSource(name string) bool {
	return slices.Contains([]string{"target", "build", "dist", "out", "obj", "_build", ".next", ".turbo", ".gradle", ".tox", ".cache", "coverage"}, name)
}

func (s *Sandbox) copyDependencies(ctx context.Context, dir string) error {
	return filepath.WalkDir(s.source(dir), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return ctx.Err()
		case entry.IsDir() && (entry.Name() == "__pycache__" || entry.Name() == ".cache"):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		name := path.Join(dir, filepath.ToSlash(strings.TrimPrefix(file, s.source(dir))))
		if err := s.copy(name); err != nil || !entry.Type().IsRegular() {
			return err
		}
		return s.redirect(name)
	})
}

// redirect rewrites the files through which an environment points at the user's
// tree: editable installs, and launchers that name their interpreter.
func (s *Sandbox) redirect(name string) error {
	base, folder := path.Base(name), path.Base(path.Dir(name))
	if folder != "bin" && folder != ".bin" && !strings.HasPrefix(base, "_") && !slices.Contains([]string{".pth", ".egg-link"}, path.Ext(base)) ||
		strings.HasPrefix(base, "_") && folder != "site-packages" {
		return nil
	}
	data, err := os.ReadFile(s.target(name))
	if err != nil || bytes.IndexByte(data, 0) >= 0 || !bytes.Contains(data, []byte(s.repo.Top)) {
		return err
	}
	if err := os.Chmod(s.target(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.target(name), []byte(s.Redirect(string(data))), 0o700)
}

// Redirect replaces the user's tree by the copy wherever text names it.
func (s *Sandbox) Redirect(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, s.repo.Top)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		wholePath := (after == "" || strings.ContainsAny(after[:1], "/\\:;'\" \r\n")) && (before == "" || strings.ContainsAny(before[len(before)-1:], "=:;!'\" \n/"))
		if text = after; wholePath {
			b.WriteString(s.Top)
		} else {
			b.WriteString(s.repo.Top)
		}
	}
}

// Lay makes the copy equal to the working tree, but for swaps. Whatever an
// earlier run wrote outside the dependency folders is removed.
func (s *Sandbox) Lay(ctx context.Context, swaps []Swap) error {
	swapped := map[string]bool{}
	for _, swap := range swaps {
		swapped[s.repo.Prefix+swap.Path] = true
		delete(s.copied, s.repo.Prefix+swap.Path)
	}
	intact := map[string]stamp{}
	if _, err := s.sweep("", intact); err != nil {
		return err
	}
	s.copied = intact
	for _, name := range s.files {
		if _, there := intact[name]; there || swapped[name] {
			continue
		}
		if err := errors.Join(s.copy(name), ctx.Err()); err != nil {
			return err
		}
		if info, err := os.Lstat(s.target(name)); err == nil {
			s.copied[name] = stamp{info.Size(), info.ModTime()}
		}
	}
	for _, swap := range swaps {
		if err := s.put(swap); err != nil {
			return err
		}
	}
	return os.MkdirAll(s.Dir, 0o700)
}

// sweep removes from dir what is not an intact copy, and reports whether anything stays.
func (s *Sandbox) sweep(dir string, intact map[string]stamp) (kept bool, err error) {
	entries, err := os.ReadDir(s.target(dir))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		keep := s.dependencies[name]
		if !keep && entry.IsDir() {
			keep, _ = s.sweep(name, intact)
		} else if info, err := entry.Info(); err == nil && !keep && s.copied[name] == (stamp{info.Size(), info.ModTime()}) {
			keep, intact[name] = true, s.copied[name]
		}
		if kept = kept || keep; !keep {
			err = errors.Join(err, removeAll(s.target(name)))
		}
	}
	return kept, err
}

func (s *Sandbox) put(swap Swap) error {
	if swap.Blob == "" || swap.Blob.Submodule() {
		return nil
	}
	// Through a root, no link in the tree and no path in a record can lead outside.
	root, err := os.OpenRoot(s.Top)
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.FromSlash(s.repo.Prefix + swap.Path)
	if err := errors.Join(root.MkdirAll(filepath.Dir(name), 0o755), root.RemoveAll(name)); err != nil {
		return err
	}
	if swap.Blob.Link() {
		return root.Symlink(s.Redirect(string(swap.Data)), name)
	}
	mode := fs.FileMode(0o644)
	if swap.Blob.Executable() {
		mode = 0o755
	}
	return root.WriteFile(name, swap.Data, mode)
}

func (s *Sandbox) copy(name string) error {
	info, err := os.Lstat(s.source(name))
	if err != nil {
		return nil // deleted since it was listed
	}
	if err := os.MkdirAll(filepath.Dir(s.target(name)), 0o755); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return s.copyLink(name)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	from, err := os.Open(s.source(name))
	if err != nil {
		return nil // the tests could not read it either
	}
	defer from.Close()
	to, err := os.OpenFile(s.target(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// copyLink makes a link into the tree, such as a workspace package's, lead into the copy.
func (s *Sandbox) copyLink(name string) error {
	target, err := os.Readlink(s.source(name))
	if err != nil {
		return err
	}
	if !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) || filepath.IsAbs(target) {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(s.source(name)), target)
		}
		if resolved, err := filepath.EvalSymlinks(target); err == nil && s.Redirect(resolved) != resolved {
			target = resolved
		}
		target = s.Redirect(target)
	}
	if err := os.Symlink(target, s.target(name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (s *Sandbox) source(name string) string {
	return filepath.Join(s.repo.Top, filepath.FromSlash(name))
}
func (s *Sandbox) target(name string) string { return filepath.Join(s.Top, filepath.FromSlash(name)) }

func (s *Sandbox) sourceHas(name string) bool {
	_, err := os.Lstat(s.source(name))
	return err == nil
}
