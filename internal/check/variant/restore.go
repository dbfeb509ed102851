package variant

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain"
)

// maxInMemory is the size past which a changed file is only streamed, as git stores it.
const maxInMemory = 16 << 20

// Unrestored is a changed file or submodule whose old version cannot be had.
type Unrestored struct {
	Path   string
	Reason Inconclusive
}

// Restore returns the swaps that undo changes. The old files are as a checkout would give them.
// It fails with an Inconclusive unless it can undo them all.
func Restore(ctx context.Context, repo *git.Repo, changes []git.Change) ([]replayfolder.Swap, error) {
	swaps, unrestored, err := RestoreSome(ctx, repo, changes)
	if len(unrestored) > 0 {
		return nil, unrestored[0].Reason
	}
	return swaps, err
}

// RestoreSome is Restore for a replay that can go on without some files, which then stay as the working tree has them.
func RestoreSome(ctx context.Context, repo *git.Repo, changes []git.Change) ([]replayfolder.Swap, []Unrestored, error) {
	files, err := oldFiles(ctx, repo, changes)
	if err != nil {
		return nil, nil, err
	}
	var swaps []replayfolder.Swap
	var unrestored []Unrestored
	for _, old := range files {
		more, err := old.swaps(ctx)
		if reason, ok := errors.AsType[Inconclusive](err); ok {
			unrestored = append(unrestored, Unrestored{Path: old.change.Path, Reason: reason})
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		swaps = append(swaps, more...)
	}
	return swaps, unrestored, ctx.Err()
}

// RestoreHarness returns the swaps that bring back the way the tests were run, and keep the new dependencies.
func RestoreHarness(ctx context.Context, repo *git.Repo, changes []git.Change) ([]replayfolder.Swap, error) {
	files, err := oldFiles(ctx, repo, changes)
	if err != nil {
		return nil, err
	}
	var swaps []replayfolder.Swap
	for _, old := range files {
		if err := old.inspect(ctx); err != nil {
			return nil, err
		}
		swap, needed, err := old.settingsSwap(ctx)
		if err != nil {
			return nil, fmt.Errorf("restoring %s: %w", old.change.Path, err)
		}
		if needed {
			swap.SettingsOnly = true
			swaps = append(swaps, swap)
		}
	}
	return swaps, nil
}

// oldFile is the old side of a change.
type oldFile struct {
	repo       *git.Repo
	change     git.Change
	size       int64
	conversion git.Conversion
	// needsCheckout says that only git can tell what the file would hold.
	needsCheckout bool
	// needsCRLF says that the present file has other line endings than git stores.
	needsCRLF bool
}

func oldFiles(ctx context.Context, repo *git.Repo, changes []git.Change) ([]oldFile, error) {
	conversions, err := repo.Conversions(ctx, git.Tree(git.Before(changes)).Paths())
	if err != nil {
		return nil, err
	}
	files := make([]oldFile, len(changes))
	for i, change := range changes {
		files[i] = oldFile{repo: repo, change: change, conversion: conversions[change.Path]}
	}
	return files, nil
}

// swaps gives one swap for a file, and one for each changed file in a submodule.
func (o oldFile) swaps(ctx context.Context) ([]replayfolder.Swap, error) {
	if o.change.New.Submodule() {
		return o.submoduleSwaps(ctx)
	}
	if err := o.inspect(ctx); err != nil {
		return nil, err
	}
	// A filter that fails would otherwise do so in the middle of a replay, and void all of it.
	if o.needsCheckout && o.conversion.Filter != "" {
		if err := o.write(ctx, io.Discard); err != nil {
			return nil, err
		}
	}
	return []replayfolder.Swap{o.swap()}, nil
}

func (o oldFile) submoduleSwaps(ctx context.Context) ([]replayfolder.Swap, error) {
	nested, changes, err := o.repo.InsideSubmodule(ctx, o.change)
	if err != nil {
		return nil, o.submoduleMissing()
	}
	swaps, err := Restore(ctx, nested, changes)
	for i := range swaps {
		swaps[i].Path = o.change.Path + "/" + swaps[i].Path
	}
	return swaps, err
}

func (o oldFile) submoduleMissing() Inconclusive {
	return Inconclusive(o.change.Path + " is a submodule, whose old version is not in this checkout")
}

func (o *oldFile) inspect(ctx context.Context) error {
	change := o.change
	if change.Old.Submodule() || change.New.Submodule() {
		return o.submoduleMissing()
	}
	if change.Old == "" {
		return nil
	}
	var content contentProbe
	if err := o.repo.CopyBlob(ctx, &content, change.Old); err != nil {
		return Inconclusive("the old version of " + change.Path + " is not in this clone")
	}
	o.size = content.size
	if change.Old.Link() {
		return nil
	}
	o.needsCheckout = o.conversion.Content
	if o.needsCheckout || content.hasCROrNUL {
		return nil
	}
	present, small, err := o.readPresent()
	if err != nil {
		return fmt.Errorf("reading %s: %w", change.Path, err)
	}
	// The present file shows which line endings the tests are run with, even where a new checkout would give others.
	if !small || !bytes.Contains(present, []byte("\n")) {
		o.needsCheckout = o.conversion.LineEndings
		return nil
	}
	o.needsCRLF = bytes.Contains(present, []byte("\r\n")) && !o.repo.Holds(change.New, present)
	return nil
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
	if o.needsCheckout {
		err := o.repo.CopyCheckedOut(ctx, to, git.File{Path: o.change.Path, Blob: o.change.Old}, o.conversion)
		if err != nil && ctx.Err() == nil {
			return Inconclusive("the old version of " + o.change.Path + " could not be passed through git's filters")
		}
		return err
	}
	if o.needsCRLF {
		to = crlfWriter{to: to}
	}
	return o.repo.CopyBlob(ctx, to, o.change.Old)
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
	old, err := Content(ctx, swap)
	if err != nil {
		return replayfolder.Swap{}, false, err
	}
	restored := toolchain.RestoreSettings(o.change.Path, old, present)
	if !bytes.Equal(restored, old) {
		swap = Overlay(o.repo, swap.File, restored)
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
