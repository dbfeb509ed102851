package planning

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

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
		if err := os.WriteFile(s.Path(LocalDir+"/.gitignore"), []byte("*\n"), 0o644); err != nil {
			return "", err
		}
	}
	return s.Path(name), nil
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
		drafts, err = s.Folder(LocalDir + "/drafts")
		if err != nil {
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
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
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
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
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
	if err != nil {
		return nil, err
	}
	if !held {
		if waiting != nil {
			waiting()
		}
		if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return func() { _ = lock.Unlock() }, nil
}
