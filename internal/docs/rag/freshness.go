package rag

import (
	"context"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

// DocumentFreshness judges the outside provider's index or, without one, the inventory that zl docs sync keeps.
func DocumentFreshness(ctx context.Context, p *project.Project) (provider.Freshness, error) {
	if p.Settings.Policy.Providers.RAGBackend == noBackend {
		return inventoryFreshness(ctx, p)
	}
	return indexFreshness(ctx, p)
}

func inventoryFreshness(ctx context.Context, p *project.Project) (provider.Freshness, error) {
	freshness := provider.Freshness{Kind: provider.RAG, Provider: provider.Builtin}
	var inventory docs.Inventory
	// The search does not use the inventory, so a damaged one is as good as none.
	hasInventory := p.ReadLocal(docs.InventoryFile, &inventory) == nil && inventory.Version != 0
	if !hasInventory {
		return freshness.WithStatus(provider.NotNeeded, "The built-in search updates itself."), nil
	}
	var last provider.Build
	for _, document := range inventory.Documents {
		last.Files = append(last.Files, git.File{Path: document.Path, Blob: git.Blob(document.SHA256)})
	}
	present, err := docs.Contents(ctx, p)
	if err != nil {
		return provider.Freshness{}, err
	}
	return freshness.Compare(&last, present), nil
}

func indexFreshness(ctx context.Context, p *project.Project) (provider.Freshness, error) {
	settings := p.Settings.Policy.Providers
	freshness := provider.Freshness{Kind: provider.RAG, Provider: settings.RAGBackend}
	present, err := docs.Contents(ctx, p)
	if err != nil {
		return provider.Freshness{}, err
	}
	last := provider.ReadState(p).RAG
	switch {
	case last == nil && len(present) == 0:
		return freshness.WithStatus(provider.NotNeeded, "The project has no documents."), nil
	case last == nil && !p.Store.Exists(settings.Workspace+"/output"):
		return freshness.WithStatus(provider.Missing, "The provider has made no index."), nil
	}
	isDocument := func(name string) bool { return present.Get(name) != "" }
	return provider.WithHistory(ctx, p, freshness.Compare(last, present), isDocument), nil
}
