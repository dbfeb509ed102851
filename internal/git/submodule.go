package git

import (
	"context"
	"errors"
	"path/filepath"
)

// InsideSubmodule opens a changed submodule, and lists how its working tree differs from its old commit.
// The paths are relative to the submodule. It fails if that is not checked out, or lacks the commit.
func (r *Repo) InsideSubmodule(ctx context.Context, c Change) (*Repo, []Change, error) {
	if c.Old != "" && !c.Old.Submodule() || !exists(filepath.Join(r.abs(c.Path), ".git")) {
		return nil, nil, errors.New("it is not checked out")
	}
	nested, err := Open(ctx, r.abs(c.Path))
	if err != nil {
		return nil, nil, err
	}
	_, commit := c.Old.split()
	before, err := nested.TreeAt(ctx, commit)
	if err != nil {
		return nil, nil, err
	}
	after, err := nested.Scan(ctx)
	return nested, Diff(before, after.Files), err
}
