package rag

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
)

// Local describes a workspace of GraphRAG, version 2 from 2.6 or version 3 from 3.0.4, that uses Ollama.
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

var embeddingLength = text.Pattern(`embedding length\s+(\d+)`)

// Probe asks the installed GraphRAG for its version and, with checkModels, Ollama for the models.
func (l *Local) Probe(ctx context.Context, checkModels bool) error {
	help, err := exec.CommandContext(ctx, "graphrag", "init", "--help").Output()
	if err != nil {
		return fault.Environment("no_graphrag", "graphrag cannot be run: %v", err).Then("pip install 'graphrag>=3.0.4'")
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

// ContextWindow holds GraphRAG's prompts of up to 12,000 tokens. Ollama's default is 4,096, and it cuts the rest silently.
const ContextWindow = "16384"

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
    call_args:
      num_ctx: ` + ContextWindow + `
embedding_models:
  default_embedding_model:
    model_provider: ollama
    model: %[2]q
    api_base: %[3]q
    api_key: ollama
    auth_method: api_key
`
	// The basic query reads only the embedded chunks, so no graph is built. The step that joins chunks to entities needs one.
	basicOnlySettings = `workflows: [load_input_documents, create_base_text_units, generate_text_embeddings]
embed_text:
  names: [%s]
`
	vectorStoreSettings = `vector_store:
  type: lancedb
  db_uri: output/lancedb
  vector_size: %s
`
)

// Settings returns the workspace's settings.yaml.
func (l *Local) Settings() string {
	template, chunkEmbedding := version2Settings, "text_unit.text"
	if l.version3 {
		template, chunkEmbedding = version3Settings, "text_unit_text"
	}
	settings := fmt.Sprintf(template, l.Model, l.Embedding, l.APIBase)
	if l.version3 && l.vectorSize != "" {
		settings += fmt.Sprintf(vectorStoreSettings, l.vectorSize)
	}
	if l.QueryMethod == "basic" {
		settings += fmt.Sprintf(basicOnlySettings, chunkEmbedding)
	}
	return settings
}

// Warnings says what the settings cannot put right.
func (l *Local) Warnings() []string {
	var warnings []string
	if !l.version3 {
		warnings = append(warnings, "GraphRAG 2 cannot set Ollama's context window; start Ollama with OLLAMA_CONTEXT_LENGTH="+ContextWindow)
	}
	if l.IndexMethod == "fast" && l.QueryMethod != "basic" {
		warnings = append(warnings, "the fast method keeps only ASCII words, so it cannot index Chinese or Japanese, and it downloads NLTK data")
	}
	return warnings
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
