// Package rag knows how versions 2 and 3 of Microsoft's GraphRAG are set up for Ollama, and how they are called.
package rag

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
)

// Placeholder stands for the question in a query command.
const Placeholder = "{query}"

// Local describes a workspace that uses Ollama.
type Local struct {
	Workspace, Model, Embedding, APIBase string
	IndexMethod, QueryMethod             string

	version3   bool
	vectorSize string
}

// Probe asks the installed GraphRAG for its version and, if wanted, Ollama for the models.
func (l *Local) Probe(ctx context.Context, models bool) error {
	// There is no version command; only version 3 can be told a model.
	help, err := exec.CommandContext(ctx, "graphrag", "init", "--help").Output()
	if err != nil {
		return fault.Environment("no_graphrag", "graphrag cannot be run: %v", err).Then("pip install graphrag")
	}
	if l.version3 = strings.Contains(string(help), "-embedding"); !models {
		return nil
	}
	var shown []byte
	for _, model := range []string{l.Model, l.Embedding} {
		if shown, err = exec.CommandContext(ctx, "ollama", "show", "--", model).Output(); err != nil {
			return fault.Environment("no_model", "Ollama cannot show %s: %v", model, err).Then("ollama pull %s", shell.Quote(model))
		}
	}
	if size := regexp.MustCompile(`embedding length\s+(\d+)`).FindSubmatch(shown); size != nil {
		l.vectorSize = string(size[1])
	}
	return nil
}

// Settings returns settings.yaml. GraphRAG demands an api_key even of Ollama, which ignores it.
func (l *Local) Settings() string {
	entry := func(name, model, more string) string {
		return fmt.Sprintf("  %s:\n    model_provider: ollama\n    model: %q\n    api_base: %q\n    api_key: ollama\n%s", name, model, l.APIBase, more)
	}
	if !l.version3 {
		return "models:\n" + entry("default_chat_model", l.Model, "    auth_type: api_key\n    type: chat\n") +
			entry("default_embedding_model", l.Embedding, "    auth_type: api_key\n    type: embedding\n")
	}
	const auth = "    auth_method: api_key\n"
	settings := "completion_models:\n" + entry("default_completion_model", l.Model, auth) + "embedding_models:\n" + entry("default_embedding_model", l.Embedding, auth)
	if l.vectorSize != "" {
		settings += "vector_store:\n  type: lancedb\n  db_uri: output/lancedb\n  vector_size: " + l.vectorSize + "\n"
	}
	return settings
}

// Commands returns the commands that index and query the workspace.
func (l *Local) Commands() (index, query string) {
	index = shell.Join([]string{"graphrag", "index", "--root", l.Workspace, "--method", l.IndexMethod})
	query = shell.Join([]string{"graphrag", "query", "--root", l.Workspace, "--method", l.QueryMethod})
	if l.version3 {
		return index, query + " -- " + Placeholder
	}
	return index, query + " --query=" + Placeholder
}
