package checkpoint

import (
	"context"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
)

// Restored says what a restore or an undo did.
type Restored struct {
	Checkpoint Summary  `json:"checkpoint"`
	Files      []string `json:"files"`
	// Untouched lists the submodules, and the files that were too large to keep.
	Untouched []string `json:"untouched,omitempty"`
	// Kept is the checkpoint that holds what was replaced. It is 0 if nothing was.
	Kept int `json:"kept,omitempty"`
}

// Restore makes the working tree's files those of a checkpoint, after it has kept the present ones.
// It leaves the records, the index, HEAD and ignored files as they are.
func Restore(ctx context.Context, p *project.Project, choice Choice) (Restored, error) {
	s, unlock, err := openForRestoring(ctx, p)
	if err != nil {
		return Restored{}, err
	}
	defer unlock()
	target, err := s.find(choice)
	if err != nil {
		return Restored{}, err
	}
	plan, err := s.planRestore(ctx, target, nil)
	if err != nil || len(plan.changes) == 0 {
		return plan.result(), err
	}
	replaced, err := s.keepReplaced(ctx, plan, "restoring "+strconv.Itoa(target.ID), &restoreNote{Files: git.After(plan.changes)})
	if err != nil {
		return Restored{}, err
	}
	if err := s.carryOut(ctx, plan); err != nil {
		return Restored{}, err
	}
	replaced.Restore.Finished = true
	if err := s.write(replaced); err != nil {
		return Restored{}, err
	}
	s.prune()
	restored := plan.result()
	restored.Kept = replaced.ID
	return restored, nil
}

// Undo takes the latest restore back. It touches only the files that the restore did, and keeps them first.
func Undo(ctx context.Context, p *project.Project) (Restored, error) {
	s, unlock, err := openForRestoring(ctx, p)
	if err != nil {
		return Restored{}, err
	}
	defer unlock()
	open := slices.DeleteFunc(s.all(), func(c *checkpoint) bool { return !c.canBeUndone() || c.Branch != p.Repo.Branch })
	if len(open) == 0 {
		return Restored{}, fault.Failed("nothing_to_undo", "no restore on this branch is left to take back").Then("zl checkpoint list")
	}
	// A restore that was cut short and then run again is one restore to its user.
	first := len(open) - 1
	for first > 0 && !open[first-1].Restore.Finished {
		first--
	}
	var all Restored
	for _, c := range slices.Backward(open[first:]) {
		undone, err := s.undo(ctx, c)
		if err != nil {
			return Restored{}, err
		}
		all.Checkpoint = undone.Checkpoint
		all.Files = append(all.Files, undone.Files...)
		if all.Kept == 0 {
			all.Kept = undone.Kept
		}
	}
	slices.Sort(all.Files)
	all.Files = slices.Compact(all.Files)
	return all, nil
}

func (s *store) undo(ctx context.Context, target *checkpoint) (Restored, error) {
	plan, err := s.planRestore(ctx, target, target.Restore.Files.Paths())
	if err != nil {
		return Restored{}, err
	}
	undone := plan.result()
	if len(plan.changes) > 0 {
		replaced, err := s.keepReplaced(ctx, plan, "an undo", nil)
		if err != nil {
			return Restored{}, err
		}
		undone.Kept = replaced.ID
	}
	if err := s.carryOut(ctx, plan); err != nil {
		return Restored{}, err
	}
	target.Restore.Undone = true
	return undone, s.write(target)
}

func openForRestoring(ctx context.Context, p *project.Project) (s *store, unlock func(), err error) {
	s, err = openStore(p)
	if err != nil {
		return nil, nil, err
	}
	s.durable = true
	unlock, err = s.lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(p.Path(s.draftInProject())) // a killed restore may have left it
	return s, unlock, nil
}

// restorePlan is what a restore will change.
type restorePlan struct {
	target *checkpoint
	// present is the working tree, with the ignored files that the restore would overwrite.
	present   git.Tree
	changes   []git.Change
	untouched []string
}

func (plan restorePlan) paths() []string { return git.Tree(git.After(plan.changes)).Paths() }

func (plan restorePlan) result() Restored {
	if plan.target == nil {
		return Restored{}
	}
	return Restored{Checkpoint: plan.target.Summary, Files: plan.paths(), Untouched: plan.untouched}
}

// planRestore compares the working tree with a checkpoint, in the sorted paths if there are any.
func (s *store) planRestore(ctx context.Context, target *checkpoint, only []string) (restorePlan, error) {
	wanted, err := target.tree(ctx, s.project)
	if err != nil {
		return restorePlan{}, err
	}
	worktree, err := s.project.Scan(ctx)
	if err != nil {
		return restorePlan{}, err
	}
	// Once a restore has brought back other ignore rules, the scan no longer lists all that it wrote.
	present := worktree.Files.With(s.unlisted(worktree.Files, slices.Concat(only, pathsOnlyIn(wanted, worktree.Files))))
	plan := restorePlan{target: target, present: present}
	kept := target.filesByPath()
	for _, change := range git.Diff(present, wanted) {
		_, isNamed := slices.BinarySearch(only, change.Path)
		switch {
		case only != nil && !isNamed:
		case change.Old.Submodule() || change.New.Submodule() || kept[change.Path].Omitted:
			plan.untouched = append(plan.untouched, change.Path)
		default:
			plan.changes = append(plan.changes, change)
		}
	}
	return plan, s.verify(ctx, plan)
}

func pathsOnlyIn(tree, other git.Tree) []string {
	return tree.Filter(func(file git.File) bool { return other.Get(file.Path) == "" }).Paths()
}

// unlisted returns those of the named files that exist, though git ignores them.
func (s *store) unlisted(listed git.Tree, names []string) []git.File {
	var files []git.File
	for _, name := range names {
		if listed.Get(name) != "" {
			continue
		}
		if blob := s.project.Repo.BlobOfFile(name); blob != "" {
			files = append(files, git.File{Path: name, Blob: blob})
		}
	}
	return files
}

// keepReplaced makes a checkpoint of the present tree, with all that the plan replaces, however large.
func (s *store) keepReplaced(ctx context.Context, plan restorePlan, before string, note *restoreNote) (*checkpoint, error) {
	c := s.describe(plan.present)
	c.Before = before
	c.Restore = note
	committed, err := s.project.TreeAt(ctx, c.Head)
	if err != nil {
		return nil, err
	}
	k := &keeper{store: s}
	replaced := plan.paths()
	for _, change := range git.Diff(committed, plan.present) {
		largest := min(largestFile, largestCheckpoint-k.written)
		if _, isReplaced := slices.BinarySearch(replaced, change.Path); isReplaced {
			largest = math.MaxInt64
		}
		kept, err := k.keep(ctx, change, largest)
		if err != nil {
			return nil, err
		}
		c.Files = append(c.Files, kept)
	}
	c.Changed = len(c.Files)
	return c, s.write(c)
}
