package cli

import (
	"cmp"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

func initCommand() command {
	return command{name: "init", summary: "Set zl up in a repository",
		about:   "It surveys the code, detects the test commands and keeps every file that exists. At a terminal it asks\nwhat the flags leave open.",
		example: "zl init --template backend-service",
		flags: []cli.Flag{
			str("template", "`NAME`: brownfield-monorepo (the default), greenfield-app, backend-service or frontend-app"),
			str("name", "the project's `NAME` (default: its folder's)"),
			str("mode", "`MODE`: existing, or new (the default for greenfield-app)"),
			str("doc-policy", "`POLICY`: reference (the default), or strict, which turns warnings into blocks"),
			str("rag", "`BACKEND`: none (the default), local or external", "rag-backend"),
			str("setup-rag", "`CHOICE` for a local backend: skip (the default), ask, or install, which runs zl rag init-local"),
			toggle("allow-external-rag", "agree that documents may go to an outside provider"),
			str("model", "the local `MODEL` (default qwen2.5:7b)"), str("embedding", "the local embedding `MODEL` (default bge-m3)"),
			str("ci", "also write a pull-request check for `SYSTEM`: github"),
			toggle("private", "have git ignore everything that zl keeps in .planning"),
			toggle("force", "write zl's settings anew"),
			toggle("interactive", "ask, even without a terminal"), toggle("no-interactive", "never ask"),
		}, run: runInit}
}

func runInit(in *invocation) error {
	store, err := planning.At(in.dir())
	if err != nil {
		return err
	}
	// A subfolder of a project is that project, unless --target asks for one of its own.
	if outer, err := planning.Find(in.dir()); err == nil && !in.flags.IsSet("target") && outer.Exists(planning.ManifestFile) {
		store = outer
	}
	ci, err := choose("--ci", in.flags.String("ci"), "github")
	if err = cmp.Or(err, store.CheckPlace()); err != nil {
		return err
	}
	p, err := govern.OpenStore(in.ctx, store)
	if p == nil || err != nil && !in.flags.Bool("force") {
		return err
	}
	if p.AwaitsMigration() && !in.flags.Bool("force") {
		return zhulong.Refusal()
	}
	again := p.Settings.HasManifest && !in.flags.Bool("force")
	setup, err := in.setup(store, !again && (in.flags.Bool("interactive") || in.atTerminal() && !in.flags.Bool("no-interactive")))
	if err != nil {
		return err
	}
	setUpRAG, err := in.wantsRAGSetUp(setup)
	if err != nil {
		return err
	}
	worktree, err := p.Scan(in.ctx)
	if err != nil {
		return err
	}
	again = again && store.Exists(planning.Dir+"/.gitignore") // a manifest alone was written by hand
	setup.Checks = p.Detect(worktree.Files)
	written, err := store.Init(setup)
	if in.listWritten(store, written); err != nil {
		return err
	}
	if p.Settings, err = store.Settings(); err == nil && ci != "" {
		setup.Prefix, setup.Installs = p.Repo.Prefix, survey.Installs(worktree.Files, p.Repo.Prefix)
		err = in.writeWorkflow(p.Repo.Top, setup)
	}
	if err != nil {
		return err
	}
	notes := []string{survey.StatusNote}
	if p.Settings.ProviderFile == planning.ConfigFile { // beside another tool, the other notes are its to write
		notes = append(notes, survey.StructureNote, survey.TestingNote)
	}
	if _, err := survey.Take(p.Settings.Policy, worktree.Files).Write(store, notes...); err != nil {
		return err
	}
	in.data = struct {
		Files  []planning.Written        `json:"files"`
		Checks map[string]planning.Check `json:"checks"`
	}{written, p.Settings.Policy.Checks}
	if in.sayInitialised(p, setup, again); setUpRAG {
		return initLocalRAG(in, p)
	}
	return nil
}

func (in *invocation) wantsRAGSetUp(setup planning.Setup) (bool, error) {
	choice, err := choose("--setup-rag", in.flags.String("setup-rag"), "skip", "ask", "install")
	if setup.RAG == "local" && choice == "ask" && in.atTerminal() {
		return in.confirm("Set GraphRAG up for Ollama now?")
	}
	return setup.RAG == "local" && choice == "install", err
}

func (in *invocation) writeWorkflow(top string, setup planning.Setup) error {
	repository, err := planning.At(top)
	if err != nil {
		return err
	}
	written, err := repository.WriteGitHubWorkflow(setup)
	if err == nil {
		in.listWritten(repository, []planning.Written{written})
	}
	return err
}

func (in *invocation) sayInitialised(p *govern.Project, setup planning.Setup, again bool) {
	policy := p.Settings.Policy
	if again {
		in.say("Initialized %s earlier; its settings are kept. zl mode set changes the mode, and --force writes them anew.", cmp.Or(p.Settings.Name, setup.Name))
	} else {
		in.say("Initialized %s with template %s in %s mode", setup.Name, setup.Template, setup.Mode)
	}
	in.say("Document policy: %s", policy.DocumentPolicy())
	in.say("RAG backend: %s", policy.Providers.RAGBackend)
	in.say("Internal profile: %s", policy.Profile())
	in.say("Heavy refresh executed: no")
	for _, name := range policy.CheckNames() {
		in.say("Check %s: %s", name, policy.Checks[name].Run)
	}
	if p.Repo.Ignored(in.ctx, planning.Dir+"/workflows/x/events.jsonl") {
		in.say("Git ignores zl's records, so they stay on this machine and CI cannot read them.")
	} else {
		in.say("Committing .planning publishes requests, verdicts and the edits to tests that they cite; never document text, logs or captured prompts. zl init --private keeps it all local.")
	}
	if len(policy.Checks) == 0 {
		in.say("next: no test command was detected; declare checks.test.run in %s", planning.ManifestFile)
	} else {
		in.say(`next: commit these files, then: zl debug "WHAT IS WRONG" --intent fix`)
	}
}

// setup reads the flags and, if asking, asks what they left open.
func (in *invocation) setup(store *planning.Store, asking bool) (planning.Setup, error) {
	var firstErr error
	setting := func(flag, question string, choices ...[2]string) string {
		var names []string
		for _, choice := range choices {
			names = append(names, choice[0])
		}
		value, err := choose("--"+flag, in.flags.String(flag), names...)
		if value == "" && err == nil && firstErr == nil && asking && question != "" {
			value, err = in.pick(question, choices...)
		}
		firstErr = cmp.Or(firstErr, err)
		return cmp.Or(value, names[0])
	}
	setup := planning.Setup{Name: cmp.Or(in.flags.String("name"), filepath.Base(store.Root())), Model: in.flags.String("model"),
		Embedding: in.flags.String("embedding"), Private: in.flags.Bool("private"), Force: in.flags.Bool("force")}
	setup.Template = setting("template", "What kind of project is this?", [2]string{"brownfield-monorepo", "existing code, perhaps in several parts"},
		[2]string{"greenfield-app", "a new project"}, [2]string{"backend-service", "an API or a service"}, [2]string{"frontend-app", "a user interface"})
	if setup.Mode = setting("mode", "", [2]string{"existing"}, [2]string{"new"}); setup.Template == "greenfield-app" && !in.flags.IsSet("mode") {
		setup.Mode = "new"
	}
	setup.Strict = setting("doc-policy", "How strict should zl be?", [2]string{"reference", "risks are warnings"}, [2]string{"strict", "risks block"}) == "strict"
	setup.RAG = setting("rag", "Will an outside program search the documents?", [2]string{"none", "no"},
		[2]string{"local", "GraphRAG with Ollama, on this machine"}, [2]string{"external", "GraphRAG with an outside provider"})
	agreed := setup.RAG != "external" || in.flags.Bool("allow-external-rag")
	if !agreed && asking && firstErr == nil {
		agreed, firstErr = in.confirm("Document text will leave this machine. Allow that?")
	}
	if !agreed && firstErr == nil {
		firstErr = fault.Failed("external_rag", "--rag external sends document text to an outside provider").Then("if the user agrees, add --allow-external-rag")
	}
	return setup, firstErr
}
