package govern

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/docs/rag"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
)

// ProviderCommand returns the document provider's command for "index" or "query". A command given takes the place of the
// settings', also in the privacy audit.
func (p *Project) ProviderCommand(purpose, given string) (string, error) {
	providers, key := p.Settings.Policy.Providers, "spec_context."+purpose+"_command"
	if given != "" {
		providers.Commands[key] = given
	}
	command := cmp.Or(providers.Commands[key], providers.Commands["graphrag."+map[string]string{"index": "index", "query": "local_query"}[purpose]+"_command"])
	if command == "" || given == "" && providers.RAGBackend == "none" {
		return "", fault.Failed("no_provider", "no document provider is set up; zl docs query needs none").Then("zl rag init-local")
	}
	return command, nil
}

// RunIndex gives the document provider the documents' text, runs its command, and remembers what it has indexed.
func (p *Project) RunIndex(ctx context.Context, command string, limit time.Duration) (output string, leaks []policy.Leak, err error) {
	if leaks, err = p.AuditPrivacy(); err != nil || len(leaks) > 0 {
		return "", leaks, err
	}
	contents, err := p.documentContents(ctx)
	if err == nil {
		_, _, err = p.feedProvider()
	}
	if err != nil {
		return "", nil, err
	}
	if output, leaks, err = p.RunProvider(ctx, command, limit); err != nil || len(leaks) > 0 {
		return output, leaks, cmp.Or(p.markFailed(ctx, func(state *refreshState) *made { return state.RAG }), err)
	}
	return output, nil, p.editRefreshState(ctx, func(state *refreshState) error {
		state.RAG = &made{Commit: p.Repo.Head, Files: contents}
		return nil
	})
}

// RunProvider runs a provider's command, unless the privacy audit finds leaks.
func (p *Project) RunProvider(ctx context.Context, command string, limit time.Duration) (output string, leaks []policy.Leak, err error) {
	if leaks, err = p.AuditPrivacy(); err != nil || len(leaks) > 0 {
		return "", leaks, err
	}
	live, done := p.Watch("provider", command)
	var stdout, stderr bytes.Buffer
	exit, err := process.Run(ctx, process.Job{Dir: p.Store.Root(), Command: command, Env: os.Environ(), Limit: limit, Stdout: &stdout, Stderr: io.MultiWriter(&stderr, live)})
	done()
	output = secret.Mask(text.Decode(stdout.Bytes()))
	switch err = cmp.Or(err, ctx.Err()); {
	case err != nil:
	case exit.TimedOut:
		err = fault.Failed("provider_failed", "the provider did not end within %s", limit).Then("raise --timeout")
	case exit.Code != 0:
		output += secret.Mask(text.Decode(stderr.Bytes()))
		err = fault.Failed("provider_failed", "the provider exited with %d", exit.Code).Then("run it yourself to see why: %s", secret.Mask(command))
	}
	return output, nil, err
}

// feedProvider puts the documents' text where GraphRAG reads it, out of git's sight.
func (p *Project) feedProvider() (copied, skipped int, err error) {
	workspace := path.Clean(p.Settings.Policy.Providers.Workspace)
	if !p.Store.Exists(workspace + "/.gitignore") {
		if err := p.Store.Write(workspace+"/.gitignore", []byte("/.env\n/cache/\n/input/\n/logs/\n/output/\n")); err != nil {
			return 0, 0, err
		}
	}
	return p.ExportText(workspace+"/input/zl", ".txt")
}

// InitLocalRAG sets GraphRAG up for Ollama. Settings that are already in the workspace stay, unless force is given.
func (p *Project) InitLocalRAG(ctx context.Context, local *rag.Local, force bool) (copied, skipped int, err error) {
	if name := local.Workspace + "/settings.yaml"; force || !p.Store.Exists(name) {
		err = p.Store.Write(name, []byte(local.Settings()))
	} else {
		p.Notify("kept " + name + "; --force replaces it")
	}
	if err == nil {
		err = p.locked(ctx, func() error { return p.Store.SetLocalRAG(local.Commands()) })
	}
	if err == nil {
		p.Settings, err = p.Store.Settings()
	}
	if err != nil {
		return 0, 0, err
	}
	return p.feedProvider()
}
