package overview

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Where there are many workflows, this cache saves reading their ledgers for a list. Its name holds its format's version.
const (
	summariesFile  = planning.LocalDir + "/summaries-1.gob"
	worthSummaries = 100
)

type keptSummary struct {
	judge.Summary
	CreatedAt time.Time
	// LedgerSize tells when the summary is out of date, as after a new event or a switch of branch.
	LedgerSize int64
}

// summaries names each workflow, the oldest first.
func summaries(p *project.Project) ([]keptSummary, error) {
	ids, err := workflow.ListIDs(p.Store)
	if err != nil {
		return nil, err
	}
	kept := readSummaries(p)
	var all []keptSummary
	readAny := false
	for _, id := range ids {
		ledger, err := os.Stat(p.Store.Path((&workflow.State{ID: id}).Dir() + "/events.jsonl"))
		if errors.Is(err, fs.ErrNotExist) { // another tool's folder
			continue
		}
		if err != nil {
			return nil, err
		}
		summary, isKept := kept[id]
		if !isKept || summary.LedgerSize != ledger.Size() {
			w, err := workflow.Open(p.Store, id)
			if err != nil {
				return nil, err
			}
			summary = keptSummary{Summary: judge.Summarise(&w.State), CreatedAt: w.CreatedAt, LedgerSize: ledger.Size()}
			readAny = true
		}
		all = append(all, summary)
	}
	var encoded bytes.Buffer
	if readAny && len(all) >= worthSummaries && gob.NewEncoder(&encoded).Encode(all) == nil {
		_ = p.Store.Write(summariesFile, encoded.Bytes()) // a checkout that cannot be written to is only slower
	}
	slices.SortStableFunc(all, func(a, b keptSummary) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, nil
}

// readSummaries returns nothing for a cache that is missing or damaged.
func readSummaries(p *project.Project) map[string]keptSummary {
	data, _ := p.Store.Read(summariesFile)
	var all []keptSummary
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&all) != nil {
		return nil
	}
	byID := make(map[string]keptSummary, len(all))
	for _, summary := range all {
		byID[summary.ID] = summary
	}
	return byID
}
