package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/refresh"
)

func limitFlag(into *int) cli.Flag {
	return &cli.IntFlag{Destination: into, Name: "limit", Usage: "show at most `N` hits", Value: docs.GoldenHits}
}

type docsQueryOptions struct {
	limit    int
	rag      bool
	backend  string
	provider providerOptions
}

func docsQueryCommand() command {
	var opts docsQueryOptions
	flags := []cli.Flag{
		limitFlag(&opts.limit),
		boolFlag(&opts.rag, "rag", "ask the document provider instead"),
		stringFlag(&opts.backend, "backend", "`graphrag` is the same as --rag"),
	}
	return command{
		name:    "query",
		summary: "Find the passages that fit a question",
		about:   "The index is brought up to date first.",
		args:    "QUESTION",
		example: `zl docs query "refund limit"`,
		flags:   append(flags, opts.provider.queryFlags()...),
		run:     inProjectWith(&opts, runDocsQuery),
	}
}

func runDocsQuery(ctx context.Context, in *invocation, p *project.Project, opts docsQueryOptions) error {
	backend, err := choose("--backend", opts.backend, "local", "graphrag")
	if err != nil {
		return err
	}
	if opts.rag || backend == "graphrag" {
		return runProviderQuery(ctx, in, p, opts.provider)
	}
	if err := checkQuestion(in.words(), opts.limit); err != nil {
		return err
	}
	matches, err := docs.Search(ctx, p, in.words(), opts.limit)
	if err != nil {
		return err
	}
	showMatches(in, "Document context query", matches)
	return nil
}

func runProviderQuery(ctx context.Context, in *invocation, p *project.Project, opts providerOptions) error {
	if in.words() == "" {
		return fault.Usage("give a question")
	}
	answered, err := refresh.Ask(ctx, p, in.words(), opts.options())
	if err != nil {
		return err
	}
	in.say("RAG context query: %s", in.words())
	showProviderRun(in, answered.ProviderRun)
	if answered.Failure != nil {
		return answered.Failure
	}
	in.say("answer audit auto %s", answered.Audit)
	return nil
}

type docsCitationsOptions struct {
	limit int
}

func docsCitationsCommand() command {
	var opts docsCitationsOptions
	return command{
		name:    "citations",
		summary: "Find passages and pin them, for citation-audit to watch",
		args:    "QUESTION",
		example: `zl docs citations "refund limit"`,
		flags:   []cli.Flag{limitFlag(&opts.limit)},
		run:     inProjectWith(&opts, runDocsCitations),
	}
}

func runDocsCitations(ctx context.Context, in *invocation, p *project.Project, opts docsCitationsOptions) error {
	if err := checkQuestion(in.words(), opts.limit); err != nil {
		return err
	}
	matches, err := audit.Cite(ctx, p, in.words(), opts.limit)
	if err != nil {
		return err
	}
	showMatches(in, "Document citations", matches)
	if len(matches) == 0 {
		return in.failed(fault.Failed("no_match", "there is nothing to cite").Then("try other words"))
	}
	in.wrote(p, docs.CitationsFile)
	return nil
}

func checkQuestion(question string, limit int) error {
	if question == "" || limit < 1 {
		return fault.Usage("give a question, and a --limit of at least 1")
	}
	return nil
}

type matchesData struct {
	Matches []search.Match `json:"matches"`
}

func showMatches(in *invocation, heading string, matches []search.Match) {
	in.data = matchesData{Matches: orEmpty(matches)}
	in.say("%s: %s", heading, in.words())
	for _, match := range matches {
		in.say("- %s", docs.Cite(match))
	}
	if len(matches) == 0 {
		in.say("No local document text matches.")
	}
}

func citationAuditCommand() command {
	return command{
		name:    "citation-audit",
		alias:   "citation-audit",
		summary: "Check that cited text still says what it said",
		example: "zl citation-audit",
		run:     inProject(runCitationAudit),
	}
}

func runCitationAudit(ctx context.Context, in *invocation, p *project.Project) error {
	verdict, err := audit.Citations(ctx, p)
	if err != nil {
		return err
	}
	failure := verdict.Failure()
	in.data = verdict
	in.say("citation audit %s", passOrFail(failure == nil))
	in.say("citations %d", len(verdict.Citations))
	in.sayEach(verdict.Citations.Lines())
	in.wrote(p, verdict.Report)
	if failure != nil {
		return failure
	}
	return nil
}
