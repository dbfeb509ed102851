package govern

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/docs/search"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const (
	// InventoryFile lists the documents as they were at the last sync.
	InventoryFile = planning.Dir + "/knowledge/DOCUMENT_INDEX.json"
	wordlistFile  = planning.Dir + "/knowledge/ambiguity-wordlists.json"
)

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
	Vague      int               `json:"-"`
}

// Any reports whether a document has changed.
func (c DocumentChange) Any() bool { return len(c.Added)+len(c.Modified)+len(c.Removed) > 0 }

// CompareDocuments updates the search index and compares the documents with the inventory. With save, it brings that up to date too.
func (p *Project) CompareDocuments(ctx context.Context, save bool) (DocumentChange, error) {
	change := DocumentChange{Added: []string{}, Modified: []string{}, Removed: []string{}, Unreadable: []search.Document{}}
	terms, err := p.vagueTerms()
	if err != nil {
		return change, err
	}
	err = p.indexed(ctx, false, func(_ *search.Index, documents []search.Document) error {
		var last Inventory
		if err := p.readLocal(InventoryFile, &last); err != nil {
			return err
		}
		before := map[string]Listed{}
		for _, d := range last.Documents {
			before[d.Path] = d
		}
		present := Inventory{Version: localVersion, Terms: text.Digest(fmt.Sprint(terms), p.Settings.Policy.Encoding), Documents: []Listed{}}
		for _, d := range documents {
			old, known := before[d.Path]
			delete(before, d.Path)
			if !known {
				change.Added = append(change.Added, d.Path)
			} else if old.SHA256 != d.SHA256 {
				change.Modified = append(change.Modified, d.Path)
			}
			if d.Problem != "" {
				change.Unreadable, old.Vague = append(change.Unreadable, d), 0
			} else if save && (old.SHA256 != d.SHA256 || last.Terms != present.Terms) {
				lines, _ := p.ReadDocument(d.Path) // the index has just read it
				old.Vague = len(trace.Ambiguities(d.Path, lines, terms))
			}
			change.Vague += old.Vague
			present.Documents = append(present.Documents, Listed{d, old.Vague})
		}
		for _, d := range last.Documents {
			if _, gone := before[d.Path]; gone {
				change.Removed = append(change.Removed, d.Path)
			}
		}
		if change.Documents = len(documents); !save || !change.Any() && last.Terms == present.Terms {
			return nil
		}
		if err := p.Store.Prepare(); err != nil {
			return err
		}
		return p.Store.WriteJSON(InventoryFile, present)
	})
	return change, err
}

// ExportText replaces a folder with the text of every document, each line at the number by which it is cited.
func (p *Project) ExportText(folder, extension string) (written, skipped int, err error) {
	root, err := os.OpenRoot(p.Store.Root())
	if err != nil {
		return 0, 0, err
	}
	defer root.Close()
	if err := root.RemoveAll(folder); err != nil {
		return 0, 0, err
	}
	for _, name := range p.Documents() {
		lines, err := p.ReadDocument(name)
		if err != nil {
			skipped++
			p.Notify("skipped " + name + ": " + err.Error())
			continue
		}
		var b strings.Builder
		at := 0
		for _, line := range lines {
			b.WriteString(strings.Repeat("\n", max(line.Number-at-1, 0)) + strings.ReplaceAll(line.Text, "\n", " ") + "\n")
			at = line.Number
		}
		if err := p.Store.Write(folder+"/"+name+extension, []byte(b.String())); err != nil {
			return written, skipped, err
		}
		written++
	}
	return written, skipped, nil
}

// vagueTerms returns the built-in terms with the project's own.
func (p *Project) vagueTerms() (map[string][]trace.VagueTerm, error) {
	terms := trace.VagueTerms()
	if !p.Store.Exists(wordlistFile) {
		return terms, nil
	}
	data, err := p.Read(wordlistFile)
	if err != nil {
		return nil, err
	}
	file, err := datafile.Parse(wordlistFile, data)
	if err != nil {
		return nil, err
	}
	var own struct {
		Languages map[string]struct{ Ambiguous []trace.VagueTerm }
	}
	err = file.Decode("wordlists", &own)
	for language, list := range own.Languages {
		terms[language] = append(terms[language], list.Ambiguous...)
	}
	return terms, err
}

// AuditAmbiguity finds the vague wording in the documents, and counts the files and lines that it read.
func (p *Project) AuditAmbiguity() (found []trace.Ambiguity, files, lines int, err error) {
	terms, err := p.vagueTerms()
	if err != nil {
		return nil, 0, 0, err
	}
	found = []trace.Ambiguity{}
	for _, name := range p.Documents() {
		read, err := p.ReadDocument(name)
		if err != nil {
			p.Notify("skipped " + name + ": " + err.Error())
			continue
		}
		found, files, lines = append(found, trace.Ambiguities(name, read, terms)...), files+1, lines+len(read)
	}
	return found, files, lines, nil
}
