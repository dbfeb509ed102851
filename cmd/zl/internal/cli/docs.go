package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

const knowledge = planning.Dir + "/knowledge/"

func docsCommands() command {
	limit := &cli.IntFlag{Name: "limit", Usage: "show at most `N` hits", Value: govern.GoldenHits}
	return command{name: "docs", summary: "Search and cite the project's documents", sub: []command{
		{name: "query", summary: "Find the passages that fit a question", args: "QUESTION", example: `zl docs query "refund limit"`,
			about: "The index is brought up to date first.", run: with(queryDocs),
			flags: providerFlags("query", limit, toggle("rag", "ask the document provider instead"), str("backend", "`graphrag` is the same as --rag"))},
		{name: "citations", summary: "Find passages and pin them, for citation-audit to watch", args: "QUESTION", example: `zl docs citations "refund limit"`,
			flags: []cli.Flag{limit}, run: with(citeDocs)},
		{name: "citation-audit", alias: "citation-audit", summary: "Check that cited text still says what it said", example: "zl citation-audit", run: with(auditCitations)},
		{name: "sync", summary: "Index what has changed, and audit wording and citations", example: "zl docs sync", run: with(syncDocs),
			flags: providerFlags("index", toggle("index", "also run the document provider's indexing"), toggle("strict", "fail on vague wording"))},
		{name: "diff", summary: "List the documents that changed since the last sync", example: "zl docs diff", run: with(diffDocs)},
		{name: "status", summary: "Count the documents, and name those that cannot be read", example: "zl docs status", run: with(docsStatus)},
		{name: "scan", summary: "List the documents and their folders", example: "zl docs scan", run: with(scanDocs)},
		{name: "extract", summary: "Write each document's text to .planning/knowledge/extracted/", example: "zl docs extract", run: exportDocs("extracted")},
		{name: "normalize", summary: "Write each document's text to .planning/knowledge/normalized/", example: "zl docs normalize", run: exportDocs("normalized")},
		{name: "index", summary: "Show the document provider's index command, or run it", example: "zl docs index --run",
			flags: providerFlags("index", toggle("run", "run it, after the privacy audit")), run: with(indexDocs)},
	}}
}

func (in *invocation) find(p *govern.Project, heading string) ([]search.Match, error) {
	if in.words() == "" || in.flags.Int("limit") < 1 {
		return nil, fault.Usage("give a question, and a --limit of at least 1")
	}
	matches, err := p.Search(in.ctx, in.words(), in.flags.Int("limit"))
	if err != nil {
		return nil, err
	}
	in.data = struct {
		Matches []search.Match `json:"matches"`
	}{append([]search.Match{}, matches...)}
	in.say("%s: %s", heading, in.words())
	for _, match := range matches {
		in.say("- %s", govern.Cite(match))
	}
	if len(matches) == 0 {
		in.say("No local document text matches.")
	}
	return matches, nil
}

func queryDocs(in *invocation, p *govern.Project) error {
	backend, err := choose("--backend", in.flags.String("backend"), "local", "graphrag")
	if err != nil {
		return err
	}
	if in.flags.Bool("rag") || backend == "graphrag" {
		return queryProvider(in, p)
	}
	_, err = in.find(p, "Document context query")
	return err
}

func citeDocs(in *invocation, p *govern.Project) error {
	matches, err := in.find(p, "Document citations")
	if err != nil {
		return err
	}
	if len(matches) == 0 {
		return in.failed(fault.Failed("no_match", "there is nothing to cite").Then("try other words"))
	}
	in.wrote(p, govern.CitationsFile)
	return p.SaveCitations(matches)
}

// showCitations prints what has moved or changed, and returns the failure if any citation is stale.
func (in *invocation) showCitations(standings []trace.Standing) (lines []string, failure error) {
	for _, s := range standings {
		switch {
		case s.Problem != "":
			lines = append(lines, "FAIL "+s.String()+" "+s.Problem)
			if s.Before+s.After != "" {
				lines = append(lines, "before: "+s.Before, "after: "+s.After)
			}
			failure = fault.Failed("stale_citation", "%s: %s", s.Reference, s.Problem).Then("check that the work still holds, and cite the text again")
		case s.Line > 0 && s.Now.Line != s.Line:
			lines = append(lines, "PASS "+s.String()+" moved to "+s.Now.String())
		}
	}
	for _, line := range lines {
		in.say("%s", line)
	}
	return lines, failure
}

