package refresh

import (
	"context"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/rag"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/planning"
)

// Index has the document provider index the documents, after the privacy audit.
func Index(ctx context.Context, p *project.Project, opts ProviderOptions) ProviderRun {
	p, command, err := rag.ProviderCommand(privacy.AllowingExternalRAG(p, opts.AllowExternalRAG), rag.Index, opts.Command)
	if err != nil {
		return ProviderRun{NoProvider: true, Failure: err}
	}
	result, err := rag.RunIndex(ctx, p, provider.Job{Command: command, Limit: opts.Limit, StrictFlag: opts.needsOfflineLock})
	return newProviderRun(command, result, err)
}

// HandOffIndex writes down what Index would run, or that there is no provider.
func HandOffIndex(p *project.Project, givenCommand string) (Handoff, error) {
	_, command, err := rag.ProviderCommand(p, rag.Index, givenCommand)
	line := "zl docs index --run would run: " + secret.Mask(command)
	if err != nil {
		line = err.Error()
	}
	return writeHandoff(p, planning.Dir+"/knowledge/RAG_INDEX_HANDOFF.md", "Document index handoff", line)
}

// Answered is the document provider's answer, with the state of its audit.
type Answered struct {
	ProviderRun
	Audit gates.State
}

// Ask puts a question to the document provider, audits its answer, and keeps that for zl answer audit.
func Ask(ctx context.Context, p *project.Project, question string, opts ProviderOptions) (Answered, error) {
	p, command, err := rag.ProviderCommand(privacy.AllowingExternalRAG(p, opts.AllowExternalRAG), rag.Query, opts.Command)
	if err != nil {
		return Answered{}, err
	}
	command = rag.WithQuestion(command, question)
	result, err := provider.Run(ctx, p, provider.Job{Command: command, Limit: opts.Limit})
	answered := Answered{ProviderRun: newProviderRun(command, result, err)}
	if answered.Failure == nil {
		answered.Audit = audit.JudgeAnswer(p, result.Output, false).Status
		answered.Failure = keepAnswer(p, result.Output)
	}
	return answered, nil
}

func keepAnswer(p *project.Project, answer string) error {
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return p.Store.Write(audit.ProviderAnswerFile, []byte(answer))
}

// SyncOptions says what a sync does besides updating the inventory.
type SyncOptions struct {
	// Index also runs the document provider's indexing.
	Index bool
	// Strict fails on vague wording, and lets the provider run only under the offline lock.
	Strict   bool
	Provider ProviderOptions
}

// Synced is the outcome of a sync.
type Synced struct {
	State     gates.State
	Change    docs.DocumentChange
	Citations audit.Standings
	Wording   gates.State
	// Index is nil unless it was asked for.
	Index *ProviderRun
	// Failure is nil unless State is FAIL. A stale citation fails its own audit and its workflow, not the sync.
	Failure error
}

// Sync indexes what has changed, and audits wording and citations.
func Sync(ctx context.Context, p *project.Project, opts SyncOptions) (Synced, error) {
	change, err := docs.CompareDocuments(ctx, p, true)
	if err != nil {
		return Synced{}, err
	}
	citations, err := audit.ActiveCitations(ctx, p)
	if err != nil {
		return Synced{}, err
	}
	synced := Synced{Change: change, Citations: citations, Wording: audit.WordingState(change.Vague, opts.Strict)}
	if opts.Index {
		opts.Provider.needsOfflineLock = opts.Strict
		synced.Index = new(Index(ctx, p, opts.Provider))
		synced.Failure = synced.Index.Failure
	}
	if synced.Failure == nil && synced.Wording == gates.Fail {
		synced.Failure = audit.VagueWording(change.Vague)
	}
	freshness, err := rag.DocumentFreshness(ctx, p)
	if err != nil {
		return Synced{}, err
	}
	switch {
	case synced.Failure != nil:
		synced.State = gates.Fail
	case !freshness.OK():
		synced.State = gates.Stale
	case !citations.Hold() || len(change.Unreadable) > 0:
		synced.State = gates.Risk
	default:
		synced.State = gates.Pass
	}
	return synced, nil
}
