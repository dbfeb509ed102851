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
	merged, err := merger{repo: r}.merge(ctx, ours, ancestor, theirs)
	return merged, err == nil
}

// merger has git merge three versions of a file in a scratch folder.
type merger struct{ repo *Repo }

func (m merger) merge(ctx context.Context, ours, ancestor, theirs Blob) (Blob, error) {
	scratch, err := os.MkdirTemp("", "zl-merge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	sides := []File{{Path: "ours", Blob: ours}, {Path: "ancestor", Blob: ancestor}, {Path: "theirs", Blob: theirs}}
	for _, side := range sides {
		if err := m.writeSide(ctx, filepath.Join(scratch, side.Path), side.Blob); err != nil {
			return "", err
		}
	}
	inScratch := command{dir: scratch}
	if _, err := inScratch.run(ctx, "merge-file", "ours", "ancestor", "theirs"); err != nil {
		return "", err
	}
	mode, _ := theirs.split()
	return m.keepMerged(filepath.Join(scratch, "ours"), mode) // git leaves the result in the first file
}

func (m merger) writeSide(ctx context.Context, name string, blob Blob) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	err = m.repo.copyBlobWithin(ctx, file, blob, largestMerge)
	return errors.Join(err, file.Close())
}

func (m merger) keepMerged(name, mode string) (Blob, error) {
	id, err := m.repo.format.fileID(name)
	if err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	merged := newBlob(mode, id)
	if err := saveBlob(cmp.Or(m.repo.mergedDir, m.repo.Kept), merged, file); err != nil {
		return "", err
	}
	return merged, nil
}
