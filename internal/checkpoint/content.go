package checkpoint

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"github.com/zl/zl/internal/git"
)

const (
	// largestDelta is the size of a file up to which it is compared with its committed version.
	largestDelta = 2 << 20
	// inlineRoom is how much content a checkpoint's own file takes. The rest has files that later checkpoints share.
	inlineRoom = 2 << 10
)

// keptFile is a file that differs from a checkpoint's commit.
type keptFile struct {
	File git.File    `json:"file"`
	Mode fs.FileMode `json:"mode,omitempty"`
	Size int64       `json:"size,omitempty"`
	// Base is set if the content is a delta against that blob.
	Base git.Blob `json:"base,omitempty"`
	// Data is the content, unless Stored names the file that holds it.
	Data   []byte `json:"data,omitempty"`
	Stored string `json:"stored,omitempty"`
	// Omitted says that the file was too large to keep.
	Omitted bool `json:"omitted,omitempty"`
}

func (f keptFile) hasContent() bool { return f.File.Blob != "" && !f.File.Blob.Submodule() }

// keeper stores the files of one checkpoint.
type keeper struct {
	*store
	inlined int
	// unsure says that some content may no longer be what the scan saw.
	unsure bool
	// written counts the bytes that went into files of their own.
	written int64
}

// keep stores the working tree's version of a file, byte for byte.
func (k *keeper) keep(ctx context.Context, change git.Change, largest int64) (keptFile, error) {
	repo := k.project.Repo
	kept := keptFile{File: git.File{Path: change.Path, Blob: change.New}}
	if !kept.hasContent() {
		return kept, nil
	}
	info, err := os.Lstat(k.project.Path(change.Path))
	if err != nil {
		return kept, err
	}
	kept.Mode = info.Mode().Perm()
	kept.Size = info.Size()
	if kept.Size > largest {
		kept.Omitted = true
		return kept, nil
	}
	if kept.Size > largestDelta {
		k.unsure = true
		content, err := repo.OpenWorking(kept.File)
		if err != nil {
			return kept, err
		}
		defer content.Close()
		kept.Stored, err = k.storeApart(content)
		return kept, err
	}

	data, err := repo.ReadWorking(kept.File)
	if err != nil {
		return kept, err
	}
	k.unsure = k.unsure || !repo.Holds(kept.File.Blob, data)
	if delta := k.deltaOf(ctx, change.Old, data); delta != nil {
		kept.Base = change.Old
		data = delta
	}
	if k.inlined+len(data) <= inlineRoom {
		k.inlined += len(data)
		kept.Data = data
		return kept, nil
	}
	kept.Stored, err = k.storeApart(bytes.NewReader(data))
	return kept, err
}

// deltaOf returns nil where the whole content serves better.
func (k *keeper) deltaOf(ctx context.Context, committed git.Blob, data []byte) []byte {
	// What a restore replaces must not depend on a commit that git may drop.
	if k.durable || committed == "" || len(data) <= inlineRoom/4 {
		return nil
	}
	base, err := k.project.Repo.ReadBlobWithin(ctx, committed, largestDelta)
	if err != nil || len(base) == 0 {
		return nil
	}
	delta := packfile.DiffDelta(base, data)
	if len(delta) > len(data)/2 {
		return nil
	}
	return delta
}

func (k *keeper) storeApart(content io.Reader) (name string, err error) {
	name = rand.Text() + contentExtension
	return name, k.compress(name, func(w io.Writer) error {
		size, err := io.Copy(w, content)
		k.written += size
		return err
	})
}

// copyContent writes a kept file's content to w.
func (s *store) copyContent(ctx context.Context, w io.Writer, file keptFile) error {
	if file.Omitted {
		return fmt.Errorf("%s: %w", file.File.Path, git.ErrTooLarge)
	}
	if file.Base == "" {
		return s.copyStored(w, file)
	}
	var delta bytes.Buffer
	if err := s.copyStored(&delta, file); err != nil {
		return err
	}
	base, err := s.project.Repo.Read(ctx, file.Base)
	if err != nil {
		return err
	}
	content, err := packfile.PatchDelta(base, delta.Bytes())
	if err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}

func (s *store) copyStored(w io.Writer, file keptFile) error {
	if file.Stored == "" {
		_, err := w.Write(file.Data)
		return err
	}
	return s.decompress(file.Stored, func(r io.Reader) error {
		_, err := io.Copy(w, r)
		return err
	})
}

func (s *store) readWhole(ctx context.Context, file keptFile) ([]byte, error) {
	var content bytes.Buffer
	err := s.copyContent(ctx, &content, file)
	return content.Bytes(), err
}
