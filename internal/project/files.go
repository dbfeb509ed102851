package project

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
)

// LocalVersion is the format version of the files that ReadLocal reads.
const LocalVersion = 1

// Read returns a settings file of the working tree, or enough of it to see that it is too large.
func (p *Project) Read(name string) ([]byte, error) {
	return datafile.Read(p.Store.Path(name))
}

// ReadText returns the start of a file as text, or "" if it cannot be read. No verdict may rest on that "".
func (p *Project) ReadText(name string) string {
	data, _ := p.Read(name)
	return text.Decode(data)
}

// ReadLocal reads one of this checkout's own JSON files, and leaves into alone if there is none.
func (p *Project) ReadLocal(name string, into any) error {
	data, err := p.Store.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	content := []byte(text.Decode(data))
	var header struct{ Version int }
	knownVersion := json.Unmarshal(content, &header) == nil && header.Version == LocalVersion
	if !knownVersion || json.Unmarshal(content, into) != nil {
		return fault.Failed("invalid_record", "%s:1: this zl cannot read the file", name).
			Then("delete %s; it holds nothing that is committed", name)
	}
	return nil
}

// Scan reads the working tree, with what lies above a project in a subfolder.
func (p *Project) Scan(ctx context.Context) (git.Worktree, error) {
	worktree, err := p.Repo.Scan(ctx, layout.NotContent()...)
	if err != nil {
		return git.Worktree{}, err
	}
	above, err := p.Repo.ScanAbove(ctx, isNewSource)
	worktree.Above = above.Filter(countsAbove)
	return worktree, err
}

// isNewSource picks the untracked files above the project that are likely to be committed with the work.
func isNewSource(name string) bool { return layout.Language(name) != "" && !layout.Output(name) }

// countsAbove leaves out the records of other projects, which change whenever zl runs there.
func countsAbove(file git.File) bool {
	inRecords := func(folder string) bool { return strings.Contains(file.Path, "/"+folder+"/") }
	return !layout.Artefact(file.Path) && !slices.ContainsFunc(layout.NotContent(), inRecords)
}

// ReaderOf returns a function that reads settings files as they are in a tree. It refuses a large file unread.
func (p *Project) ReaderOf(ctx context.Context, tree git.Tree) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		blob := tree.Get(name)
		if blob == "" {
			return nil, fs.ErrNotExist
		}
		data, err := p.Repo.ReadBlobWithin(ctx, blob, git.LargeFile)
		if errors.Is(err, git.ErrTooLarge) {
			return nil, fault.Failed("limit", "%s is too large to read as it was committed", name).Then("make %s smaller", name)
		}
		return data, err
	}
}

// Glob lists the files and folders that match the patterns, whether git ignores them or not.
func (p *Project) Glob(patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		pattern = filepath.ToSlash(filepath.Clean(strings.TrimSuffix(pattern, "/**")))
		matches, _ := doublestar.Glob(os.DirFS(p.Store.Root()), pattern) // patterns are validated with the settings
		names = append(names, matches...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Locked runs change while holding the lock on this checkout's records.
func (p *Project) Locked(ctx context.Context, change func() error) error {
	unlock, err := p.Store.Lock(ctx, "write", nil)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return change()
}

// TempDir returns this project's folder outside the project, which is private to the user.
func (p *Project) TempDir() (string, error) {
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir() // it only keeps users' folders apart
	dir := filepath.Join(parent, "zl-"+text.Digest(home, p.Store.Root())[:16])
	if !makePrivateDir(dir) {
		return "", fault.Environment("temp_unusable", "the temporary folder %s cannot be used", dir).
			Then("remove it, or point TMPDIR elsewhere")
	}
	return dir, nil
}

func makePrivateDir(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	// Only the owner can change the mode, so this also refuses a folder that someone else made.
	if os.Chmod(dir, 0o700) != nil {
		return false
	}
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir()
}
