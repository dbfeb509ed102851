package variant

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
)

// maxInMemory is the size past which a changed file is only streamed, as git stores it.
const maxInMemory = 16 << 20

// Restore returns the swaps that undo changes.
func Restore(ctx context.Context, repo *git.Repo, changes []git.Change) ([]replayfolder.Swap, error) {
	var swaps []replayfolder.Swap
	for _, change := range changes {
		old, err := findOldFile(ctx, repo, change)
		if err != nil {
			return nil, err
		}
		swaps = append(swaps, old.swap())
	}
	return swaps, nil
}

// RestoreHarness returns the swaps that bring back the way the tests were run, and keep the new dependencies.
func RestoreHarness(ctx context.Context, repo *git.Repo, changes []git.Change) ([]replayfolder.Swap, error) {
	var swaps []replayfolder.Swap
	for _, change := range changes {
		old, err := findOldFile(ctx, repo, change)
		if err != nil {
			return nil, err
		}
		swap, needed, err := old.settingsSwap(ctx)
		if err != nil {
			return nil, fmt.Errorf("restoring %s: %w", change.Path, err)
		}
		if needed {
			swaps = append(swaps, swap)
		}
	}
	return swaps, nil
}

// oldFile is the old side of a change.
type oldFile struct {
	repo   *git.Repo
	change git.Change
	size   int64
	// needsCRLF says that git gave the present file other line endings than it stores.
	needsCRLF bool
}

func findOldFile(ctx context.Context, repo *git.Repo, change git.Change) (oldFile, error) {
	if change.Old.Submodule() || change.New.Submodule() {
		return oldFile{}, Inconclusive(change.Path + " is a submodule, whose old version cannot be replayed")
	}
	old := oldFile{repo: repo, change: change}
	if change.Old == "" {
		return old, nil
	}
	var content contentProbe
	if err := repo.CopyBlob(ctx, &content, change.Old); err != nil {
		return oldFile{}, Inconclusive("the old version of " + change.Path + " is not in this clone")
	}
	old.size = content.size
	if content.hasCROrNUL {
		return old, nil
	}
	present, small, err := old.readPresent()
	if err != nil {
		return oldFile{}, fmt.Errorf("reading %s: %w", change.Path, err)
	}
	old.needsCRLF = small && bytes.Contains(present, []byte("\r\n")) && !repo.Holds(change.New, present)
	return old, nil
}

// readPresent returns the working tree's version, which is nil if there is none, unless it is too large.
func (o oldFile) readPresent() (data []byte, small bool, err error) {
	if o.change.New == "" {
		return nil, true, nil
	}
	file, err := o.repo.OpenWorking(git.File{Path: o.change.Path, Blob: o.change.New})
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	data, err = io.ReadAll(io.LimitReader(file, maxInMemory+1))
	if err != nil || len(data) > maxInMemory {
		return nil, false, err
	}
	return data, true, nil
}

func (o oldFile) swap() replayfolder.Swap {
	return replayfolder.Swap{File: git.File{Path: o.change.Path, Blob: o.change.Old}, Write: o.write}
}

func (o oldFile) write(ctx context.Context, to io.Writer) error {
	if o.needsCRLF {
		to = crlfWriter{to: to}
	}
	return o.repo.CopyBlob(ctx, to, o.change.Old)
}

// read returns nil if the change added the file.
func (o oldFile) read(ctx context.Context) ([]byte, error) {
	if o.change.Old == "" {
		return nil, nil
	}
	content := bytes.NewBuffer(make([]byte, 0, o.size))
	if err := o.write(ctx, content); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// settingsSwap reports that no swap is needed if the present file has the old test settings.
func (o oldFile) settingsSwap(ctx context.Context) (swap replayfolder.Swap, needed bool, err error) {
	present, small, err := o.readPresent()
	if err != nil {
		return replayfolder.Swap{}, false, err
	}
	swap = o.swap()
	if !small || o.size > maxInMemory {
		return swap, true, nil
	}
	old, err := o.read(ctx)
	if err != nil {
		return replayfolder.Swap{}, false, err
	}
	restored := toolchain.RestoreSettings(o.change.Path, old, present)
	if !bytes.Equal(restored, old) {
		swap.Blob = git.Blob(text.Digest(string(restored)))
		swap.Write = func(_ context.Context, to io.Writer) error {
			_, err := to.Write(restored)
			return err
		}
	}
	return swap, swap.Blob == "" || !bytes.Equal(restored, present), nil
}

// contentProbe measures a stream without keeping it.
type contentProbe struct {
	size       int64
	hasCROrNUL bool
}

func (p *contentProbe) Write(data []byte) (int, error) {
	p.size += int64(len(data))
	p.hasCROrNUL = p.hasCROrNUL || bytes.ContainsAny(data, "\r\x00")
	return len(data), nil
}

type crlfWriter struct{ to io.Writer }

func (w crlfWriter) Write(data []byte) (int, error) {
	if _, err := w.to.Write(bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))); err != nil {
		return 0, err
	}
	return len(data), nil
}
