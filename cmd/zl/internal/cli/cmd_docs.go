package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/refresh"
)

func docsCommands() command {
	return command{
		name:    "docs",
		summary: "Search and cite the project's documents",
		sub: []command{
			docsQueryCommand(),
			docsCitationsCommand(),
			citationAuditCommand(),
			docsSyncCommand(),
			docsDiffCommand(),
			docsStatusCommand(),
			docsScanCommand(),
			docsExportCommand("extract", "extracted"),
			docsExportCommand("normalize", "normalized"),
			docsIndexCommand(),
		},
	}
}

type docsSyncOptions struct {
	index    bool
	strict   bool
	provider providerOptions
}

func docsSyncCommand() command {
	var opts docsSyncOptions
	flags := []cli.Flag{
		boolFlag(&opts.index, "index", "also run the document provider's indexing"),
		boolFlag(&opts.strict, "strict", "fail on vague wording"),
	}
	return command{
		name:    "sync",
		summary: "Index what has changed, and audit wording and citations",
		example: "zl docs sync",
		flags:   append(flags, opts.provider.indexFlags()...),
		run:     inProjectWith(&opts, runDocsSync),
	}
}

func runDocsSync(ctx context.Context, in *invocation, p *project.Project, opts docsSyncOptions) error {
	synced, err := refresh.Sync(ctx, p, refresh.SyncOptions{Index: opts.index, Strict: opts.strict, Provider: opts.provider.options()})
	if err != nil {
		return err
	}
	if synced.Index != nil {
		showProviderRun(in, *synced.Index)
		in.say("index %s", synced.Index.Status())
	}
	in.say("docs sync %s", synced.State)
	showDocumentChange(in, synced.Change)
	in.sayEach(synced.Citations.Lines())
	in.say("ambiguity audit %s", synced.Wording)
	in.say("heavy refresh executed: %s", yesOrNo(synced.Index != nil && synced.Index.Started()))
	return synced.Failure
}

func docsDiffCommand() command {
	return command{
		name:    "diff",
		summary: "List the documents that changed since the last sync",
		example: "zl docs diff",
		run:     inProject(runDocsDiff),
	}
}

func runDocsDiff(ctx context.Context, in *invocation, p *project.Project) error {
	change, err := docs.CompareDocuments(ctx, p, false)
	if err != nil {
		return err
	}
	showDocumentChange(in, change)
	for _, name := range change.Added {
		in.say("A %s", name)
	}
	for _, name := range change.Modified {
		in.say("M %s", name)
	}
	for _, name := range change.Removed {
		in.say("D %s", name)
	}
	return nil
}

func showDocumentChange(in *invocation, change docs.DocumentChange) {
	in.data = change
	in.say("added %d", len(change.Added))
	in.say("modified %d", len(change.Modified))
	in.say("removed %d", len(change.Removed))
	showUnreadable(in, change.Unreadable)
}

func showUnreadable(in *invocation, documents []search.Document) {
	for _, document := range documents {
		in.say("WARN %s %s", document.Path, document.Problem)
	}
}

func docsStatusCommand() command {
	return command{
		name:    "status",
		summary: "Count the documents, and name those that cannot be read",
		example: "zl docs status",
		run:     inProject(runDocsStatus),
	}
}

func runDocsStatus(ctx context.Context, in *invocation, p *project.Project) error {
	status, err := audit.Status(ctx, p)
	if err != nil {
		return err
	}
	in.data = status
	in.say("Document context status")
	in.say("Total source documents: %d", status.Documents)
	in.say("RAG backend: %s", status.Backend)
	in.say("Index status: %d of %d searchable", status.Documents-len(status.Unreadable), status.Documents)
	showUnreadable(in, status.Unreadable)
	return nil
}

func docsScanCommand() command {
	return command{
		name:    "scan",
		summary: "List the documents and their folders",
		example: "zl docs scan",
		run:     inProject(runDocsScan),
	}
}

func runDocsScan(_ context.Context, in *invocation, p *project.Project) error {
	sources, err := audit.Scan(p)
	if err != nil {
		return err
	}
	in.data = sources
	in.say("documents %d", len(sources.Documents))
	in.say("source roots %s", cmp.Or(strings.Join(sources.Roots, ", "), "none found"))
	in.wrote(p, sources.Report)
	return nil
}

type docsExportOptions struct {
	folder string
}

func docsExportCommand(name, folder string) command {
	return command{
		name:    name,
		summary: "Write each document's text to .planning/knowledge/" + folder + "/",
		example: "zl docs " + name,
		run:     inProjectWith(&docsExportOptions{folder: folder}, runDocsExport),
	}
}

func runDocsExport(_ context.Context, in *invocation, p *project.Project, opts docsExportOptions) error {
	exported, err := audit.Export(p, opts.folder)
	if err != nil {
		return err
	}
	in.data = exported
	in.say("%s %d", opts.folder, exported.Written)
	in.say("skipped %d", exported.Skipped)
	in.say("documents %d", exported.Written+exported.Skipped)
	return nil
}

type docsIndexOptions struct {
	run      bool
	provider providerOptions
}

func docsIndexCommand() command {
	var opts docsIndexOptions
	return command{
		name:    "index",
		summary: "Show the document provider's index command, or run it",
		example: "zl docs index --run",
		flags:   append([]cli.Flag{boolFlag(&opts.run, "run", "run it, after the privacy audit")}, opts.provider.indexFlags()...),
		run:     inProjectWith(&opts, runDocsIndex),
	}
}

func runDocsIndex(ctx context.Context, in *invocation, p *project.Project, opts docsIndexOptions) error {
	if opts.run {
		run := refresh.Index(ctx, p, opts.provider.options())
		showProviderRun(in, run)
		return run.Failure
	}
	handoff, err := refresh.HandOffIndex(p, opts.provider.command)
	if err != nil {
		return err
	}
	showHandoff(in, p, "document RAG", handoff)
	return nil
}
