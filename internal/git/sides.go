package git

import (
	"context"
)

// Sides returns the two sides of a change, the new one from the working tree.
// It fails with ErrTooLarge if either has more than limit bytes.
func (r *Repo) Sides(ctx context.Context, c Change, limit int64) (before, after []byte, err error) {
	before, err = r.ReadBlobWithin(ctx, c.Old, limit)
	if err != nil {
		return nil, nil, err
	}
	after, err = r.ReadWorkingWithin(File{Path: c.Path, Blob: c.New}, limit)
	if err != nil {
		return nil, nil, err
	}
	return before, after, nil
}
