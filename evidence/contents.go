package evidence

import (
	"context"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/check/checkform"
	"github.com/zl/zl/internal/check/inline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// contents is what only the texts of the changed files say about one check.
type contents struct {
	// inline lists the source files whose tests differ, and inlineEdited says that an old one of these was changed or removed.
	inline       []git.Change
	inlineEdited bool
	// form is the edit to the check's lint, type or build steps, and files says how it goes along with the rest of the work.
	form  checkform.Edit
	files checkform.FileEdits
	work  []git.Change
}

func readContents(ctx context.Context, repo *git.Repo, policy planning.Policy, name string, work []git.Change) contents {
	check := policy.Checks[name]
	change := changeOf(ctx, repo, work)
	c := contents{form: checkform.Compare(check.Run, check.Tests, change), work: work}
	c.files = c.form.FileEdits(change)
	for _, file := range work {
		if !check.Tests || !inline.MayHold(file.Path) {
			continue
		}
		if layout.Test(policy, file.Path) || layout.Harness(policy, file.Path) || !glob.Match(check.Paths, file.Path) {
			continue
		}
		before, after := change.Old(file.Path), change.New(file.Path)
		if inline.Changed(file.Path, before, after) {
			c.inline = append(c.inline, file)
			c.inlineEdited = c.inlineEdited || inline.Edited(file.Path, before, after)
		}
	}
	return c
}

func (c contents) touchesTests() bool { return c.inlineEdited || len(c.form.Files) > 0 }

// key extends a subject's key by the edit to the form, if there is one. content is the fingerprint of the check's paths.
func (c contents) key(key, content string) string {
	if len(c.form.Files) == 0 {
		return key
	}
	return text.Digest(key, content, c.form.OldCommand, c.formDigest())[:32]
}

// changeOf reads both versions of the project on demand. A file that is too large or not at hand has no text.
func changeOf(ctx context.Context, repo *git.Repo, work []git.Change) checkform.Change {
	changed := make(map[string]git.Change, len(work))
	paths := make([]checkform.Path, len(work))
	for i, file := range work {
		changed[file.Path] = file
		paths[i] = checkform.Path{Name: file.Path, Added: file.Old == "", Deleted: file.New == ""}
	}
	onDisk := func(name string) string {
		if !filepath.IsLocal(name) {
			return ""
		}
		data, _ := repo.ReadWithin(name, inline.MaxFileSize)
		return text.Decode(data)
	}
	stored := func(blob git.Blob) string {
		data, _ := repo.ReadBlobWithin(ctx, blob, inline.MaxFileSize)
		return text.Decode(data)
	}
	return checkform.Change{
		Paths: paths,
		Old: func(name string) string {
			if file, isChanged := changed[name]; isChanged {
				return stored(file.Old)
			}
			return onDisk(name)
		},
		New: func(name string) string {
			file, isChanged := changed[name]
			present := onDisk(name)
			// The working tree may have moved on from a workflow that has ended.
			if isChanged && !repo.Holds(file.New, []byte(present)) && repo.Has(ctx, file.New) {
				return stored(file.New)
			}
			return present
		},
		Exists: func(name string) bool {
			_, err := os.Lstat(filepath.Join(repo.Dir, name))
			return err == nil
		},
	}
}
