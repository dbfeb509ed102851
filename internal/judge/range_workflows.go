package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const workflowsDir = planning.Dir + "/workflows"

// All judges every workflow as it was recorded, newest first.
func All(ctx context.Context, p *project.Project, options Options) ([]*Judgement, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	judged, _, err := workflowsSince(ctx, p, "", worktree, options)
	if err != nil {
		return nil, err
	}
	slices.Reverse(judged)
	return judged, nil
}

// workflowsSince judges the workflows whose record is new or longer since a commit, oldest first.
// It also finds the records that were rewritten.
func workflowsSince(
	ctx context.Context, p *project.Project, commit string, worktree git.Worktree, options Options,
) (judged []*Judgement, rewritten []planning.Break, err error) {
	ids, committed, err := recordsToCompare(ctx, p, commit)
	if err != nil {
		return nil, nil, err
	}
	options.asRecorded = true
	for _, id := range ids {
		ledger := workflowsDir + "/" + id + "/events.jsonl"
		history, err := compareLedger(ctx, p, ledger, committed.Get(ledger))
		if err != nil {
			return nil, nil, fmt.Errorf("reading %s: %w", ledger, err)
		}
		if history == ledgerUnchanged {
			continue
		}
		if history == ledgerRewritten {
			rewritten = append(rewritten, planning.Break{Path: ledger, Line: 1, Problem: "the branch rewrites events that the base already holds"})
		}
		w, err := workflow.Open(p.Store, id)
		if err != nil {
			return nil, nil, err
		}
		j, err := Workflow(ctx, p, w, worktree, options)
		if err != nil {
			return nil, nil, err
		}
		judged = append(judged, j)
	}
	slices.SortStableFunc(judged, func(a, b *Judgement) int { return a.Workflow.CreatedAt.Compare(b.Workflow.CreatedAt) })
	return judged, rewritten, nil
}

// recordsToCompare lists the workflows whose ledger may differ from a commit's, and that commit's files of theirs.
func recordsToCompare(ctx context.Context, p *project.Project, commit string) (ids []string, committed git.Tree, err error) {
	const manyWorkflows = 100 // fewer are quicker to read than to ask git about
	ids, err = workflow.ListIDs(p.Store)
	if err != nil {
		return nil, nil, err
	}
	folders := []string{workflowsDir}
	if commit != "" && len(ids) >= manyWorkflows {
		untouched, err := p.Repo.UntouchedFolders(ctx, commit, workflowsDir, "events.jsonl")
		if err != nil {
			return nil, nil, err
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return untouched[id] })
		if len(ids) == 0 {
			return nil, nil, nil
		}
		if len(ids) < manyWorkflows {
			folders = nil
			for _, id := range ids {
				folders = append(folders, workflowsDir+"/"+id)
			}
		}
	}
	committed, err = p.Repo.TreeAt(ctx, commit, folders...)
	return ids, committed, err
}

type ledgerHistory int

const (
	ledgerUnchanged ledgerHistory = iota
	ledgerExtended
	ledgerRewritten
)

func compareLedger(ctx context.Context, p *project.Project, ledger string, committed git.Blob) (ledgerHistory, error) {
	data, err := p.Store.Read(ledger)
	if errors.Is(err, fs.ErrNotExist) { // another tool's folder
		return ledgerUnchanged, nil
	}
	if err != nil {
		return 0, err
	}
	present := []byte(text.Decode(data))
	if p.Repo.Holds(committed, present) {
		return ledgerUnchanged, nil
	}
	old, err := p.Repo.Read(ctx, committed)
	if err != nil {
		return 0, err
	}
	if bytes.HasPrefix(withoutSpace(present), withoutSpace(old)) {
		return ledgerExtended, nil
	}
	return ledgerRewritten, nil
}

func withoutSpace(data []byte) []byte { return bytes.Join(bytes.Fields(data), nil) }
