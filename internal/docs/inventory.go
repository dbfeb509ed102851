package docs

import (
	"context"
	"fmt"

	"github.com/zl/zl/internal/docs/ambiguity"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// InventoryFile lists the documents as they were at the last sync.
const InventoryFile = planning.Dir + "/knowledge/DOCUMENT_INDEX.json"

// Inventory is InventoryFile.
type Inventory struct {
	Version int `json:"version"`
	// Terms identifies the vague terms that were counted.
	Terms     string   `json:"terms"`
	Documents []Listed `json:"documents"`
}

// Listed is a document, with the number of vague terms in it.
type Listed struct {
	search.Document
	Vague int `json:"vague,omitempty"`
}

// DocumentChange is how the documents differ from the inventory.
type DocumentChange struct {
	Added      []string          `json:"added"`
	Modified   []string          `json:"modified"`
	Removed    []string          `json:"removed"`
	Documents  int               `json:"documents"`
	Unreadable []search.Document `json:"unreadable"`
	// Vague counts the vague terms of all documents, as of the last sync.
	Vague int `json:"-"`
}

// Any reports whether a document has changed.
func (c DocumentChange) Any() bool { return len(c.Added)+len(c.Modified)+len(c.Removed) > 0 }

// CompareDocuments updates the search index and compares the documents with the inventory.
// With save, it brings the inventory up to date too.
func CompareDocuments(ctx context.Context, p *project.Project, save bool) (DocumentChange, error) {
	terms, err := vagueTerms(p)
	if err != nil {
		return DocumentChange{}, err
	}
	var change DocumentChange
	// The index's lock also keeps other writers away from the inventory.
	err = withDocumentIndex(ctx, p, func(_ *search.Index, documents []search.Document) error {
		var last Inventory
		if err := p.ReadLocal(InventoryFile, &last); err != nil {
			return err
		}
		present := takeInventory(p, documents, last, terms, save)
		change = compare(last, present)
		isUpToDate := !change.Any() && last.Terms == present.Terms
		if !save || isUpToDate {
			return nil
		}
		if err := p.Store.Prepare(); err != nil {
			return err
		}
		return p.Store.WriteJSON(InventoryFile, present)
	})
	return change, err
}

// takeInventory lists the documents. Their counts of vague terms are the last ones, unless recount is set and they may have changed.
func takeInventory(p *project.Project, documents []search.Document, last Inventory, terms ambiguity.Terms, recount bool) Inventory {
	present := Inventory{
		Version:   project.LocalVersion,
		Terms:     text.Digest(fmt.Sprint(terms), p.Settings.Policy.Encoding),
		Documents: []Listed{},
	}
	before := last.byPath()
	for _, document := range documents {
		old := before[document.Path]
		countIsStale := old.SHA256 != document.SHA256 || last.Terms != present.Terms
		listed := Listed{Document: document, Vague: old.Vague}
		switch {
		case document.Problem != "":
			listed.Vague = 0
		case recount && countIsStale:
			lines, _ := readOrSkip(p, document.Path)
			listed.Vague = len(ambiguity.Find(document.Path, lines, terms))
		}
		present.Documents = append(present.Documents, listed)
	}
	return present
}

func compare(last, present Inventory) DocumentChange {
	change := DocumentChange{
		Added:      []string{},
		Modified:   []string{},
		Removed:    []string{},
		Documents:  len(present.Documents),
		Unreadable: []search.Document{},
	}
	unseen := last.byPath()
	for _, listed := range present.Documents {
		old, known := unseen[listed.Path]
		delete(unseen, listed.Path)
		switch {
		case !known:
			change.Added = append(change.Added, listed.Path)
		case old.SHA256 != listed.SHA256:
			change.Modified = append(change.Modified, listed.Path)
		}
		if listed.Problem != "" {
			change.Unreadable = append(change.Unreadable, listed.Document)
		}
		change.Vague += listed.Vague
	}
	for _, old := range last.Documents {
		if _, gone := unseen[old.Path]; gone {
			change.Removed = append(change.Removed, old.Path)
		}
	}
	return change
}

func (inventory Inventory) byPath() map[string]Listed {
	byPath := make(map[string]Listed, len(inventory.Documents))
	for _, listed := range inventory.Documents {
		byPath[listed.Path] = listed
	}
	return byPath
}
