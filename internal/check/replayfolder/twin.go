package replayfolder

import (
	"context"
	"os"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// Twin is another working tree of the user's repository, which git has filled and which lacks what git ignores.
type Twin struct{ folder *Folder }

// NewTwin describes the working tree at top.
func NewTwin(ctx context.Context, repo *git.Repo, top string) (Twin, error) {
	listed, err := repo.Listing(ctx)
	if err != nil {
		return Twin{}, err
	}
	// Some projects neither commit their dependencies nor ignore them.
	listed = slices.DeleteFunc(listed, layout.Artefact)
	return Twin{folder: &Folder{Top: top, Listed: listed, repo: repo, repositories: map[string]*git.Borrower{}}}, nil
}

// Listed holds the sorted names of the user's files that git would commit.
func (t Twin) Listed() []string { return t.folder.Listed }

// RedirectEnv points the variables that name the user's tree at the twin.
func (t Twin) RedirectEnv(env []string) []string { return t.folder.RedirectEnv(env) }

// CopyIgnored gives the twin the dependencies and the other ignored files that a replay would get.
func (t Twin) CopyIgnored(ctx context.Context, rebuilt []string) error {
	t.folder.Rebuilt = rebuilt
	root := &contents{source: t.folder.repo.Top}
	if err := t.folder.surveyListed(ctx, root, t.folder.Listed); err != nil {
		return err
	}
	return t.copyUnlisted(ctx, root)
}

func (t Twin) copyUnlisted(ctx context.Context, dir *contents) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, file := range dir.files {
		if t.isListed(dir.name + file.name) {
			continue
		}
		if _, err := os.Lstat(t.folder.target(dir.name + file.name)); err == nil {
			continue
		}
		if err := os.MkdirAll(t.folder.target(dir.name), 0o755); err != nil {
			return err
		}
		if err := t.folder.copy(dir, file); err != nil {
			return err
		}
	}
	for name, child := range dir.folders {
		if t.isListed(dir.name + name) { // a repository of its own
			continue
		}
		if err := t.copyUnlisted(ctx, child); err != nil {
			return err
		}
	}
	return nil
}

func (t Twin) isListed(name string) bool {
	_, found := slices.BinarySearch(t.folder.Listed, name)
	return found
}
