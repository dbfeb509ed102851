// Package planning owns the .planning folder: where a project's root is, its
// settings, its hash-chained ledgers, and writes that are locked, atomic and
// confined to the project.
package planning

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/zl/zl/internal/base/fault"
)

// Places in a project, relative to its root.
const (
	Dir          = ".planning"
	LocalDir     = Dir + "/local"
	ManifestFile = "project.manifest.yml"
	ConfigFile   = Dir + "/config.json"
)

// Store is one project. Its methods take paths relative to the root, with forward slashes.
type Store struct {
	root string
}

// At returns the project whose root is dir.
func At(dir string) (*Store, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
		return nil, fault.Environment("target_missing", "%s is not a folder", dir).Then("pass the project's folder with --target")
	}
	return &Store{root}, nil
}

// Find walks up from dir to the nearest folder with a manifest or a .planning
// folder. Failing that, the root is the top of the repository, or dir itself.
func Find(dir string) (*Store, error) {
	start, err := At(dir)
	if err != nil {
		return nil, err
	}
	for s := start; ; s = (&Store{filepath.Dir(s.root)}) {
		if s.Exists(ManifestFile) || s.Exists(Dir) || s.Exists(".git") {
			return s, nil
		}
		if filepath.Dir(s.root) == s.root {
			return start, nil
		}
	}
}

// Root is the project's folder, as an absolute path without links.
func (s *Store) Root() string { return s.root }

// Path makes a project path absolute.
func (s *Store) Path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

// Exists reports whether there is a file or folder at name.
func (s *Store) Exists(name string) bool {
	_, err := os.Stat(s.Path(name))
	return err == nil
}

// Read returns a file's content.
func (s *Store) Read(name string) ([]byte, error) { return os.ReadFile(s.Path(name)) }

// Inside turns an absolute path into a project path, following links. It
// refuses what lies outside the project or in its .git folder.
func (s *Store) Inside(absolute string) (string, error) {
	name, err := filepath.Rel(s.root, followLinks(absolute, 0))
	if first, _, _ := strings.Cut(filepath.ToSlash(name), "/"); err != nil || !filepath.IsLocal(name) || strings.EqualFold(first, ".git") {
		return "", fault.Failed("outside_project", "%s is outside the project", absolute).Then("name a path inside %s", s.root)
	}
	return filepath.ToSlash(name), nil
}

// followLinks resolves a path whose end may not exist yet.
func followLinks(name string, hops int) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return resolved
	}
	dir := followLinks(filepath.Dir(name), hops)
	if target, err := os.Readlink(name); err == nil && hops < 32 {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return followLinks(target, hops+1)
	}
	return filepath.Join(dir, filepath.Base(name))
}

// Folder creates a folder of the project and returns its absolute path.
func (s *Store) Folder(name string) (string, error) {
	name, err := s.Inside(s.Path(name))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(s.Path(name), 0o755); err != nil {
		return "", err
	}
	if strings.HasPrefix(name+"/", LocalDir+"/") && !s.Exists(LocalDir+"/.gitignore") {
		// The folder hides itself, so a .gitignore that zl did not write cannot publish it.
		err = os.WriteFile(s.Path(LocalDir+"/.gitignore"), []byte("*\n"), 0o644)
	}
	return s.Path(name), err
}

// Write replaces a file so that a crash leaves either its old content or the new.
func (s *Store) Write(name string, data []byte) error {
	name, err := s.Inside(s.Path(name))
	if err != nil {
		return err
	}
	if old, err := s.Read(name); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return s.Stream(name, writing(data))
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Stream is Write for content that is too large to hold at once.
func (s *Store) Stream(name string, write func(io.Writer) error) error {
	name, err := s.Inside(s.Path(name))
	if err != nil {
		return err
	}
	dir, err := s.Folder(path.Dir(name))
	if err != nil {
		return err
	}
	// The draft is made where git does not look, in case a kill leaves it behind.
	drafts := dir
	if s.Exists(Dir) {
		if drafts, err = s.Folder(LocalDir + "/drafts"); err != nil {
			return err
		}
	}
	draft := filepath.Join(drafts, ".zl-"+rand.Text())
	defer os.Remove(draft)
	if err := writeSynced(draft, write); err != nil {
		return err
	}
	if old, err := os.Stat(s.Path(name)); err == nil {
		if err := os.Chmod(draft, old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, s.Path(name)); err != nil {
		return err
	}
	syncFolder(dir)
	return nil
}

// writeFolder creates a folder with all its files at once. It fails with
// fs.ErrExist if the folder is there.
func (s *Store) writeFolder(name string, files map[string][]byte) error {
	parent, err := s.Folder(path.Dir(name))
	if err != nil {
		return err
	}
	if s.Exists(name) {
		return fs.ErrExist
	}
	draft, err := s.Folder(LocalDir + "/drafts/" + rand.Text())
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for file, data := range files {
		if err := writeSynced(filepath.Join(draft, file), writing(data)); err != nil {
			return err
		}
	}
	syncFolder(draft)
	defer syncFolder(parent)
	return os.Rename(draft, filepath.Join(parent, path.Base(name)))
}

func writeSynced(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Sync(), file.Close())
}

// syncFolder makes a rename survive a power cut. Windows and some network file
// systems cannot, and the rename is atomic regardless, so failure is ignored.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// WriteJSON writes value as indented JSON.
func (s *Store) WriteJSON(name string, value any) error {
	data, err := encodeJSON(value)
	if err != nil {
		return err
	}
	return s.Write(name, data)
}

func encodeJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Lock takes the named lock of this checkout, calling waiting first if another
// process holds it. The system releases the lock of a process that dies.
func (s *Store) Lock(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	dir, err := s.Folder(LocalDir + "/locks")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, name+".lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
