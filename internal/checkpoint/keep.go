package checkpoint

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
)

// These bound the store.
const (
	largestFile       = 16 << 20
	largestCheckpoint = 64 << 20
	largestStore      = 256 << 20
	keptCheckpoints   = 50
	keptRestores      = 5
	// pruneEvery spares most checks the reading of all checkpoints.
	pruneEvery = 10
)

// Keep stores the tree that a check has judged, with its verdict.
func Keep(ctx context.Context, p *project.Project, j *judge.Judgement) error {
	s, err := openStore(p)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	files := j.View.Worktree.Files
	c := s.describe(files)
	if j.Workflow != nil {
		c.Workflow = j.Workflow.ID
	}
	for _, gate := range j.Verdict.Blocking("acceptance") {
		c.Blocking = append(c.Blocking, gate.ID)
	}
	c.Passed = len(c.Blocking) == 0

	latest := s.latest()
	if latest != nil && latest.Before == "" && latest.isSameWork(c) {
		c.ID = latest.ID
	}
	k := &keeper{store: s}
	if err := k.addChanges(ctx, c, files, latest); err != nil {
		return err
	}
	if k.unsure {
		now, err := p.Scan(ctx)
		if err != nil || !slices.Equal(now.Files, files) {
			return err // the verdict is not that of the files that were read
		}
	}
	if err := s.write(c); err != nil {
		return err
	}
	if c.ID%pruneEvery == 0 || k.written > largestDelta {
		s.prune()
	}
	return nil
}

func (s *store) describe(files git.Tree) *checkpoint {
	repo := s.project.Repo
	summary := Summary{ID: s.nextID(), At: s.project.Now(), Branch: repo.Branch, Head: repo.Head, Fingerprint: repo.Fingerprint(files)}
	return &checkpoint{Version: project.LocalVersion, Summary: summary}
}

func (c *checkpoint) isSameWork(other *checkpoint) bool {
	return c.Fingerprint == other.Fingerprint && c.Branch == other.Branch && c.Workflow == other.Workflow
}

// addChanges keeps the files that differ from HEAD, and shares those that an earlier checkpoint has.
func (k *keeper) addChanges(ctx context.Context, c *checkpoint, files git.Tree, earlier *checkpoint) error {
	committed, err := k.project.TreeAt(ctx, c.Head)
	if err != nil {
		return err
	}
	var known map[string]keptFile
	if earlier != nil {
		known = earlier.filesByPath()
	}
	for _, change := range git.Diff(committed, files) {
		kept, isKnown := known[change.Path]
		isShared := isKnown && kept.File.Blob == change.New && kept.Stored != "" && (kept.Base == "" || kept.Base == change.Old)
		if !isShared {
			kept, err = k.keep(ctx, change, min(largestFile, largestCheckpoint-k.written))
			if err != nil {
				return err
			}
		}
		c.Files = append(c.Files, kept)
	}
	c.Changed = len(c.Files)
	return nil
}

// prune removes the oldest checkpoints past the bounds. It spares the newest, the last pass, and the latest restores.
// What it cannot remove is left for the next time.
func (s *store) prune() {
	needed := map[string]bool{}
	var size int64
	var kept, passes, restores int
	for _, c := range slices.Backward(s.all()) {
		if c.Passed {
			passes++
		}
		if c.Before != "" {
			restores++
		}
		isSpared := kept == 0 || c.Passed && passes == 1 || c.Before != "" && restores <= keptRestores
		if !isSpared && (kept >= keptCheckpoints || size >= largestStore) {
			continue
		}
		kept++
		names := []string{strconv.Itoa(c.ID) + extension}
		for _, file := range c.Files {
			names = append(names, file.Stored)
		}
		for _, name := range names {
			if name == "" || needed[name] {
				continue
			}
			needed[name] = true
			if info, err := os.Stat(s.path(name)); err == nil {
				size += info.Size()
			}
		}
	}
	entries, _ := os.ReadDir(s.home.Path(folder))
	for _, entry := range entries {
		if !needed[entry.Name()] && strings.HasSuffix(entry.Name(), contentExtension) {
			_ = os.Remove(s.path(entry.Name()))
		}
	}
}
