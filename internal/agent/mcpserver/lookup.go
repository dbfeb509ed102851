package mcpserver

import (
	"context"

	"github.com/zl/zl/internal/agent/guard"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/inspect"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
)

// addLookUpTools adds the tools that answer questions about the project.
func (s server) addLookUpTools() {
	add(s, runPolicyEval, tool{
		name:        "policy_eval",
		description: "Ask whether a shell command or a write would be allowed, and why, before doing it.",
		readOnly:    true,
	})
	add(s, runSearch, tool{
		name:        "search",
		description: "Find the passages of the project's documents that fit a question. Cite one as path:line.",
		readOnly:    true,
	})
	add(s, runTrace, tool{
		name:        "trace",
		description: "Show requirements with their code, their tests, and whether those passed on the present content. Runs nothing.",
		readOnly:    true,
	})
	add(s, runImpact, tool{
		name:        "impact",
		description: "List the files that depend on the current change, or on the given files or symbols, and the tests to run.",
		readOnly:    true,
	})
}

type evalInput struct {
	Command string `json:"command,omitempty" jsonschema:"a shell command"`
	Path    string `json:"path,omitempty" jsonschema:"or a file to be written, relative to the project's root"`
	Content string `json:"content,omitempty" jsonschema:"the text to be written there"`
}

func runPolicyEval(ctx context.Context, p *project.Project, in evalInput) (policy.Decision, error) {
	if (in.Command == "") == (in.Path == "") {
		return policy.Decision{}, fault.Usage("give either a command or a path")
	}
	return guard.Decide(ctx, p, guard.Caller{Dir: p.Root()}, policy.Act{Command: in.Command, Path: in.Path, After: in.Content})
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a question or a few words, in the documents' language"`
}

type searchOutput struct {
	Matches []search.Match `json:"matches"`
}

func runSearch(ctx context.Context, p *project.Project, in searchInput) (searchOutput, error) {
	matches, err := docs.Search(ctx, p, in.Query, docs.GoldenHits)
	return searchOutput{Matches: matches}, err
}

type traceInput struct {
	Query string `json:"query,omitempty" jsonschema:"an id, a file, a test or words; leave it out for all"`
}

type traceOutput struct {
	Rows []matrix.Row `json:"rows"`
}

func runTrace(ctx context.Context, p *project.Project, in traceInput) (traceOutput, error) {
	rows, err := audit.QueryMatrix(ctx, p, in.Query, false)
	return traceOutput{Rows: rows}, err
}

type impactInput struct {
	Files []string `json:"files,omitempty" jsonschema:"files, folders or symbols; leave it out for the current change"`
}

func runImpact(ctx context.Context, p *project.Project, in impactInput) (codemap.ImpactReport, error) {
	impact, err := inspect.Impact(ctx, p, inspect.ImpactOptions{Terms: in.Files})
	return impact.Summary, err
}
