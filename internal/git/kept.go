package git

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// KeepingIn returns a copy of the repository that writes the results of Merge to dir. It reads from both dir and Kept.
func (r *Repo) KeepingIn(dir string) *Repo {
	copied := *r
	copied.mergedDir = dir
	return &copied
}

// Keep saves the working tree's version of each file, so that Read finds it
// after the file has changed again.
func (r *Repo) Keep(files []File) error {
	for _, file := range files {
		if !file.Blob.hasContent() {
			continue
		}
		if err := r.keepWorking(file); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) keepWorking(file File) error {
	content, err := r.OpenWorking(file)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := saveBlob(r.Kept, file.Blob, content); err != nil {
		return fmt.Errorf("keeping a copy of %s: %w", file.Path, err)
	}
	return nil
}

func saveBlob(dir string, blob Blob, content io.Reader) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	_, id := blob.split()
	return atomic.WriteFile(filepath.Join(dir, id), content)
}

func (r *Repo) openKept(id string, limit int64) (io.ReadCloser, error) {
	for _, dir := range []string{r.mergedDir, r.Kept} {
		if dir != "" && exists(filepath.Join(dir, id)) {
			return openWithin(filepath.Join(dir, id), limit)
		}
	}
	return nil, os.ErrNotExist
}
