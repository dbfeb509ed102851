package replayfolder

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// maxRedirected is the size past which an installed file is taken for a program, and not for a script that names a path.
const maxRedirected = 16 << 20

func (f *Folder) copy(name string) error {
	info, err := os.Lstat(f.source(name))
	if err != nil {
		return nil // it was deleted after it was listed
	}
	if err := os.MkdirAll(filepath.Dir(f.target(name)), 0o755); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return f.copyLink(name)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	from, err := os.Open(f.source(name))
	if err != nil {
		return nil // the tests could not read it either
	}
	defer from.Close()
	to, err := os.OpenFile(f.target(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	defer to.Close()
	if _, err := io.Copy(to, from); err != nil {
		return err
	}
	return to.Close()
}

// copyLink makes a link into the tree, such as a workspace package's, lead into the copy.
func (f *Folder) copyLink(name string) error {
	destination, err := os.Readlink(f.source(name))
	if err != nil {
		return err
	}
	err = os.Symlink(f.linkDestination(name, destination), f.target(name))
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (f *Folder) linkDestination(name, destination string) string {
	if !filepath.IsAbs(destination) {
		if filepath.IsLocal(filepath.Join(filepath.Dir(name), destination)) {
			return destination
		}
		destination = filepath.Join(filepath.Dir(f.source(name)), destination)
	}
	if resolved, err := filepath.EvalSymlinks(destination); err == nil && f.Redirect(resolved) != resolved {
		destination = resolved
	}
	return f.Redirect(destination)
}

// redirectFile rewrites a copied text file through which an environment points at the user's tree.
func (f *Folder) redirectFile(name string) error {
	target := f.target(name)
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.Size() > maxRedirected {
		return nil
	}
	data, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	isBinary := bytes.IndexByte(data, 0) >= 0
	if isBinary || !bytes.Contains(data, []byte(f.repo.Top)) {
		return nil
	}
	if err := os.Chmod(target, 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, []byte(f.Redirect(string(data))), 0o700)
}
