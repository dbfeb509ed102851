package planning

import (
	"errors"
	"io/fs"
	"maps"
	"strings"
	"testing"
)

// parse reads the two settings files. An empty one is absent.
func parse(manifest, config string) (Settings, error) {
	files := map[string]string{ManifestFile: manifest, ConfigFile: config}
	return ParseSettings(func(name string) ([]byte, error) {
		if files[name] == "" {
			return nil, fs.ErrNotExist
		}
		return []byte(files[name]), nil
	})
}

func TestEveryLevelThatSaysSomethingIsKept(t *testing.T) {
	settings, err := parse("gates: {docs: block, tests: block, graph: block, scope: warn, plan: off, regression: warn}", "")
	want := map[string]string{"docs": "block", "tests": "block", "graph": "block", "scope": "warn", "plan": "off"}
	if err != nil || !maps.Equal(settings.Policy.Gates, want) {
		t.Errorf("got %v, %v", settings.Policy.Gates, err)
	}
}

func TestAKeyWithoutEffectIsAnError(t *testing.T) {
	const config = `{"document_policy": "reference", "privacy": {"allowed_hosts": ["a", "b"]}}`
	tests := []struct{ manifest, want string }{
		{manifest: "privacy: {offline_lock: true}", want: "privacy.offline_lock: has no effect here"},
		{manifest: "privacy: {allowed_hosts: [a]}", want: "privacy.allowed_hosts: has no effect here"},
		{manifest: "spec_context: {source_paths: [handbook]}", want: "spec_context.source_paths: has no effect here"},
		{manifest: "code_map: {update_command: make map}", want: "code_map.update_command: has no effect here"},
		{manifest: "graphrag: {root: rag}", want: "graphrag.root: has no effect here"},
		{manifest: "rag_backend: local", want: "rag_backend: has no effect here"},
		{manifest: "document_policy: strict", want: "keep one"},
		{manifest: "commands: {e2e: make e2e}", want: "commands.e2e: is never run"},
		{manifest: "commands: {test: a}\nchecks: {test: {run: b}}", want: "commands.test: is never run"},
		{manifest: "privacy: {allowed_hosts: [b, a], offline_lock: false}\nrag_backend: none"},
		{manifest: "code_map: {provider: graphify}"},
		{manifest: "commands: {test: make test, e2e: ''}"},
		{manifest: "command_facade: {a: b}\nrag_backend: local\ncommands: {dev: make dev}"},
	}
	for _, test := range tests {
		_, err := parse(test.manifest, config)
		switch {
		case test.want == "" && err != nil:
			t.Errorf("%q: %v", test.manifest, err)
		case test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)):
			t.Errorf("%q: got %v, want %q", test.manifest, err, test.want)
		}
	}
}

func TestAnOverruledWorkflowKeyIsAContradiction(t *testing.T) {
	tests := []struct{ manifest, config string }{
		{manifest: "workflow: {mode: autonomous}", config: `"mode": "interactive"`},
		{manifest: "workflow: {auto_advance: true}", config: `"workflow": {"auto_advance": false}`},
		{manifest: "workflow: {allow_goal_authorization: false}", config: `"workflow": {"allow_goal_authorization": true}`},
		{manifest: "workflow: {require_explicit_user_intent: true}", config: `"workflow": {"require_explicit_user_intent": false}`},
		{config: `"mode": "interactive", "workflow": {"default_mode": "bounded"}`},
	}
	for _, test := range tests {
		settings, err := parse(test.manifest, `{"document_policy": "reference", `+test.config+`}`)
		if err != nil || len(settings.Contradictions) != 1 {
			t.Errorf("%+v: %q, %v", test, settings.Contradictions, err)
		}
	}
}

func TestUnreadableSettingsAreAnError(t *testing.T) {
	_, err := ParseSettings(func(string) ([]byte, error) { return nil, fs.ErrPermission })
	if !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
}

func TestSetModeChangesABackendThatGraphRAGNames(t *testing.T) {
	store := newStore(t)
	if _, err := store.Init(Setup{Name: "shop", Template: "backend-service", Mode: "new", RAG: "local"}); err != nil {
		t.Fatal(err)
	}
	if err := store.SetMode(false, "none"); err != nil {
		t.Fatal(err)
	}
	settings, err := store.Settings()
	if err != nil || settings.Policy.Providers.RAGBackend != "none" {
		t.Errorf("the backend is %q, %v", settings.Policy.Providers.RAGBackend, err)
	}
}
