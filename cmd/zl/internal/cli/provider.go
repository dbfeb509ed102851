package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/docs/rag"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/policy"
)

const providerAnswer = knowledge + "RAG_QUERY_RESULT.md"

func timeoutFlag(milliseconds uint) cli.Flag {
	return &cli.UintFlag{Name: "timeout", Usage: "stop the provider after `MILLISECONDS`", Value: milliseconds}
}

func providerFlags(purpose string, more ...cli.Flag) []cli.Flag {
	return append(more, str(purpose+"-command", "the provider's `COMMAND`, in place of the settings'"),
		timeoutFlag(map[string]uint{"index": 1_200_000, "query": 600_000}[purpose]),
		toggle("allow-external-rag", "agree that documents may go to an outside provider; the offline lock overrules it"))
}

func initLocalCommand() command {
	return command{name: "init-local", summary: "Set GraphRAG up to use Ollama on this machine", example: "zl rag init-local", run: with(initLocalRAG), flags: []cli.Flag{
		str("model", "the chat `MODEL` (qwen2.5:7b)"), str("embedding", "the embedding `MODEL` (bge-m3)"), str("api-base", "Ollama's `URL` (http://127.0.0.1:11434)"),
		str("index-method", "`METHOD`: fast (the default) or standard"), str("query-method", "`METHOD`: basic (the default), local, global or drift"),
		toggle("skip-model-check", "do not ask Ollama for the models"), toggle("force", "replace the workspace's settings.yaml")}}
}

func successOrFailed(err error) string {
	return map[bool]string{true: "success", false: "failed"}[err == nil]
}

func (in *invocation) limit() time.Duration {
	return time.Duration(in.flags.Uint("timeout")) * time.Millisecond
}

// showProvider reports a provider's run, or the leaks that kept it from starting, and returns the failure in either.
func (in *invocation) showProvider(command, output string, leaks []policy.Leak, err error, more ...string) error {
	if in.showLeaks(leaks); len(leaks) > 0 {
		return leakError(leaks)
	}
	in.data = struct {
		Command string `json:"command"`
		Output  string `json:"output"`
	}{secret.Mask(command), output}
	if command != "" {
		in.say("run %s", secret.Mask(command))
	}
	if output != "" {
		in.quote(output, 200)
	}
	for _, line := range append(more, "status "+successOrFailed(err)) {
		in.say("%s", line)
	}
	return err
}

// runIndex also reports whether the command was started.
func runIndex(in *invocation, p *govern.Project) (ran bool, err error) {
	command, err := p.ProviderCommand("index", in.flags.String("index-command"))
	if err != nil {
		return false, err
	}
	in.applyExternalLeave(p)
	output, leaks, err := p.RunIndex(in.ctx, command, in.limit())
	return len(leaks) == 0, in.showProvider(command, output, leaks, err)
}

func indexDocs(in *invocation, p *govern.Project) error {
	if in.flags.Bool("run") {
		_, err := runIndex(in, p)
		return err
	}
	command, err := p.ProviderCommand("index", in.flags.String("index-command"))
	line := "zl docs index --run would run: " + secret.Mask(command)
	if err != nil {
		line = err.Error()
	}
	in.say("backend document RAG handoff")
	in.say("%s", line)
	in.say(noHeavyRefresh)
	return in.writeReport(p, knowledge+"RAG_INDEX_HANDOFF.md", "Document index handoff", "not run", []string{line})
}

func queryProvider(in *invocation, p *govern.Project) error {
	if in.words() == "" {
		return fault.Usage("give a question")
	}
	command, err := p.ProviderCommand("query", in.flags.String("query-command"))
	if err != nil {
		return err
	}
	if !strings.Contains(command, rag.Placeholder) {
		command += " " + rag.Placeholder
	}
	in.say("RAG context query: %s", in.words())
	in.applyExternalLeave(p)
	command = shell.Fill(command, rag.Placeholder, []string{in.words()})
	answer, leaks, err := p.RunProvider(in.ctx, command, in.limit())
	if err := in.showProvider(command, answer, leaks, err); err != nil {
		return err
	}
	in.say("answer audit auto %s", judgeAnswer(p, answer).Status)
	return cmp.Or(p.Store.Prepare(), p.Store.Write(providerAnswer, []byte(answer)))
}

func initLocalRAG(in *invocation, p *govern.Project) error {
	indexMethod, indexErr := choose("--index-method", in.flags.String("index-method"), "fast", "standard")
	queryMethod, queryErr := choose("--query-method", in.flags.String("query-method"), "basic", "local", "global", "drift")
	if err := cmp.Or(indexErr, queryErr); err != nil {
		return err
	}
	local := &rag.Local{Workspace: p.Settings.Policy.Providers.Workspace, Model: cmp.Or(in.flags.String("model"), "qwen2.5:7b"),
		Embedding: cmp.Or(in.flags.String("embedding"), "bge-m3"), APIBase: cmp.Or(in.flags.String("api-base"), "http://127.0.0.1:11434"),
		IndexMethod: cmp.Or(indexMethod, "fast"), QueryMethod: cmp.Or(queryMethod, "basic")}
	if err := local.Probe(in.ctx, !in.flags.Bool("skip-model-check")); err != nil {
		return err
	}
	copied, skipped, err := p.InitLocalRAG(in.ctx, local, in.flags.Bool("force"))
	if err != nil {
		return err
	}
	leaks, err := p.AuditPrivacy()
	in.say("Local GraphRAG default mode initialized")
	in.say("input copied %d", copied)
	in.say("input skipped %d", skipped)
	in.say("privacy %s", passOrFail(err == nil && len(leaks) == 0))
	if in.showLeaks(leaks); len(leaks) > 0 {
		return in.failed(leakError(leaks))
	}
	return err
}
