package planning

import (
	"errors"
	"io/fs"

	"github.com/zl/zl/internal/base/datafile"
)

// SetMode changes the document policy and the RAG backend.
func (s *Store) SetMode(strict bool, backend string) error {
	wanted := Policy{Strict: strict, Providers: Providers{RAGBackend: backend}}
	return s.editProviders(func(settings Settings, edit *editor) {
		set(edit, wanted.DocumentPolicy(), "document_policy")
		if backend != settings.Policy.Providers.RAGBackend {
			set(edit, backend, "rag_backend")
		}
		if backend != settings.Policy.Providers.RAGBackend && settings.graphRAGDecides {
			set(edit, backend, "graphrag", "mode")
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

// editor makes several changes to one file, and keeps the first error.
type editor struct {
	name string
	data []byte
	err  error
}

func set[V string | bool](e *editor, value V, keys ...string) {
	if e.err != nil {
		return
	}
	e.data, e.err = datafile.Set(e.name, e.data, keys, value)
}

func (s *Store) editProviders(change func(Settings, *editor)) error {
	settings, err := s.Settings()
	if err != nil {
		return err
	}
	data, err := s.Read(settings.ProviderFile)
	if errors.Is(err, fs.ErrNotExist) {
		return notInitialised()
	}
	if err != nil {
		return err
	}
	edit := &editor{name: settings.ProviderFile, data: data}
	change(settings, edit)
	if edit.err != nil {
		return edit.err
	}
	return s.Write(edit.name, edit.data)
}
