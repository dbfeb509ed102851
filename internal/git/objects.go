package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/text"
)

type objectReader struct {
	once    sync.Once
	storage *filesystem.Storage
}

// Read returns a blob's content. No file and a submodule both read as nothing.
func (r *Repo) Read(ctx context.Context, blob Blob) ([]byte, error) {
	if blob == "" || blob.Submodule() {
		return nil, nil
	}
	_, id := blob.split()
	if _, err := hex.DecodeString(id); err != nil {
		return nil, os.ErrNotExist
	}
	if r.Kept != "" {
		if data, err := os.ReadFile(filepath.Join(r.Kept, id)); err == nil {
			return data, nil
		}
	}
	if data, err := r.readObject(id); err == nil {
		return data, nil
	}
	// go-git cannot read SHA-256 repositories or borrowed object stores.
	out, err := r.run(ctx, "cat-file", "blob", id)
	return []byte(out), err
}

func (r *Repo) readObject(id string) ([]byte, error) {
	r.objects.once.Do(func() {
		r.objects.storage = filesystem.NewStorage(osfs.New(r.commonDir), cache.NewObjectLRUDefault())
	})
	object, err := r.objects.storage.EncodedObject(plumbing.BlobObject, plumbing.NewHash(id))
	if err != nil {
		return nil, err
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// ReadWorking returns what a file of the working tree holds, as git would see
// it: a link's content is its target.
func (r *Repo) ReadWorking(file File) ([]byte, error) {
	switch {
	case file.Blob == "" || file.Blob.Submodule():
		return nil, nil
	case file.Blob.Link():
		if target, err := os.Readlink(r.abs(file.Path)); err == nil {
			return []byte(target), nil
		}
	}
	return os.ReadFile(r.abs(file.Path))
}

// ErrTooLarge is ReadWithin's refusal.
var ErrTooLarge = errors.New("the file is too large")

// ReadWithin returns a file of the working tree, unless it has more than limit bytes.
func (r *Repo) ReadWithin(name string, limit int64) ([]byte, error) {
	if info, err := os.Stat(r.abs(name)); err == nil && (info.Size() > limit || !info.Mode().IsRegular()) {
		return nil, ErrTooLarge
	}
	return os.ReadFile(r.abs(name))
}

// Keep saves the working tree's version of each file, so that Read finds it
// after the file has changed again.
func (r *Repo) Keep(files []File) error {
	for _, file := range files {
		if file.Blob == "" || file.Blob.Submodule() {
			continue
		}
		data, err := r.ReadWorking(file)
		if err != nil {
			return err
		}
		if err := r.keep(file.Blob, data); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) keep(blob Blob, data []byte) error {
	if err := os.MkdirAll(r.Kept, 0o755); err != nil {
		return err
	}
	_, id := blob.split()
	return atomic.WriteFile(filepath.Join(r.Kept, id), bytes.NewReader(data))
}

// Merge combines two versions of a file as git merge would. It reports false
// when they conflict.
func (r *Repo) Merge(ctx context.Context, ours, ancestor, theirs Blob) (Blob, bool) {
	scratch, err := os.MkdirTemp("", "zl-merge-")
	if err != nil {
		return "", false
	}
	defer os.RemoveAll(scratch)
	for name, blob := range map[string]Blob{"ours": ours, "ancestor": ancestor, "theirs": theirs} {
		data, err := r.Read(ctx, blob)
		if blob == "" || blob.Submodule() || err != nil || os.WriteFile(filepath.Join(scratch, name), data, 0o600) != nil {
			return "", false
		}
	}
	out, err := call{dir: scratch}.run(ctx, "merge-file", "-p", "ours", "ancestor", "theirs")
	if err != nil {
		return "", false
	}
	mode, _ := theirs.split()
	merged := newBlob(mode, hex.EncodeToString(r.objectID("blob", []byte(out))))
	return merged, r.keep(merged, []byte(out)) == nil
}

// Holds reports whether data is, byte for byte, the content of blob.
func (r *Repo) Holds(blob Blob, data []byte) bool {
	_, id := blob.split()
	return id == hex.EncodeToString(r.objectID("blob", data))
}

// Compare lines up the two sides of a change, taking the new one from the
// working tree. It reports false for a binary file or a side that cannot be read.
func (r *Repo) Compare(ctx context.Context, c Change) (text.Edits, bool) {
	return r.CompareRecorded(ctx, c, true)
}

// CompareRecorded is Compare for a change that may no longer be the working tree's.
func (r *Repo) CompareRecorded(ctx context.Context, c Change, working bool) (text.Edits, bool) {
	before, err := r.Read(ctx, c.Old)
	after, workErr := r.ReadWorking(File{c.Path, c.New})
	if !working {
		after, workErr = r.Read(ctx, c.New)
	}
	const binarySniff, tooLarge = 8000, 8 << 20
	for _, side := range [][]byte{before, after} {
		if err != nil || workErr != nil || len(side) > tooLarge || bytes.IndexByte(side[:min(len(side), binarySniff)], 0) >= 0 {
			return nil, false
		}
	}
	return text.Compare(text.Decode(before), text.Decode(after)), true
}

// BlobOf returns the id that content would have. Empty content is no file.
func (r *Repo) BlobOf(content string) Blob {
	if content == "" {
		return ""
	}
	return Blob(hex.EncodeToString(r.objectID("blob", []byte(content))))
}
