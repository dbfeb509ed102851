// Package checkpoint keeps the working tree as each zl check saw it, with the verdict, and brings it back.
//
// A checkpoint holds only the files that differ from its commit, each as a delta where that is smaller.
// Nothing is written under .git, which an agent's sandbox may have mounted read-only.
package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Summary describes a checkpoint.
type Summary struct {
	ID       int       `json:"id"`
	At       time.Time `json:"at"`
	Branch   string    `json:"branch"`
	Head     string    `json:"head"`
	Workflow string    `json:"workflow,omitempty"`
	// Fingerprint identifies the tree, and Changed counts the files in which it differs from Head.
	Fingerprint string `json:"fingerprint"`
	Changed     int    `json:"changed"`
	// Passed says that zl check exited 0. Otherwise Blocking names the gates that blocked.
	Passed   bool     `json:"passed"`
	Blocking []string `json:"blocking,omitempty"`
	// Before is set in place of a verdict, and names the restore or the undo that replaced this tree.
	Before string `json:"before,omitempty"`
}

// Outcome says in a few words what the check found, or why else the tree was kept.
func (s Summary) Outcome() string {
	switch {
	case s.Before != "":
		return "kept before " + s.Before
	case s.Passed:
		return "passed"
	}
	return "blocked by " + strings.Join(s.Blocking, ", ")
}

// checkpoint is the stored form.
type checkpoint struct {
	Version int `json:"version"`
	Summary
	Files []keptFile `json:"files"`
	// Restore is set if a restore replaced this tree.
	Restore *restoreNote `json:"restore,omitempty"`
}

// restoreNote is what it takes to undo a restore.
type restoreNote struct {
	Files    git.Tree `json:"files"`
	Finished bool     `json:"finished"`
	Undone   bool     `json:"undone"`
}

func (c *checkpoint) canBeUndone() bool { return c.Restore != nil && !c.Restore.Undone }

func (c *checkpoint) filesByPath() map[string]keptFile {
	files := make(map[string]keptFile, len(c.Files))
	for _, file := range c.Files {
		files[file.File.Path] = file
	}
	return files
}

func (c *checkpoint) tree(ctx context.Context, p *project.Project) (git.Tree, error) {
	committed, err := p.TreeAt(ctx, c.Head)
	if err != nil {
		return nil, fault.Failed("checkpoint_lost", "checkpoint %d rests on the commit %s, which git no longer has", c.ID, c.Head).
			Then("zl checkpoint list")
	}
	changed := make([]git.File, len(c.Files))
	for i, file := range c.Files {
		changed[i] = file.File
	}
	return committed.With(changed), nil
}

// List describes the checkpoints, oldest first.
func List(p *project.Project) ([]Summary, error) {
	s, err := openStore(p)
	if err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for _, c := range s.all() {
		summaries = append(summaries, c.Summary)
	}
	return summaries, nil
}

// Choice names a checkpoint. With neither field set, it is the latest that a check made on this branch.
type Choice struct {
	ID       string
	LastPass bool
}

// Find describes the checkpoint that a choice names.
func Find(p *project.Project, choice Choice) (Summary, error) {
	s, err := openStore(p)
	if err != nil {
		return Summary{}, err
	}
	c, err := s.find(choice)
	if err != nil {
		return Summary{}, err
	}
	return c.Summary, nil
}

func (s *store) find(choice Choice) (*checkpoint, error) {
	if choice.ID != "" {
		id, err := strconv.Atoi(choice.ID)
		if err != nil || !slices.Contains(s.ids(), id) {
			return nil, fault.Failed("checkpoint_missing", "there is no checkpoint %s", text.Line(choice.ID)).Then("zl checkpoint list")
		}
		return s.read(id)
	}
	for _, c := range slices.Backward(s.all()) {
		if c.Branch == s.project.Repo.Branch && c.Before == "" && (c.Passed || !choice.LastPass) {
			return c, nil
		}
	}
	if choice.LastPass {
		return nil, fault.Failed("checkpoint_missing", "no checkpoint on this branch passed its check").Then("zl checkpoint list")
	}
	return nil, fault.Failed("checkpoint_missing", "there is no checkpoint on this branch").Then("zl check")
}

// Difference is one file in which the working tree, or a later checkpoint, differs from a checkpoint.
type Difference struct {
	Path string `json:"path"`
	// Change is added, deleted or changed.
	Change string `json:"change"`
	// Diff is empty for a file that is binary or too large.
	Diff string `json:"diff,omitempty"`
}

// Diff lists what has changed from a checkpoint to another or, if to is "", to the working tree.
func Diff(ctx context.Context, p *project.Project, from Choice, to string) ([]Difference, error) {
	s, err := openStore(p)
	if err != nil {
		return nil, err
	}
	before, err := s.sideAt(ctx, from)
	if err != nil {
		return nil, err
	}
	var after side
	if to == "" {
		after, err = workingSide(ctx, p)
	} else {
		after, err = s.sideAt(ctx, Choice{ID: to})
	}
	if err != nil {
		return nil, err
	}

	differences := []Difference{}
	for _, change := range git.Diff(before.tree, after.tree) {
		difference := Difference{Path: change.Path, Change: change.Verb()}
		old, oldErr := before.read(git.File{Path: change.Path, Blob: change.Old})
		now, nowErr := after.read(git.File{Path: change.Path, Blob: change.New})
		if oldErr == nil && nowErr == nil && !text.Binary(old) && !text.Binary(now) {
			difference.Diff = text.Compare(text.Decode(old), text.Decode(now)).Unified()
		}
		differences = append(differences, difference)
	}
	return differences, nil
}

// side is a tree with a way to read its smaller files.
type side struct {
	tree git.Tree
	read func(git.File) ([]byte, error)
}

func workingSide(ctx context.Context, p *project.Project) (side, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return side{}, err
	}
	read := func(file git.File) ([]byte, error) { return p.Repo.ReadWorkingWithin(file, git.LargeFile) }
	return side{tree: worktree.Files, read: read}, nil
}

func (s *store) sideAt(ctx context.Context, choice Choice) (side, error) {
	c, err := s.find(choice)
	if err != nil {
		return side{}, err
	}
	tree, err := c.tree(ctx, s.project)
	if err != nil {
		return side{}, err
	}
	kept := c.filesByPath()
	read := func(file git.File) ([]byte, error) {
		own, isKept := kept[file.Path]
		if !isKept || !own.hasContent() {
			return s.project.Repo.ReadBlobWithin(ctx, file.Blob, git.LargeFile)
		}
		if own.Size > git.LargeFile {
			return nil, fmt.Errorf("%s: %w", file.Path, git.ErrTooLarge)
		}
		return s.readWhole(ctx, own)
	}
	return side{tree: tree, read: read}, nil
}
