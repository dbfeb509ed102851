package setup

import (
	"cmp"
	"context"

	"github.com/zl/zl/internal/docs/rag"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/policy"
)

// RAGOptions describes GraphRAG with Ollama. An empty choice takes its default.
type RAGOptions struct {
	Model       string
	Embedding   string
	APIBase     string
	IndexMethod string
	QueryMethod string
	// SkipModelCheck does not ask Ollama for the models.
	SkipModelCheck bool
	// Force replaces the workspace's settings.
	Force bool
}

// LocalRAG counts the documents that GraphRAG was given and those that could not be read, and holds the privacy audit.
type LocalRAG struct {
	Copied  int
	Skipped int
	Leaks   []policy.Leak
}

// InitLocalRAG sets GraphRAG up to use Ollama on this machine, and audits the result.
func InitLocalRAG(ctx context.Context, p *project.Project, opts RAGOptions) (LocalRAG, error) {
	local := &rag.Local{
		Workspace:   p.Settings.Policy.Providers.Workspace,
		Model:       cmp.Or(opts.Model, "qwen2.5:7b"),
		Embedding:   cmp.Or(opts.Embedding, "bge-m3"),
		APIBase:     cmp.Or(opts.APIBase, "http://127.0.0.1:11434"),
		IndexMethod: cmp.Or(opts.IndexMethod, "standard"),
		QueryMethod: cmp.Or(opts.QueryMethod, "basic"),
	}
	if err := local.Probe(ctx, !opts.SkipModelCheck); err != nil {
		return LocalRAG{}, err
	}
	for _, warning := range local.Warnings() {
		p.Notify(warning)
	}
	initialised, err := rag.InitLocalRAG(ctx, p, local, opts.Force)
	if err != nil {
		return LocalRAG{}, err
	}
	leaks, err := provider.AuditPrivacy(initialised.Project, false)
	if err != nil {
		return LocalRAG{}, err
	}
	return LocalRAG{Copied: initialised.Copied, Skipped: initialised.Skipped, Leaks: leaks}, nil
}
