package variant

import (
	"bytes"
	"context"
	"io"

	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
)

// Overlay returns the swap that gives a file this content, which may be empty. Of its Blob only the execute bit counts.
// Where a variant has several swaps for one path, the last one holds.
func Overlay(repo *git.Repo, file git.File, content []byte) replayfolder.Swap {
	file.Blob = repo.BlobLike(file.Blob, content)
	write := func(_ context.Context, to io.Writer) error {
		_, err := to.Write(content)
		return err
	}
	return replayfolder.Swap{File: file, Write: write}
}

// Content returns what a swap puts in place, which is nil if it removes the file.
func Content(ctx context.Context, swap replayfolder.Swap) ([]byte, error) {
	if swap.Blob == "" {
		return nil, nil
	}
	content := bytes.NewBuffer([]byte{})
	if err := swap.Write(ctx, content); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}
