package drive

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// The logbook keeps a copy of each lane's record as zl last saw it. That is what an agent's edits are measured against,
// and it carries the record from one worktree to the next in a project that commits none.

const (
	ledgerName = "events.jsonl"
	goalsDir   = planning.Dir + "/goals"
)

// takeUpRecords brings the records into the worktree, and starts the lane's workflow if it has none.
func (w *workplace) takeUpRecords(ctx context.Context, isLeft bool) error {
	w.knownRecords = w.listRecords()
	if isLeft {
		return w.takeBack(ctx)
	}
	sources := []*logbook.Lane{w.lane, w.owner}
	for _, piece := range w.book.Beneath(w.piece) {
		sources = append(sources, piece.Lane())
	}
	for _, source := range sources {
		if source == nil || !source.Begun || w.store.Exists(recordDir(source.Workflow)) {
			continue
		}
		if err := w.restoreRecord(source); err != nil {
			return err
		}
	}
	if err := w.copyGrant(); err != nil {
		return err
	}
	if err := w.beginOrActivate(ctx); err != nil {
		return err
	}
	w.knownRecords = w.listRecords()
	if err := w.keepRecord(); err != nil {
		return err
	}
	return w.update(func() {
		w.lane.Begun = true
		w.lane.Furnished = true
	})
}

func recordDir(workflowID string) string { return (&workflow.State{ID: workflowID}).Dir() }

func (w *workplace) beginOrActivate(ctx context.Context) error {
	if w.lane.Begun || w.owner != nil {
		return w.activate(ctx)
	}
	p, err := w.open(ctx)
	if err != nil {
		return err
	}
	defer p.Close()
	kind, _ := workflow.KindNamed(w.piece.Kind)
	started, err := lifecycle.Start(ctx, p, lifecycle.Request{
		Request:   briefing.Request{Kind: kind, Text: w.piece.Request},
		Intent:    w.piece.Intent,
		ID:        w.lane.Workflow,
		Allow:     w.piece.Allow,
		Grant:     w.book.Grant,
		Milestone: w.piece.Milestone,
		Asked:     w.book.Asked,
		Surveyed:  true,
	})
	if err != nil {
		return err
	}
	if w.piece.Plan != "" {
		if err := p.Store.Write(started.Workflow.AuthoredFile("plan"), []byte(w.piece.Plan)); err != nil {
			return err
		}
		if _, err := lifecycle.Mark(ctx, p, judge.Options{}, lifecycle.Marking{Gate: "plan"}); err != nil {
			return err
		}
	}
	return w.activate(ctx)
}

// activate makes the lane's workflow and the drive's grant those of the worktree, whatever its notes said.
func (w *workplace) activate(ctx context.Context) error {
	p, err := project.OpenWithoutSettings(ctx, w.store, w.host())
	if err != nil {
		return err
	}
	own, err := workflow.Open(p.Store, w.lane.Workflow)
	if err != nil {
		return err
	}
	return p.Locked(ctx, func() error { return checkout.Reset(ctx, p, own, w.book.Grant) })
}

// takeBack undoes what an agent did to git and to the records, apart from what zl lets an agent record.
func (w *workplace) takeBack(ctx context.Context) error {
	if err := os.RemoveAll(w.store.Path(consent.DrivenFile)); err != nil {
		return err
	}
	if err := w.writer.Reset(ctx, w.lane.Branch(), w.lane.Commit); err != nil {
		return err
	}
	for _, name := range w.listRecords() {
		if slices.Contains(w.knownRecords, name) {
			continue
		}
		if err := os.RemoveAll(w.store.Path(name)); err != nil {
			return err
		}
	}
	if !w.recordIsSound() {
		const undone = "the workflow's record was edited, or given a consent that only the user can give; zl has undone that"
		w.warnings = append(w.warnings, "In the last round "+undone+".")
		w.tell(Event{Type: Noted, Message: undone})
		if err := w.restoreRecord(w.lane); err != nil {
			return err
		}
	}
	if err := w.copyGrant(); err != nil {
		return err
	}
	return w.activate(ctx)
}

func (w *workplace) listRecords() []string {
	workflows, _ := fs.Glob(os.DirFS(w.store.Root()), recordDir("*")) // the patterns are valid
	grants, _ := fs.Glob(os.DirFS(w.store.Root()), goalsDir+"/*")
	return append(workflows, grants...)
}

// recordIsSound reports whether the ledger has only grown, and by nothing that is the user's or the drive's to record.
func (w *workplace) recordIsSound() bool {
	ledger := recordDir(w.lane.Workflow) + "/" + ledgerName
	before, err := w.home.Store.Read(w.book.RecordsDir(w.lane) + "/" + ledger)
	if err != nil {
		return false
	}
	now, err := w.store.Read(ledger)
	if err != nil || !bytes.HasPrefix(now, before) {
		return false
	}
	own, err := workflow.Open(w.store, w.lane.Workflow)
	if err != nil || own.Break() != nil {
		return false
	}
	added := own.History[min(bytes.Count(before, []byte("\n")), len(own.History)):]
	return !slices.ContainsFunc(added, func(entry workflow.Entry) bool {
		switch entry.Event.(type) {
		case *workflow.Amended, *workflow.Accepted, *workflow.Waived, *workflow.Allowed, *workflow.Abandoned, *workflow.Completed:
			return true
		}
		return false
	})
}

func (w *workplace) keepRecord() error {
	return copyFiles(w.store, "", w.home.Store, w.book.RecordsDir(w.lane), checkout.RecordFiles(w.lane.Workflow))
}

func (w *workplace) restoreRecord(source *logbook.Lane) error {
	names := checkout.RecordFiles(source.Workflow)
	for _, name := range names {
		if err := os.RemoveAll(w.store.Path(name)); err != nil {
			return err
		}
	}
	return copyFiles(w.home.Store, w.book.RecordsDir(source), w.store, "", names)
}

// copyGrant takes the grant from the user's checkout each time, so that revoking it there stops the drive.
func (w *workplace) copyGrant() error {
	if w.book.Grant == "" {
		return nil
	}
	return copyFiles(w.home.Store, "", w.store, "", []string{goalsDir + "/" + w.book.Grant})
}

// copyFiles copies those of some files and folders that exist, from below one folder to below another.
func copyFiles(from *planning.Store, fromDir string, to *planning.Store, toDir string, names []string) error {
	source := os.DirFS(from.Path(fromDir))
	var files []string
	for _, name := range names {
		err := fs.WalkDir(source, name, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.Type().IsRegular():
			case entry.Name() == ledgerName: // a view must never be ahead of its ledger
				files = slices.Insert(files, 0, file)
			default:
				files = append(files, file)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range files {
		content, err := fs.ReadFile(source, file)
		if err != nil {
			return err
		}
		if err := to.Write(path.Join(toDir, file), content); err != nil {
			return err
		}
	}
	return nil
}
