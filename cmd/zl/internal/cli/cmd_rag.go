package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/setup"
	"github.com/zl/zl/internal/text"
)

func ragCommands() command {
	return command{
		name:    "rag",
		summary: "Test the search with known questions, and set a provider up",
		sub: []command{
			goldenAddCommand(),
			{
				name:    "golden-run",
				summary: "Ask the stored questions, and print the hit rates",
				example: "zl rag golden-run",
				run:     inProject(runGoldenRun),
			},
			{
				name:    "eval",
				summary: "Ask the stored questions, and audit the citations",
				example: "zl rag eval",
				run:     inProject(runRAGEval),
			},
			initLocalCommand(),
		},
	}
}

type goldenAddOptions struct {
	question string
	expect   list
	citation string
	id       string
}

func goldenAddCommand() command {
	var opts goldenAddOptions
	return command{
		name:    "golden-add",
		summary: "Store a question with its known answer",
		args:    "[QUESTION]",
		example: `zl rag golden-add "What is the refund limit?" --expect "30,000" --citation docs/refunds.md:3`,
		flags: []cli.Flag{
			stringFlag(&opts.question, "question", "the `QUESTION`"),
			listFlag(&opts.expect, "expect", "a `VALUE` that the passage must state", "expected", "answer"),
			stringFlag(&opts.citation, "citation", "the `PATH:LINE` that must be found"),
			stringFlag(&opts.id, "id", "the golden's `ID`; one with the same id is replaced"),
		},
		run: inProjectWith(&opts, runGoldenAdd),
	}
}

func runGoldenAdd(ctx context.Context, in *invocation, p *project.Project, opts goldenAddOptions) error {
	added := golden.Golden{Question: cmp.Or(opts.question, in.words()), Citation: opts.citation}
	for _, phrase := range opts.expect.phrases() {
		if term := strings.TrimSpace(phrase); term != "" {
			added.Expected = append(added.Expected, term)
		}
	}
	if added.Question == "" || len(added.Expected) == 0 {
		return fault.Usage("give a question and --expect")
	}
	added.ID = cmp.Or(opts.id, "golden-"+text.Digest(added.Question)[:8])
	if err := docs.AddGolden(ctx, p, added); err != nil {
		return err
	}
	in.data = added
	in.say("golden %s", added.ID)
	return nil
}

func runGoldenRun(ctx context.Context, in *invocation, p *project.Project) error {
	verdict, err := audit.Goldens(ctx, p)
	if err != nil {
		return err
	}
	return showGoldens(in, "rag golden run", verdict)
}

func runRAGEval(ctx context.Context, in *invocation, p *project.Project) error {
	verdict, err := audit.GoldensAndCitations(ctx, p)
	if err != nil {
		return err
	}
	return showGoldens(in, "rag eval", verdict)
}

func showGoldens(in *invocation, title string, verdict audit.GoldensVerdict) error {
	in.data = verdict
	in.say("%s %s", title, passOrFail(verdict.Failure() == nil && verdict.Citations.Hold()))
	in.say("cases %d", len(verdict.Cases))
	in.say("hit@1 %.3f, hit@%d %.3f", verdict.First, docs.GoldenHits, verdict.Found)
	for _, missed := range verdict.Missed {
		in.say("FAIL %s %s", missed.ID, missed.Problem)
	}
	in.sayEach(verdict.Citations.Lines())
	if failure := verdict.Failure(); failure != nil {
		return in.failed(failure)
	}
	if stale := verdict.Citations.Failure(); stale != nil {
		return stale
	}
	return nil
}

func initLocalCommand() command {
	var opts setup.RAGOptions
	return command{
		name:    "init-local",
		summary: "Set GraphRAG up to use Ollama on this machine",
		example: "zl rag init-local",
		flags: []cli.Flag{
			stringFlag(&opts.Model, "model", "the chat `MODEL` (qwen2.5:7b)"),
			stringFlag(&opts.Embedding, "embedding", "the embedding `MODEL` (bge-m3)"),
			stringFlag(&opts.APIBase, "api-base", "Ollama's `URL` (http://127.0.0.1:11434)"),
			stringFlag(&opts.IndexMethod, "index-method", "`METHOD`: standard (the default), or fast for English only"),
			stringFlag(&opts.QueryMethod, "query-method", "`METHOD`: basic (the default), local, global or drift"),
			boolFlag(&opts.SkipModelCheck, "skip-model-check", "do not ask Ollama for the models"),
			boolFlag(&opts.Force, "force", "replace the workspace's settings.yaml"),
		},
		run: inProjectWith(&opts, runInitLocal),
	}
}

func runInitLocal(ctx context.Context, in *invocation, p *project.Project, opts setup.RAGOptions) error {
	var err error
	opts.IndexMethod, err = choose("--index-method", opts.IndexMethod, "fast", "standard")
	if err != nil {
		return err
	}
	opts.QueryMethod, err = choose("--query-method", opts.QueryMethod, "basic", "local", "global", "drift")
	if err != nil {
		return err
	}
	result, err := setup.InitLocalRAG(ctx, p, opts)
	if err != nil {
		return err
	}
	in.say("Local GraphRAG default mode initialized")
	in.say("input copied %d", result.Copied)
	in.say("input skipped %d", result.Skipped)
	in.say("privacy %s", passOrFail(len(result.Leaks) == 0))
	showLeaks(in, result.Leaks)
	return in.failed(privacy.Refusal(result.Leaks))
}
