// Package replayfolder keeps a copy of a working tree in a temporary folder, in which files can be swapped for other
// versions and tests can do as they like. Everything is copied, since a link would let a test write to the user's tree.
package replayfolder

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/zl/zl/internal/git"
)

const lockRetry = 20 * time.Millisecond

// Folder is the copy of a whole working tree.
type Folder struct {
	Top string // the copy of the repository's root
	Dir string // the copy of the project

	repo *git.Repo
	lock *flock.Flock
	// files and the keys below are relative to Top.
	files        []string
	dependencies map[string]bool
	copied       map[string]stamp
}

// Open makes a replay folder below dir. The same dir gives the same path, which lets compilers reuse their caches.
func Open(ctx context.Context, repo *git.Repo, dir string) (*Folder, error) {
	top := filepath.Join(dir, "replay", filepath.Base(repo.Top))
	f := &Folder{
		Top:          top,
		Dir:          filepath.Join(top, repo.Prefix),
		repo:         repo,
		lock:         flock.New(filepath.Join(dir, "replay.lock")),
		dependencies: map[string]bool{},
		copied:       map[string]stamp{},
	}
	if _, err := f.lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("locking the replay folder: %w", err)
	}
	if err := f.create(ctx); err != nil {
		f.Close()
		return nil, fmt.Errorf("making the replay folder: %w", err)
	}
	return f, nil
}

func (f *Folder) create(ctx context.Context) error {
	if err := removeAll(f.Top); err != nil {
		return err
	}
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return err
	}
	return f.addRepository(ctx, f.repo, "")
}

// Close removes the copy.
func (f *Folder) Close() {
	_ = removeAll(filepath.Dir(f.Top)) // the next Open tries again
	_ = f.lock.Unlock()
}

// Redirect replaces the user's tree by the copy wherever text names it.
func (f *Folder) Redirect(text string) string {
	var redirected strings.Builder
	for {
		before, after, found := strings.Cut(text, f.repo.Top)
		redirected.WriteString(before)
		if !found {
			return redirected.String()
		}
		startsPath := before == "" || strings.ContainsAny(before[len(before)-1:], "=:;!'\" \n/")
		endsName := after == "" || strings.ContainsAny(after[:1], "/\\:;'\" \r\n")
		if startsPath && endsName {
			redirected.WriteString(f.Top)
		} else {
			redirected.WriteString(f.repo.Top)
		}
		text = after
	}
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

func (f *Folder) source(name string) string {
	return filepath.Join(f.repo.Top, filepath.FromSlash(name))
}

func (f *Folder) target(name string) string { return filepath.Join(f.Top, filepath.FromSlash(name)) }

func (f *Folder) sourceHas(name string) bool {
	_, err := os.Lstat(f.source(name))
	return err == nil
}
