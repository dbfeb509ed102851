// Package replayfolder keeps a copy of a working tree in a temporary folder, in which files can be swapped for other
// versions and tests can do as they like. Everything is copied, since a link would let a test write to the user's tree.
// The copy stays between checks, and only what has changed on either side is copied again.
package replayfolder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/zl/zl/internal/git"
)

const lockRetry = 20 * time.Millisecond

// What the package keeps in a project's temporary folder.
const (
	copyFolder = "replay"
	lockFile   = "replay.lock"
	copiesFile = "replay.copies"
	clockFile  = "replay.clock"
	// originFile names the project, and is written at each use.
	originFile = "replay.origin"
)

// Folder is the copy of a whole working tree.
type Folder struct {
	Top string // the copy of the repository's root
	Dir string // the copy of the project
	// Listed holds the sorted names of the files that git would commit, relative to Top.
	Listed []string
	// Rebuilt names ignored files and folders that are not to be copied, relative to Top. The first Update reads it.
	Rebuilt []string

	repo *git.Repo
	home string
	lock *flock.Flock
	// contents is nil before the first Update.
	contents *contents
	surveyed time.Time
	copies   copies
	// repositories is keyed by the name of each one's folder, which is empty for the root.
	repositories map[string]*git.Borrower
}

// Open takes the replay folder below home, which Update then fills. files is the project's working tree.
// The same home gives the same path, which lets compilers reuse their caches.
func Open(ctx context.Context, repo *git.Repo, files git.Tree, home string) (*Folder, error) {
	top := filepath.Join(home, copyFolder, filepath.Base(repo.Top))
	f := &Folder{
		Top:          top,
		Dir:          filepath.Join(top, repo.Prefix),
		repo:         repo,
		home:         home,
		lock:         flock.New(filepath.Join(home, lockFile)),
		repositories: map[string]*git.Borrower{},
	}
	if _, err := f.lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("locking the replay folder: %w", err)
	}
	if err := f.open(ctx, files); err != nil {
		f.Close()
		return nil, fmt.Errorf("opening the replay folder: %w", err)
	}
	return f, nil
}

func (f *Folder) open(ctx context.Context, files git.Tree) error {
	if err := os.WriteFile(filepath.Join(f.home, originFile), []byte(f.repo.Dir), 0o600); err != nil {
		return err
	}
	f.tidyOthers()
	f.copies = loadCopies(filepath.Join(f.home, copiesFile))
	if err := f.addRepository(ctx, f.repo, ""); err != nil {
		return err
	}
	if f.repo.Prefix == "" {
		f.Listed = files.Paths()
		return nil
	}
	var err error
	f.Listed, err = f.repo.Listing(ctx)
	return err
}

func (f *Folder) addRepository(ctx context.Context, repo *git.Repo, name string) error {
	borrower, err := repo.Borrower(ctx, f.Redirect)
	if err != nil {
		return err
	}
	f.repositories[name] = borrower
	return nil
}

// Close leaves the copy for the next check.
func (f *Folder) Close() {
	if f.contents != nil {
		_ = f.copies.save(filepath.Join(f.home, copiesFile)) // without the record, the next check copies everything
	}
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

// RedirectEnv points the variables that name the user's tree at the copy.
func (f *Folder) RedirectEnv(env []string) []string {
	redirected := make([]string, len(env))
	for i, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		redirected[i] = f.Redirect(entry)
		switch {
		case name == "HOME":
			redirected[i] = entry
		case name == "PATH" && redirected[i] != entry: // the copy lacks large ignored folders
			redirected[i] += string(os.PathListSeparator) + value
		}
	}
	return redirected
}

func (f *Folder) source(name string) string {
	return filepath.Join(f.repo.Top, filepath.FromSlash(name))
}

func (f *Folder) target(name string) string { return filepath.Join(f.Top, filepath.FromSlash(name)) }
