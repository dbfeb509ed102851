// Package rag runs an outside provider that indexes the documents and answers questions about them,
// sets Microsoft's GraphRAG up as that provider, and says whether the index is fresh.
package rag

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

// Placeholder stands for the question in a query command.
const Placeholder = "{query}"

// noBackend is the setting of a project that has only the built-in search.
const noBackend = "none"

// Purpose says what a provider's command is for.
type Purpose string

// The purposes.
const (
	Index Purpose = "index"
	Query Purpose = "query"
)

// settingKeys returns the key that sets the purpose's command, and the one that it falls back on.
func (purpose Purpose) settingKeys() (key, fallback string) {
	if purpose == Index {
		return "spec_context.index_command", "graphrag.index_command"
	}
	return "spec_context.query_command", "graphrag.local_query_command"
}

// ProviderCommand returns the provider's command for a purpose. A given command takes the place of the settings'.
// Run it in the project that is returned, whose privacy audit sees the given command.
func ProviderCommand(p *project.Project, purpose Purpose, given string) (*project.Project, string, error) {
	key, fallback := purpose.settingKeys()
	if given != "" {
		return provider.WithCommand(p, key, given), given, nil
	}
	providers := p.Settings.Policy.Providers
	command := cmp.Or(providers.Commands[key], providers.Commands[fallback])
	if command == "" || providers.RAGBackend == noBackend {
		return nil, "", fault.Failed("no_provider", "no document provider is set up; zl docs query needs none").Then("zl rag init-local")
	}
	return p, command, nil
}

// WithQuestion puts a quoted question into a query command: at its Placeholder, or else at its end.
func WithQuestion(command, question string) string {
	if !strings.Contains(command, Placeholder) {
		command += " " + Placeholder
	}
	return shell.Fill(command, Placeholder, []string{question})
}

// RunIndex gives the provider the documents' text, runs its command, and remembers what it has indexed.
func RunIndex(ctx context.Context, p *project.Project, job provider.Job) (provider.Result, error) {
	// The audit comes first, so that no text is laid out for a provider that may not have it.
	leaks, err := provider.AuditPrivacy(p, job.StrictFlag)
	if err != nil {
		return provider.Result{}, err
	}
	if len(leaks) > 0 {
		return provider.Result{Leaks: leaks}, nil
	}
	contents, err := docs.Contents(ctx, p)
	if err != nil {
		return provider.Result{}, err
	}
	if _, _, err := writeInput(p); err != nil {
		return provider.Result{}, err
	}
	result, runErr := provider.Run(ctx, p, job)
	if runErr != nil || len(result.Leaks) > 0 {
		if err := provider.MarkFailed(ctx, p, provider.RAG); err != nil {
			return result, err
		}
		return result, runErr
	}
	err = provider.EditState(ctx, p, func(state *provider.State) error {
		state.RAG = &provider.Build{Commit: p.Repo.Head, Files: contents}
		return nil
	})
	return result, err
}

// writeInput puts the documents' text where GraphRAG reads it, out of git's sight.
func writeInput(p *project.Project) (copied, skipped int, err error) {
	const ignored = "/.env\n/cache/\n/input/\n/logs/\n/output/\n"
	workspace := path.Clean(p.Settings.Policy.Providers.Workspace)
	if ignoreFile := workspace + "/.gitignore"; !p.Store.Exists(ignoreFile) {
		if err := p.Store.Write(ignoreFile, []byte(ignored)); err != nil {
			return 0, 0, err
		}
	}
	return docs.ExportText(p, workspace+"/input/zl", ".txt")
}

// Initialised is the outcome of InitLocalRAG.
type Initialised struct {
	// Project has the new settings.
	Project *project.Project
	// Copied counts the documents that GraphRAG was given, and Skipped those that could not be read.
	Copied  int
	Skipped int
}

// InitLocalRAG sets GraphRAG up for Ollama. Settings that are already in the workspace stay, unless force is given.
func InitLocalRAG(ctx context.Context, p *project.Project, local *Local, force bool) (Initialised, error) {
	settingsFile := local.Workspace + "/settings.yaml"
	if p.Store.Exists(settingsFile) && !force {
		p.Notify("kept " + settingsFile + "; --force replaces it")
	} else if err := p.Store.Write(settingsFile, []byte(local.Settings())); err != nil {
		return Initialised{}, err
	}
	if err := p.Locked(ctx, func() error { return p.Store.SetLocalRAG(local.Commands()) }); err != nil {
		return Initialised{}, err
	}
	reopened, err := p.Reopen()
	if err != nil {
		return Initialised{}, err
	}
	copied, skipped, err := writeInput(reopened)
	if err != nil {
		return Initialised{}, err
	}
	return Initialised{Project: reopened, Copied: copied, Skipped: skipped}, nil
}
