package setup

import (
	"slices"

	"github.com/zl/zl/internal/project"
)

const localRAGMode = "default-local-rag"

func strictModes() []string { return []string{"docs-strict", "strict", "doc-strict", "full-strict"} }

// ModeNames lists the names that SetMode takes.
func ModeNames() []string {
	return append([]string{"docs-reference", "reference", "doc-reference", "graph-lite", localRAGMode}, strictModes()...)
}

// Mode says how strict zl is in a project.
type Mode struct {
	DocumentPolicy string `json:"documentPolicy"`
	RAGBackend     string `json:"ragBackend"`
	Profile        string `json:"profile"`
	Strict         bool   `json:"strict"`
	RAGRequired    bool   `json:"-"`
	GraphRequired  bool   `json:"-"`
}

// ModeOf returns the project's mode.
func ModeOf(p *project.Project) Mode {
	settings := p.Settings.Policy
	return Mode{
		DocumentPolicy: settings.DocumentPolicy(),
		RAGBackend:     settings.Providers.RAGBackend,
		Profile:        settings.Profile(),
		Strict:         settings.Strict,
		RAGRequired:    settings.Providers.RAGBackend != "none",
		GraphRequired:  settings.Level("graph") == "block",
	}
}

// SetMode writes one of ModeNames to the settings, and returns the mode that results.
func SetMode(p *project.Project, name string) (Mode, error) {
	backend := p.Settings.Policy.Providers.RAGBackend
	if name == localRAGMode {
		backend = "local"
	}
	if err := p.Store.SetMode(slices.Contains(strictModes(), name), backend); err != nil {
		return Mode{}, err
	}
	p, err := withNewSettings(p)
	if err != nil {
		return Mode{}, err
	}
	return ModeOf(p), nil
}
