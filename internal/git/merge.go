package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
)

// largestMerge bounds each side of a merge, because git holds all three in memory.
const largestMerge = 32 << 20

// Merge combines two versions of a file as git merge would, and keeps the result where Read finds it.
// It reports false when they conflict, and when a side is binary, cannot be read or has more than 32 MiB.
func (r *Repo) Merge(ctx context.Context, ours, ancestor, theirs Blob) (Blob, bool) {
	if !ours.hasContent() || !ancestor.hasContent() || !theirs.hasContent() {
		return "", false
	}
	merged, err := r.merge(ctx, ours, ancestor, theirs)
	return merged, err == nil
}

func (r *Repo) merge(ctx context.Context, ours, ancestor, theirs Blob) (Blob, error) {
	scratch, err := os.MkdirTemp("", "zl-merge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	sides := []File{{Path: "ours", Blob: ours}, {Path: "ancestor", Blob: ancestor}, {Path: "theirs", Blob: theirs}}
	for _, side := range sides {
		if err := r.writeSide(ctx, filepath.Join(scratch, side.Path), side.Blob); err != nil {
			return "", err
		}
	}
	inScratch := command{dir: scratch}
	if _, err := inScratch.run(ctx, "merge-file", "ours", "ancestor", "theirs"); err != nil {
		return "", err
	}
	mode, _ := theirs.split()
	return r.keepMerged(filepath.Join(scratch, "ours"), mode) // git leaves the result in the first file
}

func (r *Repo) writeSide(ctx context.Context, name string, blob Blob) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	err = r.copyBlobWithin(ctx, file, blob, largestMerge)
	return errors.Join(err, file.Close())
}

func (r *Repo) keepMerged(name, mode string) (Blob, error) {
	id, err := r.fileID(name)
	if err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	merged := newBlob(mode, id)
	if err := saveBlob(cmp.Or(r.mergedDir, r.Kept), merged, file); err != nil {
		return "", err
	}
	return merged, nil
}
