package replayfolder

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zl/zl/internal/toolchain"
)

// maxRedirected is the size past which an installed file is taken for a program, and not for a script that names a path.
const maxRedirected = 16 << 20

// copy makes a new file in the copy. It passes over one that is gone, or that the tests could not read either.
func (f *Folder) copy(dir *contents, file entry) error {
	source := filepath.Join(dir.source, file.name)
	name := dir.name + file.name
	if file.mode&fs.ModeSymlink != 0 {
		destination, err := os.Readlink(source)
		if err != nil {
			return nil
		}
		return os.Symlink(f.linkDestination(dir, destination), f.target(name))
	}
	if !file.mode.IsRegular() {
		return nil
	}
	from, err := os.Open(source)
	if err != nil {
		return nil
	}
	defer from.Close()
	if dir.installed {
		return f.copyInstalled(name, file, from)
	}
	// The copy is dated now, so that a compiler's cache never takes it for an earlier version.
	return writeNew(f.target(name), file.mode, from)
}

// copyInstalled redirects a text file through which an environment points at the user's tree. Any other file keeps its
// date, by which Python knows that the bytecode beside it still holds.
func (f *Folder) copyInstalled(name string, file entry, from *os.File) error {
	info, err := from.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = from
	if file.size <= maxRedirected && toolchain.Known().HoldsProjectPath(name) {
		data, err := io.ReadAll(from)
		if err != nil {
			return err
		}
		isBinary := bytes.IndexByte(data, 0) >= 0
		if !isBinary && bytes.Contains(data, []byte(f.repo.Top)) {
			return writeNew(f.target(name), file.mode, strings.NewReader(f.Redirect(string(data))))
		}
		content = bytes.NewReader(data)
	}
	if err := writeNew(f.target(name), file.mode, content); err != nil {
		return err
	}
	return os.Chtimes(f.target(name), time.Time{}, info.ModTime())
}

func writeNew(path string, mode fs.FileMode, content io.Reader) error {
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm()|0o200)
	if err != nil {
		return err
	}
	defer to.Close()
	if _, err := io.Copy(to, content); err != nil {
		return err
	}
	return to.Close()
}

// linkDestination makes a link into the tree, such as a workspace package's, lead into the copy.
func (f *Folder) linkDestination(dir *contents, destination string) string {
	if !filepath.IsAbs(destination) {
		staysInside := filepath.IsLocal(filepath.Join(dir.name, destination))
		liesInTree := dir.source == f.source(dir.name)
		if staysInside && (liesInTree || f.sameInTree(dir, destination)) {
			return destination
		}
		destination = filepath.Join(dir.source, destination)
	}
	if resolved, err := filepath.EvalSymlinks(destination); err == nil && f.Redirect(resolved) != resolved {
		destination = resolved
	}
	return f.Redirect(destination)
}

// sameInTree reports whether a relative link in a linked folder leads to the same file from the folder's place in the tree.
func (f *Folder) sameInTree(dir *contents, destination string) bool {
	actual, err := os.Stat(filepath.Join(dir.source, destination))
	if err != nil {
		return false
	}
	inTree, err := os.Stat(filepath.Join(f.source(dir.name), destination))
	return err == nil && os.SameFile(actual, inTree)
}
