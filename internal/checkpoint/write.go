package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
)

// draftInProject names the file in which content is written before it takes its place. It must be on the project's file system.
func (s *store) draftInProject() string {
	if s.home == s.project.Store {
		return folder + "/restoring"
	}
	return ".zl-restoring"
}

// verify refuses a plan that could not be carried out whole, before anything is touched.
func (s *store) verify(ctx context.Context, plan restorePlan) error {
	removed := map[string]bool{}
	for _, change := range plan.changes {
		removed[change.Path] = change.New == ""
	}
	kept := plan.target.filesByPath()
	for _, change := range plan.changes {
		if change.New == "" {
			continue
		}
		if obstacle := s.obstacleTo(change.Path, removed); obstacle != "" {
			return fault.Failed("restore_blocked", "%s is in the way of %s, and is no part of any checkpoint", obstacle, change.Path).
				Then("move %s, and run the command again", obstacle)
		}
		own, isKept := kept[change.Path]
		isWhole := isKept && s.copyContent(ctx, io.Discard, own) == nil || !isKept && s.project.Repo.Has(ctx, change.New)
		if !isWhole {
			return fault.Failed("checkpoint_lost", "checkpoint %d has lost its version of %s", plan.target.ID, change.Path).
				Then("zl checkpoint list")
		}
	}
	return nil
}

// obstacleTo returns a file that stays although it lies where a folder must be, or in a folder where a file must be.
func (s *store) obstacleTo(name string, removed map[string]bool) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if removed[dir] {
			return ""
		}
		if info, err := os.Lstat(s.project.Path(dir)); err == nil && !info.IsDir() {
			return dir
		}
	}
	if info, err := os.Lstat(s.project.Path(name)); err != nil || !info.IsDir() {
		return ""
	}
	obstacle := ""
	_ = fs.WalkDir(os.DirFS(s.project.Root()), name, func(inner string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !removed[inner] {
			obstacle = inner
			return fs.SkipAll
		}
		return nil
	})
	return obstacle
}

// carryOut changes the working tree. Each file is either as it was or as it should be, whenever this is cut short.
func (s *store) carryOut(ctx context.Context, plan restorePlan) error {
	root, err := os.OpenRoot(s.project.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	conversions, err := s.project.Repo.Conversions(ctx, plan.paths())
	if err != nil {
		return err
	}
	for _, change := range plan.changes {
		if change.New != "" {
			continue
		}
		if err := removeWithEmptyFolders(root, change.Path); err != nil {
			return err
		}
	}
	kept := plan.target.filesByPath()
	for _, file := range git.After(plan.changes) {
		if file.Blob == "" {
			continue
		}
		own, isKept := kept[file.Path]
		content := func(w io.Writer) error {
			if isKept {
				return s.copyContent(ctx, w, own)
			}
			return s.copyCommitted(ctx, w, file, conversions[file.Path])
		}
		if err := s.put(root, file, own.Mode, content); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) copyCommitted(ctx context.Context, w io.Writer, file git.File, conversion git.Conversion) error {
	if file.Blob.Link() || !conversion.Content && !conversion.LineEndings {
		return s.project.Repo.CopyBlob(ctx, w, file.Blob)
	}
	return s.project.Repo.CopyCheckedOut(ctx, w, file, conversion)
}

func removeWithEmptyFolders(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := path.Dir(name)
	for dir != "." && root.Remove(dir) == nil { // this fails at the first that is not empty
		dir = path.Dir(dir)
	}
	return nil
}

// put replaces one file. mode is zero for a file that has git's usual permissions.
func (s *store) put(root *os.Root, file git.File, mode fs.FileMode, content func(io.Writer) error) error {
	draft := s.draftInProject()
	if err := writeDraft(root, draft, file.Blob, mode, content); err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	if info, err := root.Lstat(file.Path); err == nil && info.IsDir() { // verify has found no file in it
		if err := root.RemoveAll(file.Path); err != nil {
			return err
		}
	}
	return root.Rename(draft, file.Path)
}

func writeDraft(root *os.Root, draft string, blob git.Blob, mode fs.FileMode, content func(io.Writer) error) error {
	if blob.Link() {
		var target bytes.Buffer
		if err := content(&target); err != nil {
			return err
		}
		return root.Symlink(target.String(), draft)
	}
	usual := fs.FileMode(0o666)
	if blob.Executable() {
		usual = 0o777
	}
	written, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, usual))
	if err != nil {
		return err
	}
	defer written.Close()
	if err := content(written); err != nil {
		return err
	}
	return written.Close()
}
