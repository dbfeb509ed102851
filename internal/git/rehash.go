package git

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// currentVersions returns what the working tree holds at each of the sorted paths, as updates for Tree.With.
func (r *Repo) currentVersions(ctx context.Context, index Tree, paths []string) ([]File, error) {
	var updates []File
	var toHash []string
	links := map[string]bool{}
	for _, name := range paths {
		info, err := os.Lstat(r.abs(name))
		switch {
		case isAbsent(err) || isBelow(links, name):
			updates = append(updates, File{Path: name})
		case err != nil:
			return nil, err
		case info.IsDir():
			blob, err := r.nestedRepository(ctx, name, index.Get(name))
			if err != nil {
				return nil, err
			}
			updates = append(updates, File{Path: name, Blob: blob})
		default:
			links[name] = info.Mode()&os.ModeSymlink != 0
			updates = append(updates, File{Path: name}) // stands if the file vanishes before it is hashed
			if links[name] || info.Mode().IsRegular() {
				toHash = append(toHash, name)
			}
		}
	}
	hashed, err := r.hashFiles(ctx, index, toHash)
	if err != nil {
		return nil, err
	}
	return append(updates, hashed...), nil
}

// isAbsent reports whether err says that there is no such file, and not that it cannot be looked at.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// unreachable lists the files that may be there, but cannot be looked at.
func unreachable(dir string, files Tree) []string {
	var names []string
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(dir, file.Path)); err != nil && !isAbsent(err) {
			names = append(names, file.Path)
		}
	}
	return names
}

func isBelow(folders map[string]bool, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if folders[dir] {
			return true
		}
	}
	return false
}

// hashFiles lets git hash the files in a scratch index. Seeding it with their
// entries keeps git's rules for modes and line endings, which depend on them.
func (r *Repo) hashFiles(ctx context.Context, index Tree, paths []string) ([]File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "zl-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	inScratch := func(stdin string, args ...string) (string, error) {
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.safecrlf=false"}
		cmd := command{dir: r.Top, env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}, stdin: stdin}
		return cmd.run(ctx, append(settings, args...)...)
	}

	var entries, names strings.Builder
	for _, name := range paths {
		if blob := index.Get(name); blob != "" {
			mode, id := blob.split()
			fmt.Fprintf(&entries, "%s %s\t%s%s\x00", mode, id, r.Prefix, name)
		}
		names.WriteString(r.Prefix + name + "\x00")
	}
	if entries.Len() > 0 {
		if _, err := inScratch(entries.String(), "update-index", "-z", "--index-info"); err != nil {
			return nil, err
		}
	}
	if _, err := inScratch(names.String(), "update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	listed, err := inScratch("", "ls-files", "-z", "-v", "-s")
	if err != nil {
		return nil, err
	}
	files := r.parseIndex(listed).files
	for i := range files {
		files[i].Path = strings.TrimPrefix(files[i].Path, r.Prefix)
	}
	return files, nil
}

// nestedRepository stands for a submodule by its commit, or, while it has edits
// that no commit holds, by the id of its content.
func (r *Repo) nestedRepository(ctx context.Context, name string, recorded Blob) (Blob, error) {
	_, err := os.Lstat(filepath.Join(r.abs(name), ".git"))
	switch {
	case isAbsent(err) && recorded.Submodule():
		return recorded, nil // not checked out
	case isAbsent(err):
		return "", nil // a file gave way to a folder
	case err != nil:
		return "", err
	}
	// A worktree of this repository holds other work, even if it was added to the index by mistake.
	if inside := CheckoutAt(r.abs(name)); inside.IsLinked() && inside.SharesRepository(CheckoutAt(r.Top)) {
		return recorded, nil
	}
	nested, err := Open(ctx, r.abs(name))
	if err != nil {
		return "", err
	}
	work, err := nested.Scan(ctx)
	if err != nil {
		return "", err
	}
	committed, err := nested.TreeAt(ctx, nested.Head)
	if err != nil {
		return "", err
	}
	if nested.Head != "" && slices.Equal(work.Files, committed) {
		return newBlob(modeSubmodule, nested.Head), nil
	}
	return newBlob(modeSubmodule, hex.EncodeToString(nested.format.treeID(work.Files, 0, map[string][]byte{}))), nil
}
