package git

import (
	"context"
	"errors"
	"fmt"

	"github.com/zl/zl/internal/text"
)

// Compare lines up the two sides of a change, taking the new one from the working tree. It reports false for a side
// that is binary, larger than LargeFile or unreadable. A verdict that must not miss a line uses AddedLines.
func (r *Repo) Compare(ctx context.Context, c Change) (text.Edits, bool) {
	return r.CompareRecorded(ctx, c, true)
}

// CompareRecorded is Compare for a change that may no longer be the working tree's.
func (r *Repo) CompareRecorded(ctx context.Context, c Change, working bool) (text.Edits, bool) {
	before, after, err := r.readSides(ctx, c, working)
	if err != nil || text.Binary(before) || text.Binary(after) {
		return nil, false
	}
	return text.Compare(text.Decode(before), text.Decode(after)), true
}

func (r *Repo) readSides(ctx context.Context, c Change, working bool) (before, after []byte, err error) {
	if working {
		after, err = r.ReadWorkingWithin(File{Path: c.Path, Blob: c.New}, LargeFile)
	} else {
		after, err = r.ReadBlobWithin(ctx, c.New, LargeFile)
	}
	if err != nil {
		return nil, nil, err
	}
	before, err = r.ReadBlobWithin(ctx, c.Old, LargeFile)
	if err != nil {
		return nil, nil, err
	}
	return before, after, nil
}

// AddedLines visits, in order, the lines that a change adds to a file of the working tree, whatever its size.
// A binary file has none, and every line of a text that replaces a binary file is added.
//
// Where a side is larger than LargeFile, the lines are those of text.AddedLines: one that only moved is not
// added, and a very long one comes in several pieces with the same number.
func (r *Repo) AddedLines(ctx context.Context, c Change, visit func(number int, line string)) error {
	if err := r.addedLines(ctx, c, visit); err != nil {
		return fmt.Errorf("reading the change to %s: %w", c.Path, err)
	}
	return nil
}

func (r *Repo) addedLines(ctx context.Context, c Change, visit func(number int, line string)) error {
	if !c.New.hasContent() {
		return nil
	}
	working, err := r.OpenWorking(File{Path: c.Path, Blob: c.New})
	if err != nil {
		return err
	}
	defer working.Close()
	newText, binary, err := text.Sniff(working)
	if err != nil || binary {
		return err
	}

	before, after, err := r.readSides(ctx, c, true)
	if errors.Is(err, ErrTooLarge) {
		old, err := r.openBlob(ctx, c.Old, noLimit)
		if err != nil {
			return err
		}
		defer old.Close()
		return text.AddedLines(ctx, old, newText, visit)
	}
	if err != nil {
		return err
	}
	if text.Binary(before) {
		before = nil
	}
	for _, edit := range text.Compare(text.Decode(before), text.Decode(after)) {
		if edit.Op == '+' {
			visit(edit.New, edit.Text)
		}
	}
	return nil
}
