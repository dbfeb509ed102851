package rag

import (
	"os/exec"
	"testing"
	"time"

	"github.com/zl/zl/internal/docs/internal/docstest"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

func initialised(t *testing.T) (before, after *project.Project) {
	t.Helper()
	before = docstest.Project(t, map[string]string{
		"project.manifest.yml": "project:\n  name: shop\n",
		"docs/rules.md":        "Refunds stop at 30,000 yen.\n",
	})
	local := &Local{
		Workspace:   before.Settings.Policy.Providers.Workspace,
		Model:       "chat",
		Embedding:   "embed",
		APIBase:     "http://127.0.0.1:11434",
		IndexMethod: "fast",
		QueryMethod: "basic",
	}
	result, err := InitLocalRAG(t.Context(), before, local, false)
	if err != nil || result.Copied != 1 {
		t.Fatalf("InitLocalRAG() = %+v, %v", result, err)
	}
	return before, result.Project
}

func TestSettingsAreNeverChangedInPlace(t *testing.T) {
	before, after := initialised(t)
	if _, command, err := ProviderCommand(before, Index, ""); err == nil {
		t.Errorf("the project that was opened before has the command %q", command)
	}
	withGiven, _, err := ProviderCommand(after, Index, "my-indexer")
	if err != nil {
		t.Fatal(err)
	}
	if _, command, _ := ProviderCommand(withGiven, Index, ""); command != "my-indexer" {
		t.Errorf("the project to run the given command in has %q", command)
	}
	if _, command, err := ProviderCommand(after, Index, ""); err != nil || command == "my-indexer" {
		t.Errorf("the original project has %q, %v", command, err)
	}
}

func TestFreshnessFollowsTheRunsAndTheDocuments(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("a provider's command needs sh")
	}
	_, p := initialised(t)
	expect := func(when string, want provider.Status) {
		t.Helper()
		if got, err := DocumentFreshness(t.Context(), p); err != nil || got.Status != want {
			t.Errorf("%s the index is %s, %v, want %s", when, got.Status, err, want)
		}
	}
	run := func(command string) error {
		_, err := RunIndex(t.Context(), p, provider.Job{Command: command, Limit: time.Minute})
		return err
	}
	expect("before any run", provider.Missing)
	if err := run("exit 0"); err != nil {
		t.Fatal(err)
	}
	expect("after a run", provider.Fresh)
	if run("exit 4") == nil {
		t.Error("a failed run gave no error")
	}
	expect("after a failed run", provider.StaleRelated)
	if err := run("exit 0"); err != nil {
		t.Fatal(err)
	}
	expect("after another run", provider.Fresh)
	docstest.Write(t, p.Store.Root(), map[string]string{"docs/rules.md": "Refunds never stop.\n"})
	expect("after an edit", provider.StaleRelated)
}
