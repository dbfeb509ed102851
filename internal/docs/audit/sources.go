package audit

import (
	"context"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
)

// Sources is the documents and their folders.
type Sources struct {
	Documents []string `json:"documents"`
	Roots     []string `json:"roots"`
	Report    string   `json:"-"`
}

// Scan lists the documents, and writes a report.
func Scan(p *project.Project) (Sources, error) {
	sources := Sources{
		Documents: append([]string{}, docs.List(p)...),
		Roots:     append([]string{}, docs.Roots(p)...),
		Report:    knowledgeDir + "RAG_SOURCES.md",
	}
	return sources, report.Write(p, report.Report{File: sources.Report, Title: "Documents", Status: "listed", Details: sources.Documents})
}

// IndexStatus is how the documents differ from the inventory, and who searches them.
type IndexStatus struct {
	docs.DocumentChange
	Backend string `json:"-"`
}

// Status counts the documents, and names those that cannot be read.
func Status(ctx context.Context, p *project.Project) (IndexStatus, error) {
	change, err := docs.CompareDocuments(ctx, p, false)
	return IndexStatus{DocumentChange: change, Backend: p.Settings.Policy.Providers.RAGBackend}, err
}

// Exported counts the documents whose text was written, and those that could not be read.
type Exported struct {
	Written int `json:"written"`
	Skipped int `json:"skipped"`
}

// Export writes each document's text to a folder among the reports, where a person can check what zl reads.
func Export(p *project.Project, folder string) (Exported, error) {
	if err := p.Store.Prepare(); err != nil {
		return Exported{}, err
	}
	written, skipped, err := docs.ExportText(p, knowledgeDir+folder, ".md")
	return Exported{Written: written, Skipped: skipped}, err
}
