package planning

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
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
	rag := k.GraphRAG
	p := Policy{
		Strict:    k.DocumentPolicy == "strict" || k.ExecutionBudget.Profile == "full-strict",
		Documents: asSet(k.SpecContext.SourcePaths),
		Encoding:  strings.ToLower(k.SpecContext.Encoding),
		Privacy:   k.Privacy,
		Providers: Providers{
			RAGBackend: cmp.Or(k.RAGBackend, "none"), Workspace: cmp.Or(rag.Root, "graphrag-workspace"),
			APIBase: rag.APIBase, RequiresAPIKey: rag.RequiresAPIKey,
			Vendors: asSet([]string{rag.LLMProvider, rag.EmbeddingProvider}), Models: asSet([]string{rag.LLMModel, rag.EmbeddingModel}),
			Commands: map[string]string{
				"spec_context.index_command": k.SpecContext.IndexCommand, "spec_context.query_command": k.SpecContext.QueryCommand,
				"graphrag.index_command": rag.IndexCommand, "graphrag.local_query_command": rag.LocalQueryCommand,
				"code_map.update_command": k.CodeMap.UpdateCommand, "graphify.update_command": k.Graphify.UpdateCommand,
			},
		},
	}
	maps.DeleteFunc(p.Providers.Commands, func(_, command string) bool { return strings.TrimSpace(command) == "" })
	if rag.Enabled && slices.Contains([]string{"local", "external"}, rag.Mode) {
		p.Providers.RAGBackend = rag.Mode
	}
	p.Privacy.NetworkPolicy = cmp.Or(p.Privacy.NetworkPolicy, "local_only")
	if p.Privacy.AllowedHosts == nil {
		p.Privacy.AllowedHosts = []string{"127.0.0.1", "localhost"}
	}
	p.Privacy.AllowedHosts, p.Privacy.ForbiddenEnvKeys = asSet(p.Privacy.AllowedHosts), asSet(p.Privacy.ForbiddenEnvKeys)
	return p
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

// SetMode changes the document policy and the RAG backend.
func (s *Store) SetMode(strict bool, backend string) error {
	wanted := Policy{Strict: strict, Providers: Providers{RAGBackend: backend}}
	return s.editProviders(func(settings Settings, edit *editor) {
		set(edit, wanted.DocumentPolicy(), "document_policy")
		if backend != settings.Policy.Providers.RAGBackend {
			set(edit, backend, "rag_backend")
		}
		if settings.hasProfile {
			set(edit, wanted.Profile(), "execution_budget", "profile")
		}
	})
}

// SetLocalRAG makes GraphRAG on this machine the document provider, with these commands.
func (s *Store) SetLocalRAG(index, query string) error {
	return s.editProviders(func(_ Settings, edit *editor) {
		set(edit, "local", "rag_backend")
		set(edit, "local", "graphrag", "mode")
		set(edit, index, "spec_context", "index_command")
		set(edit, query, "spec_context", "query_command")
	})
}

// SetOfflineLock turns the offline lock on or off. Turning it on also withdraws
// every permission to reach outside.
func (s *Store) SetOfflineLock(on bool) error {
	return s.editProviders(func(settings Settings, edit *editor) {
		set(edit, on, "privacy", "offline_lock")
		privacy := settings.Policy.Privacy
		if on && privacy.NetworkPolicy != "local_only" {
			set(edit, "local_only", "privacy", "network_policy")
		}
		if on && privacy.AllowExternalRAG {
			set(edit, false, "privacy", "allow_external_rag")
		}
		if on && privacy.AllowExternalTools {
			set(edit, false, "privacy", "allow_external_tools")
		}
	})
}

type editor struct {
	name string
	data []byte
	err  error
}

func set[V string | bool](e *editor, value V, keys ...string) {
	if e.err == nil {
		e.data, e.err = datafile.Set(e.name, e.data, keys, value)
	}
}

func (s *Store) editProviders(change func(Settings, *editor)) error {
	settings, err := s.Settings()
	if err != nil {
		return err
	}
	edit := &editor{name: settings.ProviderFile}
	if edit.data, edit.err = s.Read(edit.name); errors.Is(edit.err, fs.ErrNotExist) {
		return notInitialised()
	}
	if change(settings, edit); edit.err != nil {
		return edit.err
	}
	return s.Write(edit.name, edit.data)
}
