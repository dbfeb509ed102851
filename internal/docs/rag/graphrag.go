package rag

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
)

// Local describes a workspace of GraphRAG, version 2 or 3, that uses Ollama.
type Local struct {
	Workspace   string
	Model       string
	Embedding   string
	APIBase     string
	IndexMethod string
	QueryMethod string

	// Probe sets these.
	version3   bool
	vectorSize string
}

var embeddingLength = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`embedding length\s+(\d+)`) })

// Probe asks the installed GraphRAG for its version and, with checkModels, Ollama for the models.
func (l *Local) Probe(ctx context.Context, checkModels bool) error {
	help, err := exec.CommandContext(ctx, "graphrag", "init", "--help").Output()
	if err != nil {
		return fault.Environment("no_graphrag", "graphrag cannot be run: %v", err).Then("pip install graphrag")
	}
	// GraphRAG has no version command, but only version 3 has an option for the embedding model.
	l.version3 = strings.Contains(string(help), "-embedding")
	if !checkModels {
		return nil
	}
	if _, err := showModel(ctx, l.Model); err != nil {
		return err
	}
	description, err := showModel(ctx, l.Embedding)
	if err != nil {
		return err
	}
	if groups := embeddingLength().FindStringSubmatch(description); groups != nil {
		l.vectorSize = groups[1]
	}
	return nil
}

func showModel(ctx context.Context, model string) (string, error) {
	description, err := exec.CommandContext(ctx, "ollama", "show", "--", model).Output()
	if err != nil {
		return "", fault.Environment("no_model", "Ollama cannot show %s: %v", model, err).Then("ollama pull %s", shell.Quote(model))
	}
	return string(description), nil
}

// GraphRAG demands an api_key even of Ollama, which ignores it.
const (
	version2Settings = `models:
  default_chat_model:
    model_provider: ollama
    model: %[1]q
    api_base: %[3]q
    api_key: ollama
    auth_type: api_key
    type: chat
  default_embedding_model:
    model_provider: ollama
    model: %[2]q
    api_base: %[3]q
    api_key: ollama
    auth_type: api_key
    type: embedding
`
	version3Settings = `completion_models:
  default_completion_model:
    model_provider: ollama
    model: %[1]q
    api_base: %[3]q
    api_key: ollama
    auth_method: api_key
embedding_models:
  default_embedding_model:
    model_provider: ollama
    model: %[2]q
    api_base: %[3]q
    api_key: ollama
    auth_method: api_key
`
	vectorStoreSettings = `vector_store:
  type: lancedb
  db_uri: output/lancedb
  vector_size: %s
`
)

// Settings returns the workspace's settings.yaml.
func (l *Local) Settings() string {
	if !l.version3 {
		return fmt.Sprintf(version2Settings, l.Model, l.Embedding, l.APIBase)
	}
	settings := fmt.Sprintf(version3Settings, l.Model, l.Embedding, l.APIBase)
	if l.vectorSize != "" {
		settings += fmt.Sprintf(vectorStoreSettings, l.vectorSize)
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
