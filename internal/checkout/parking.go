package checkout

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// parkingDir holds the records of parked workflows, where git does not see them and so cannot commit them with other work.
const parkingDir = planning.LocalDir + "/parked"

// Parked is an unfinished workflow that is set aside.
type Parked struct {
	Workflow string `json:"workflow"`
	Branch   string `json:"branch"`
	Request  string `json:"request"`
	Kind     string `json:"kind"`
	// Changed holds its changes as they were when it was parked by hand.
	Changed []git.File `json:"changed,omitempty"`
	// Returns says that a change of branch left it behind, so that it comes back with its branch.
	Returns bool `json:"returns,omitempty"`
}

// RecordFiles lists the folder and the files that are a workflow's alone.
func RecordFiles(id string) []string {
	w := workflow.State{ID: id}
	return append([]string{w.Dir(), w.EvidenceFile()}, w.Targets()...)
}

// IsCommitted reports whether HEAD holds some of a workflow's record.
func IsCommitted(ctx context.Context, p *project.Project, id string) bool {
	files, _ := p.Repo.TreeAt(ctx, p.Repo.Head, RecordFiles(id)...) // before the first commit nothing is
	return len(files) > 0
}

// Park sets a workflow aside. A record that a commit holds stays where it is. The caller holds the write lock.
func Park(ctx context.Context, p *project.Project, w *workflow.Workflow, changed []git.File) error {
	parked := Parked{Workflow: w.ID, Branch: p.Repo.Branch, Request: w.Request, Kind: w.Kind, Changed: changed}
	err := Edit(p, func(state *State) {
		state.Forget(w.ID)
		state.Parked = append(state.Parked, parked)
	})
	if err != nil || IsCommitted(ctx, p, w.ID) {
		return err
	}
	return moveRecord(p, w.ID, "", parkingDir)
}

// ParkStrays sets aside the uncommitted records that belong to other branches. The caller holds the write lock.
func ParkStrays(ctx context.Context, p *project.Project, except string) error {
	state, err := Read(p)
	if err != nil {
		return err
	}
	for _, branch := range slices.Sorted(maps.Keys(state.Branches)) {
		pointer := state.Branches[branch]
		if branch == p.Repo.Branch || branch == "" || pointer.Start == nil || pointer.Workflow == except {
			continue
		}
		w, _ := OpenIfPresent(p, pointer.Workflow) // a damaged record stays in sight
		// A grant counts the workflows under it, so those stay too.
		if w == nil || w.Ended() || w.Grant != "" || IsCommitted(ctx, p, w.ID) {
			continue
		}
		parked := Parked{Workflow: w.ID, Branch: branch, Request: w.Request, Kind: w.Kind, Returns: true}
		if err := Edit(p, func(state *State) { state.Parked = append(state.withoutParked(w.ID), parked) }); err != nil {
			return err
		}
		if err := moveRecord(p, w.ID, "", parkingDir); err != nil {
			return err
		}
		p.Notify("workflow " + w.ID + " is parked until you are back on " + branch)
	}
	return nil
}

// Forget takes a workflow out of the checkout's notes.
func (s *State) Forget(id string) {
	maps.DeleteFunc(s.Branches, func(_ string, pointer Pointer) bool { return pointer.Workflow == id })
	s.Parked = s.withoutParked(id)
	if s.Last == id {
		s.Last = ""
	}
}

func (s *State) withoutParked(id string) []Parked {
	return slices.DeleteFunc(slices.Clone(s.Parked), func(parked Parked) bool { return parked.Workflow == id })
}

// IsParked reports whether a workflow is set aside, as seen from a branch.
func (s State) IsParked(id, branch string) bool {
	return slices.ContainsFunc(s.Parked, func(parked Parked) bool {
		return parked.Workflow == id && (!parked.Returns || parked.Branch != branch)
	})
}

// BringBack returns a parked record to the tree. It does nothing for any other.
func BringBack(p *project.Project, id string) error {
	if id == "" || workflow.CheckID(id) != nil {
		return nil //nolint:nilerr // opening the workflow names the fault
	}
	return moveRecord(p, id, parkingDir, "")
}

// moveRecord replaces nothing, and passes over what another call has moved meanwhile.
func moveRecord(p *project.Project, id, from, to string) error {
	place := func(folder, name string) string {
		if folder == "" {
			return p.Store.Path(name)
		}
		return p.Store.Path(folder + strings.TrimPrefix(name, planning.Dir))
	}
	for _, name := range RecordFiles(id) {
		source, target := place(from, name), place(to, name)
		if _, err := os.Lstat(source); err != nil {
			continue
		}
		if _, err := os.Lstat(target); err == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Rename(source, target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Recover writes a record that has left the tree again, from the latest commit or stash that holds it.
func Recover(ctx context.Context, p *project.Project, id string) error {
	files := RecordFiles(id)
	if workflow.CheckID(id) != nil || p.Store.Exists(files[0]+"/events.jsonl") {
		return nil //nolint:nilerr // opening the workflow names the fault
	}
	var tree git.Tree
	if commit := p.Repo.History().LatestWith(ctx, files[0]+"/events.jsonl"); commit != "" {
		var err error
		tree, err = p.Repo.TreeAt(ctx, commit, files...)
		if err != nil {
			return err
		}
	}
	for _, file := range tree {
		content, err := p.Repo.Read(ctx, file.Blob)
		if err != nil {
			return err
		}
		if err := p.Store.Write(file.Path, content); err != nil {
			return err
		}
	}
	return nil
}
