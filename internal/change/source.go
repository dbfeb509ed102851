package change

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// SourceFilter returns a test for source, which leaves out what tools drop and what checks left behind.
// It serves one goroutine.
func SourceFilter(leftovers []git.File) func(git.File) bool {
	left := make(map[git.File]bool, len(leftovers))
	for _, f := range leftovers {
		left[leftoverKey(f)] = true
	}
	isArtefact := layout.Artefacts()
	return func(f git.File) bool {
		return !isArtefact(f.Path) && (len(left) == 0 || !left[leftoverKey(f)])
	}
}

// leftoverKey knows a report or a log by its name. Generated code is left over
// only while it is what the run wrote, so that editing it counts.
func leftoverKey(f git.File) git.File {
	if layout.Language(f.Path) == "" {
		f.Blob = ""
	}
	return f
}

// LeftBehind lists the untracked files that a run wrote. Snapshots are source,
// and so is untracked code that was there before and that no run is known to write.
func LeftBehind(before, after git.Worktree, known []git.File, settings planning.Policy) []git.File {
	isSource := SourceFilter(known)
	var left []git.File
	for _, c := range git.Diff(before.Files, after.Files) {
		file := git.File{Path: c.Path, Blob: c.New}
		if !after.Untracked[c.Path] || !isSource(file) || layout.Test(settings, c.Path) || layout.Harness(settings, c.Path) {
			continue
		}
		writtenBefore := slices.ContainsFunc(known, func(f git.File) bool { return f.Path == c.Path })
		if c.Old == "" || writtenBefore || layout.Output(c.Path) {
			left = append(left, file)
		}
	}
	return left
}

// StillUntracked returns the leftovers that nobody has added to git or removed since.
func StillUntracked(leftovers []git.File, worktree git.Worktree) []git.File {
	return slices.DeleteFunc(slices.Clone(leftovers), func(f git.File) bool { return !worktree.Untracked[f.Path] })
}

// WithoutWritebacks stands in for each file that carries a result by the rest of its text,
// so that writing the result does not make the run stale.
func WithoutWritebacks(p *project.Project, files git.Tree, targets []string) (git.Tree, error) {
	var standIns []git.File
	for _, target := range targets {
		if files.Get(target) == "" {
			continue
		}
		data, err := p.Store.Read(target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("reading %s: %w", target, err)
		}
		standIns = append(standIns, git.File{Path: target, Blob: p.Repo.BlobOf(workflow.OutsideWritebacks(data))})
	}
	return files.With(standIns), nil
}
