package planning

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
)

// providerKeys are the document, provider and privacy settings.
type providerKeys struct {
	DocumentPolicy  string `json:"document_policy"`
	RAGBackend      string `json:"rag_backend"`
	ExecutionBudget struct {
		Profile string `json:"profile"`
	} `json:"execution_budget"`
	SpecContext struct {
		SourcePaths  []string `json:"source_paths"`
		Encoding     string   `json:"encoding"`
		IndexCommand string   `json:"index_command"`
		QueryCommand string   `json:"query_command"`
	} `json:"spec_context"`
	CodeMap  codeMapKeys `json:"code_map"`
	Graphify codeMapKeys `json:"graphify"`
	GraphRAG struct {
		Enabled           bool   `json:"enabled"`
		Mode              string `json:"mode"`
		RequiresAPIKey    bool   `json:"requires_api_key"`
		Root              string `json:"root"`
		APIBase           string `json:"api_base"`
		LLMProvider       string `json:"llm_provider"`
		LLMModel          string `json:"llm_model"`
		EmbeddingProvider string `json:"embedding_provider"`
		EmbeddingModel    string `json:"embedding_model"`
		IndexCommand      string `json:"index_command"`
		LocalQueryCommand string `json:"local_query_command"`
	} `json:"graphrag"`
	Privacy Privacy `json:"privacy"`
}

type codeMapKeys struct {
	Enabled       *bool  `json:"enabled"`
	Provider      string `json:"provider"`
	UpdateCommand string `json:"update_command"`
}

// provider passes over Zhulong's default, which names Graphify and leaves it off.
func (k codeMapKeys) provider() string {
	if k.Enabled != nil && !*k.Enabled {
		return ""
	}
	return k.Provider
}

func (k providerKeys) policy() Policy {
	return Policy{
		Strict:    k.DocumentPolicy == "strict" || k.ExecutionBudget.Profile == "full-strict",
		Documents: asSet(k.SpecContext.SourcePaths),
		Encoding:  strings.ToLower(k.SpecContext.Encoding),
		Privacy:   k.privacy(),
		Providers: k.providers(),
	}
}

func (k providerKeys) privacy() Privacy {
	privacy := k.Privacy
	privacy.NetworkPolicy = cmp.Or(privacy.NetworkPolicy, "local_only")
	if privacy.AllowedHosts == nil {
		privacy.AllowedHosts = []string{"127.0.0.1", "localhost"}
	}
	privacy.AllowedHosts = asSet(privacy.AllowedHosts)
	privacy.ForbiddenEnvKeys = asSet(privacy.ForbiddenEnvKeys)
	return privacy
}

func (k providerKeys) providers() Providers {
	rag := k.GraphRAG
	providers := Providers{
		RAGBackend:     cmp.Or(k.RAGBackend, "none"),
		Commands:       k.commands(),
		Workspace:      cmp.Or(rag.Root, "graphrag-workspace"),
		APIBase:        rag.APIBase,
		Vendors:        asSet([]string{rag.LLMProvider, rag.EmbeddingProvider}),
		Models:         asSet([]string{rag.LLMModel, rag.EmbeddingModel}),
		RequiresAPIKey: rag.RequiresAPIKey,
	}
	maps.DeleteFunc(providers.Commands, func(_, command string) bool { return strings.TrimSpace(command) == "" })
	if k.graphRAGDecides() {
		providers.RAGBackend = rag.Mode
	}
	return providers
}

// graphRAGDecides reports whether graphrag.mode names the backend, in place of rag_backend.
func (k providerKeys) graphRAGDecides() bool {
	return k.GraphRAG.Enabled && (k.GraphRAG.Mode == "local" || k.GraphRAG.Mode == "external")
}

func (k providerKeys) commands() map[string]string {
	return map[string]string{
		"spec_context.index_command":   k.SpecContext.IndexCommand,
		"spec_context.query_command":   k.SpecContext.QueryCommand,
		"graphrag.index_command":       k.GraphRAG.IndexCommand,
		"graphrag.local_query_command": k.GraphRAG.LocalQueryCommand,
		"code_map.update_command":      k.CodeMap.UpdateCommand,
		"graphify.update_command":      k.Graphify.UpdateCommand,
	}
}

// values gives each key's value, or its default, as text that can be compared between the two files.
func (k providerKeys) values() map[string]string {
	p := k.policy()
	values := map[string]string{
		"rag_backend":                  p.Providers.RAGBackend,
		"spec_context.source_paths":    strings.Join(p.Documents, "\n"),
		"spec_context.encoding":        p.Encoding,
		"code_map.provider":            k.CodeMap.provider(),
		"graphrag.enabled":             strconv.FormatBool(k.GraphRAG.Enabled),
		"graphrag.mode":                cmp.Or(k.GraphRAG.Mode, "none"),
		"graphrag.requires_api_key":    strconv.FormatBool(k.GraphRAG.RequiresAPIKey),
		"graphrag.root":                p.Providers.Workspace,
		"graphrag.api_base":            k.GraphRAG.APIBase,
		"graphrag.llm_provider":        k.GraphRAG.LLMProvider,
		"graphrag.llm_model":           k.GraphRAG.LLMModel,
		"graphrag.embedding_provider":  k.GraphRAG.EmbeddingProvider,
		"graphrag.embedding_model":     k.GraphRAG.EmbeddingModel,
		"privacy.network_policy":       p.Privacy.NetworkPolicy,
		"privacy.offline_lock":         strconv.FormatBool(p.Privacy.OfflineLock),
		"privacy.allow_external_rag":   strconv.FormatBool(p.Privacy.AllowExternalRAG),
		"privacy.allow_external_tools": strconv.FormatBool(p.Privacy.AllowExternalTools),
		"privacy.allowed_hosts":        strings.Join(p.Privacy.AllowedHosts, "\n"),
		"privacy.forbidden_env_keys":   strings.Join(p.Privacy.ForbiddenEnvKeys, "\n"),
	}
	maps.Copy(values, k.commands())
	return values
}

// Profile is the internal name of the project's mode.
func (p Policy) Profile() string {
	switch {
	case p.Strict:
		return "full-strict"
	case p.Providers.RAGBackend != "none":
		return "default-local-rag"
	}
	return "graph-lite"
}

// DocumentPolicy is strict or reference.
func (p Policy) DocumentPolicy() string {
	if p.Strict {
		return "strict"
	}
	return "reference"
}