func holds(standings []trace.Standing) bool {
	return !slices.ContainsFunc(standings, func(s trace.Standing) bool { return s.Problem != "" })
}

func auditCitations(in *invocation, p *govern.Project) error {
	standings, err := p.AuditCitations(in.ctx, true)
	if err != nil {
		return err
	}
	in.data = struct {
		Citations []trace.Standing `json:"citations"`
	}{standings}
	status := passOrFail(len(standings) > 0 && holds(standings))
	in.say("citation audit %s", status)
	in.say("citations %d", len(standings))
	lines, failure := in.showCitations(standings)
	if len(standings) == 0 {
		failure = fault.Failed("no_citations", "nothing is cited").Then(`zl docs citations "QUESTION"`)
	}
	return cmp.Or(in.writeReport(p, knowledge+"CITATION_AUDIT.md", "Citation audit", string(status), lines), failure)
}

func (in *invocation) showChange(change govern.DocumentChange) {
	in.data = change
	in.say("added %d", len(change.Added))
	in.say("modified %d", len(change.Modified))
	in.say("removed %d", len(change.Removed))
	in.showUnreadable(change)
}

func (in *invocation) showUnreadable(change govern.DocumentChange) {
	for _, d := range change.Unreadable {
		in.say("WARN %s %s", d.Path, d.Problem)
	}
}

func diffDocs(in *invocation, p *govern.Project) error {
	change, err := p.CompareDocuments(in.ctx, false)
	if err != nil {
		return err
	}
	in.showChange(change)
	for i, names := range [][]string{change.Added, change.Modified, change.Removed} {
		for _, name := range names {
			in.say("%c %s", "AMD"[i], name)
		}
	}
	return nil
}

func syncDocs(in *invocation, p *govern.Project) error {
	change, err := p.CompareDocuments(in.ctx, true)
	if err != nil {
		return err
	}
	standings, err := p.AuditCitations(in.ctx, false)
	if err != nil {
		return err
	}
	wording, failure := judgeWording(in, change.Vague)
	index, ran := in.flags.Bool("index"), false
	if index {
		ran, err = runIndex(in, p)
		in.say("index %s", successOrFailed(err))
		failure = cmp.Or(err, failure)
	}
	freshness, err := p.DocumentFreshness(in.ctx)
	if err != nil {
		return err
	}
	state := string(gates.Pass)
	switch {
	case failure != nil:
		state = string(gates.Fail)
	case !freshness.OK():
		state = string(gates.Stale)
	case !holds(standings) || len(change.Unreadable) > 0:
		state = string(gates.Risk)
	}
	in.say("docs sync %s", state)
	in.showChange(change)
	_, _ = in.showCitations(standings) // a stale citation fails its own audit and its workflow, not the sync
	in.say("ambiguity audit %s", wording)
	in.say("heavy refresh executed: %s", map[bool]string{true: "yes", false: "no"}[ran])
	return failure
}

func docsStatus(in *invocation, p *govern.Project) error {
	change, err := p.CompareDocuments(in.ctx, false)
	if err != nil {
		return err
	}
	in.data = change
	in.say("Document context status")
	in.say("Total source documents: %d", change.Documents)
	in.say("RAG backend: %s", p.Settings.Policy.Providers.RAGBackend)
	in.say("Index status: %d of %d searchable", change.Documents-len(change.Unreadable), change.Documents)
	in.showUnreadable(change)
	return nil
}

func scanDocs(in *invocation, p *govern.Project) error {
	names, roots := append([]string{}, p.Documents()...), append([]string{}, p.DocumentRoots()...)
	in.data = struct {
		Documents []string `json:"documents"`
		Roots     []string `json:"roots"`
	}{names, roots}
	in.say("documents %d", len(names))
	in.say("source roots %s", cmp.Or(strings.Join(roots, ", "), "none found"))
	return in.writeReport(p, knowledge+"RAG_SOURCES.md", "Documents", "listed", names)
}

func exportDocs(folder string) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		if err := p.Store.Prepare(); err != nil {
			return err
		}
		written, skipped, err := p.ExportText(knowledge+folder, ".md")
		if err != nil {
			return err
		}
		in.data = struct {
			Written int `json:"written"`
			Skipped int `json:"skipped"`
		}{written, skipped}
		in.say("%s %d", folder, written)
		in.say("skipped %d", skipped)
		in.say("documents %d", written+skipped)
		return nil
	})
}
