package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const (
	// LargeFile is the size above which a file is streamed, and not held in memory to be compared.
	LargeFile = 8 << 20
	noLimit   = math.MaxInt64
)

// ErrTooLarge is the refusal to read a file that has more bytes than the caller allows.
var ErrTooLarge = errors.New("the file is too large")

// Read returns a blob's content. No file and a submodule both read as nothing.
// For a blob that may be large, use ReadBlobWithin, CopyBlob or Has.
func (r *Repo) Read(ctx context.Context, blob Blob) ([]byte, error) {
	return r.ReadBlobWithin(ctx, blob, noLimit)
}

// ReadBlobWithin is Read, but returns ErrTooLarge for a blob of more than limit bytes, without reading it.
func (r *Repo) ReadBlobWithin(ctx context.Context, blob Blob, limit int64) ([]byte, error) {
	if !blob.hasContent() {
		return nil, nil
	}
	content, err := r.openBlob(ctx, blob, limit)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// CopyBlob writes a blob's content to w, without holding it in memory.
func (r *Repo) CopyBlob(ctx context.Context, w io.Writer, blob Blob) error {
	return r.copyBlobWithin(ctx, w, blob, noLimit)
}

func (r *Repo) copyBlobWithin(ctx context.Context, w io.Writer, blob Blob, limit int64) error {
	content, err := r.openBlob(ctx, blob, limit)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}

// Has reports whether Read would find the blob, without reading it.
func (r *Repo) Has(ctx context.Context, blob Blob) bool {
	_, err := r.ReadBlobWithin(ctx, blob, 0)
	return err == nil || errors.Is(err, ErrTooLarge)
}

// openBlob looks for a blob in each place that may hold it. The git program comes last: it is the slowest, but it reads
// every kind of store, and it says what is wrong with a blob that the others could not open.
func (r *Repo) openBlob(ctx context.Context, blob Blob, limit int64) (io.ReadCloser, error) {
	if !blob.hasContent() {
		return io.NopCloser(strings.NewReader("")), nil
	}
	_, id := blob.split()
	if _, err := hex.DecodeString(id); err != nil || id == "" {
		return nil, os.ErrNotExist
	}
	for _, open := range []func(string, int64) (io.ReadCloser, error){r.openKept, r.openLoose, r.packs.open} {
		content, err := open(id, limit)
		if err == nil || errors.Is(err, ErrTooLarge) {
			return content, err
		}
	}
	return r.openWithGit(ctx, id, limit)
}

// looseBlob is the content of an object that has a file of its own.
type looseBlob struct {
	*objfile.Reader
	file *os.File
}

func (b looseBlob) Close() error {
	return errors.Join(b.Reader.Close(), b.file.Close())
}

func (r *Repo) openLoose(id string, limit int64) (io.ReadCloser, error) {
	file, err := os.Open(filepath.Join(r.commonDir, "objects", id[:2], id[2:]))
	if err != nil {
		return nil, err
	}
	reader, err := objfile.NewReader(bufio.NewReader(file))
	if err != nil {
		file.Close()
		return nil, err
	}
	content := looseBlob{Reader: reader, file: file}
	if err := content.readHeader(limit); err != nil {
		return nil, errors.Join(err, content.Close())
	}
	return content, nil
}

func (b looseBlob) readHeader(limit int64) error {
	kind, size, err := b.Header()
	switch {
	case err != nil:
		return err
	case kind != plumbing.BlobObject:
		return plumbing.ErrInvalidType
	case size > limit:
		return ErrTooLarge
	}
	return nil
}

// packReader reads packed blobs with go-git, whose storage serves one caller at a time.
type packReader struct {
	gitDir  string
	mutex   sync.Mutex
	storage *filesystem.Storage
}

// open returns errors.ErrUnsupported for a large blob, which go-git would hold in memory, and on a nil reader.
func (p *packReader) open(id string, limit int64) (io.ReadCloser, error) {
	if p == nil {
		return nil, errors.ErrUnsupported
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.storage == nil {
		p.storage = filesystem.NewStorage(osfs.New(p.gitDir), cache.NewObjectLRUDefault())
	}
	// Unlike EncodedObject, this does not look in a borrowed store, where it would load a loose blob whole.
	hash := plumbing.NewHash(id)
	if err := p.storage.HasEncodedObject(hash); err != nil {
		return nil, err
	}
	object, err := p.storage.EncodedObject(plumbing.BlobObject, hash)
	switch {
	case err != nil:
		return nil, err
	case object.Size() > limit:
		return nil, ErrTooLarge
	case object.Size() > LargeFile:
		return nil, errors.ErrUnsupported
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (r *Repo) openWithGit(ctx context.Context, id string, limit int64) (io.ReadCloser, error) {
	if limit != noLimit {
		out, err := r.run(ctx, "cat-file", "-s", id)
		if err != nil {
			return nil, err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(out), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("reading the size of object %s: %w", id, err)
		}
		if size > limit {
			return nil, ErrTooLarge
		}
	}
	// Without these limits git maps a whole pack into memory as it streams from it.
	return command{dir: r.Dir}.stream(ctx, "-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=32m", "cat-file", "blob", id), nil
}
