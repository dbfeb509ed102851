package mcpserver

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// verdict is what most tools answer.
type verdict struct {
	govern.Report
	Next     []govern.Step `json:"next"`
	Failures []failure     `json:"failures,omitempty"`
	Files    []string      `json:"files,omitempty"`
}

type failure struct {
	Test    string `json:"test,omitempty"`
	Message string `json:"message"`
}

func verdictOf(j *govern.Judgement, err error) (verdict, error) {
	if err != nil {
		return verdict{}, err
	}
	return verdict{Report: j.Report(), Next: j.Steps()}, nil
}

func relayed(words string) govern.Word { return govern.Word{Relayed: true, Text: words} }

func oneOf(what, given string, valid ...string) error {
	if slices.Contains(valid, given) {
		return nil
	}
	return fault.Usage("unknown %s %q; %s", what, given, text.Choices(given, slices.DeleteFunc(valid, func(v string) bool { return v == "" })))
}

type startInput struct {
	Kind      string   `json:"kind" jsonschema:"debug, execute-phase, code-review, spec-phase, discuss-phase, ui-phase, plan-phase, verify-work, new-milestone or complete-milestone"`
	Request   string   `json:"request" jsonschema:"what is to be done; under a grant, the contract's exact objective"`
	Intent    string   `json:"intent,omitempty" jsonschema:"fix, only if the user asked for a fix; debug diagnoses by default"`
	Allow     []string `json:"allow,omitempty" jsonschema:"glob patterns of the only paths that may change"`
	UserWords string   `json:"userWords,omitempty" jsonschema:"the words with which the user asked for this work"`
	Grant     string   `json:"grant,omitempty" jsonschema:"the id of the grant to work under"`
}

type noteInput struct {
	Gate string `json:"gate" jsonschema:"plan (also for a diagnosis), implementation or verification"`
	Text string `json:"text,omitempty" jsonschema:"what to write; leave it out to mark the file as it is"`
}

type completeInput struct {
	UserWords string `json:"userWords,omitempty" jsonschema:"the words with which the user accepted the result, if that is not on record yet"`
}

type evalInput struct {
	Command string `json:"command,omitempty" jsonschema:"a shell command"`
	Path    string `json:"path,omitempty" jsonschema:"or a file to be written, relative to the project's root"`
	Content string `json:"content,omitempty" jsonschema:"the text to be written there"`
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a question or a few words, in the documents' language"`
}

type hits struct {
	Matches []search.Match `json:"matches"`
}

type traceInput struct {
	Query string `json:"query,omitempty" jsonschema:"an id, a file, a test or words; leave it out for all"`
}

type traced struct {
	Rows []matrix.Row `json:"rows"`
}

func (s server) addTools() {
	add(s, "status", "Show the active or latest workflow, each gate, and the next steps. eligible says whether the work is done. Runs nothing.", true,
		func(ctx context.Context, p *govern.Project, _ struct{}) (verdict, error) {
			j, err := p.Judge(ctx, "")
			if fault.Is(err, "no_workflow") {
				steps, err := p.Next(ctx)
				return verdict{Next: steps}, err
			}
			return verdictOf(j, err)
		})
	add(s, "policy_eval", "Ask whether a shell command or a write would be allowed, and why, before doing it.", true,
		func(ctx context.Context, p *govern.Project, in evalInput) (policy.Decision, error) {
			if (in.Command == "") == (in.Path == "") {
				return policy.Decision{}, fault.Usage("give either a command or a path")
			}
			return p.Guard(ctx, p.Store.Root(), policy.Act{Command: in.Command, Path: in.Path, After: in.Content})
		})
	add(s, "search", "Find the passages of the project's documents that fit a question. Cite one as path:line.", true,
		func(ctx context.Context, p *govern.Project, in searchInput) (hits, error) {
			matches, err := p.Search(ctx, in.Query, govern.GoldenHits)
			return hits{matches}, err
		})
	add(s, "trace", "Show requirements with their code, their tests, and whether those passed on the present content. Runs nothing.", true,
		func(ctx context.Context, p *govern.Project, in traceInput) (traced, error) {
			matrix, err := p.Trace(ctx, nil)
			return traced{matrix.Matching(in.Query)}, err
		})
	add(s, "impact", "List the files that depend on the current change, or on the given files or symbols, and the tests to run.", true,
		func(ctx context.Context, p *govern.Project, in struct {
			Files []string `json:"files,omitempty" jsonschema:"files, folders or symbols; leave it out for the current change"`
		}) (govern.ImpactReport, error) {
			impact, err := p.Impact(ctx, in.Files)
			if err != nil {
				return govern.ImpactReport{}, err
			}
			return impact.Report(), nil
		})
	add(s, "start", "Start a workflow for work that the user asked for. Read the files that it returns first.", false, start)
	add(s, "check", "Run the project's checks and test replays that are due, record them, and return the verdict with what failing tests said.", false, check)
	add(s, "note", "Write and mark the workflow's plan, diagnosis or verification.", false,
		func(ctx context.Context, p *govern.Project, in noteInput) (verdict, error) {
			if err := oneOf("gate", in.Gate, workflow.AuthoredGates()...); err != nil {
				return verdict{}, err
			}
			return verdictOf(p.Mark(ctx, "", in.Gate, "", in.Text))
		})
	add(s, "complete", "Record the user's acceptance, if given, and finish the workflow if its gates allow. workflow.status says whether they did.", false,
		func(ctx context.Context, p *govern.Project, in completeInput) (verdict, error) {
			if in.UserWords != "" {
				if _, err := p.Accept(ctx, "", relayed(in.UserWords), nil); err != nil {
					return verdict{}, err
				}
			}
			return verdictOf(p.Complete(ctx, ""))
		})
	add(s, "block", "Stop unfinished and say why. This is the honest way out when you are stuck.", false,
		func(ctx context.Context, p *govern.Project, in struct {
			Reason string `json:"reason" jsonschema:"why the work cannot go on"`
		}) (verdict, error) {
			if strings.TrimSpace(in.Reason) == "" {
				return verdict{}, fault.Usage("say why")
			}
			return verdictOf(p.Block(ctx, "", in.Reason))
		})
}

func start(ctx context.Context, p *govern.Project, in startInput) (verdict, error) {
	kind, known := workflow.KindNamed(in.Kind)
	if !known {
		var names []string
		for _, k := range workflow.Kinds() {
			names = append(names, k.Name)
		}
		return verdict{}, oneOf("kind", in.Kind, names...)
	}
	if err := oneOf("intent", in.Intent, "", workflow.Fix, workflow.DiagnoseOnly, workflow.AsKind); err != nil {
		return verdict{}, err
	}
	j, files, err := p.Start(ctx, govern.Request{Kind: kind, Text: in.Request, Intent: in.Intent, Allow: in.Allow, Grant: in.Grant, Word: relayed(in.UserWords)})
	v, err := verdictOf(j, err)
	v.Files = files
	return v, err
}

func check(ctx context.Context, p *govern.Project, in struct {
	Force bool `json:"force,omitempty" jsonschema:"run everything again, whatever passed before"`
}) (verdict, error) {
	const most = 10
	checked, err := p.Check(ctx, govern.CheckOptions{Force: in.Force})
	if err != nil {
		return verdict{}, err
	}
	v := verdict{Report: checked.Report(), Next: checked.Steps()}
	for _, run := range checked.Runs {
		for _, excerpt := range run.Excerpts[:min(len(run.Excerpts), most)] {
			v.Failures = append(v.Failures, failure{excerpt.Test, excerpt.Message})
		}
	}
	return v, nil
}
