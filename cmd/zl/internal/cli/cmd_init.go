package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/export/cijob"
	"github.com/zl/zl/internal/setup"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

type initOptions struct {
	template         string
	name             string
	mode             string
	docPolicy        string
	rag              string
	setupRAG         string
	allowExternalRAG bool
	model            string
	embedding        string
	ci               string
	private          bool
	force            bool
	interactive      bool
	noInteractive    bool
}

func initCommand() command {
	var opts initOptions
	return command{
		name:    "init",
		summary: "Set zl up in a repository",
		about: "It surveys the code, detects the test commands and keeps every file that exists. At a terminal it asks\n" +
			"what the flags leave open.",
		example: "zl init --template backend-service",
		flags: []cli.Flag{
			stringFlag(&opts.template, "template", "`NAME`: brownfield-monorepo (the default), greenfield-app, backend-service or frontend-app"),
			stringFlag(&opts.name, "name", "the project's `NAME` (default: its folder's)"),
			stringFlag(&opts.mode, "mode", "`MODE`: existing, or new (the default for greenfield-app)"),
			stringFlag(&opts.docPolicy, "doc-policy", "`POLICY`: reference (the default), or strict, which turns warnings into blocks"),
			stringFlag(&opts.rag, "rag", "`BACKEND`: none (the default), local or external", "rag-backend"),
			stringFlag(&opts.setupRAG, "setup-rag",
				"`CHOICE` for a local backend: skip (the default), ask, or install, which runs zl rag init-local"),
			boolFlag(&opts.allowExternalRAG, "allow-external-rag", "agree that documents may go to an outside provider"),
			stringFlag(&opts.model, "model", "the local `MODEL` (default qwen2.5:7b)"),
			stringFlag(&opts.embedding, "embedding", "the local embedding `MODEL` (default bge-m3)"),
			stringFlag(&opts.ci, "ci", "also write a pull-request check for `SYSTEM`: github or gitlab"),
			boolFlag(&opts.private, "private", "have git ignore everything that zl keeps in .planning"),
			boolFlag(&opts.force, "force", "write zl's settings anew"),
			boolFlag(&opts.interactive, "interactive", "ask, even without a terminal"),
			boolFlag(&opts.noInteractive, "no-interactive", "never ask"),
		},
		run: with(&opts, runInit),
	}
}

type initData struct {
	Files  []planning.Written        `json:"files"`
	Checks map[string]planning.Check `json:"checks"`
}

func runInit(ctx context.Context, in *invocation, opts initOptions) error {
	ciSystem, err := choose("--ci", opts.ci, cijob.GitHub, cijob.GitLab)
	if err != nil {
		return err
	}
	target, err := setup.Find(ctx, setup.Place{Dir: in.dir(), Exact: in.global.target.given, Force: opts.force}, in.host())
	if err != nil {
		return err
	}
	choices, err := opts.choices()
	if err != nil {
		return err
	}
	choices.CI = ciSystem
	mayAsk := opts.interactive || in.atTerminal() && !opts.noInteractive
	if mayAsk && !target.KeepsSettings() {
		choices, err = askOpenChoices(ctx, in, opts, choices)
		if err != nil {
			return err
		}
	}
	setUpRAG, err := wantsLocalRAG(ctx, in, opts, choices.RAG)
	if err != nil {
		return err
	}
	result, err := setup.Init(ctx, target, choices)
	in.showWritten(target.Root(), result.Files)
	in.showWritten(result.RepositoryRoot, result.RepositoryFiles)
	if err != nil {
		return err
	}
	defer result.Project.Close()
	showInitialised(in, result)
	if !setUpRAG {
		return nil
	}
	return runInitLocal(ctx, in, result.Project, setup.RAGOptions{Model: opts.model, Embedding: opts.embedding, Force: opts.force})
}

func templateMenu() menu {
	return menu{
		question: "What kind of project is this?",
		choices: []choice{
			{name: "brownfield-monorepo", meaning: "existing code, perhaps in several parts"},
			{name: "greenfield-app", meaning: "a new project"},
			{name: "backend-service", meaning: "an API or a service"},
			{name: "frontend-app", meaning: "a user interface"},
		},
	}
}

func docPolicyMenu() menu {
	return menu{
		question: "How strict should zl be?",
		choices: []choice{
			{name: "reference", meaning: "risks are warnings"},
			{name: "strict", meaning: "risks block"},
		},
	}
}

func ragMenu() menu {
	return menu{
		question: "Will an outside program search the documents?",
		choices: []choice{
			{name: "none", meaning: "no"},
			{name: "local", meaning: "GraphRAG with Ollama, on this machine"},
			{name: "external", meaning: "GraphRAG with an outside provider"},
		},
	}
}

// choices returns what the flags have settled.
func (opts initOptions) choices() (setup.InitOptions, error) {
	template, err := choose("--template", opts.template, templateMenu().names()...)
	if err != nil {
		return setup.InitOptions{}, err
	}
	mode, err := choose("--mode", opts.mode, "existing", "new")
	if err != nil {
		return setup.InitOptions{}, err
	}
	docPolicy, err := choose("--doc-policy", opts.docPolicy, docPolicyMenu().names()...)
	if err != nil {
		return setup.InitOptions{}, err
	}
	backend, err := choose("--rag", opts.rag, ragMenu().names()...)
	if err != nil {
		return setup.InitOptions{}, err
	}
	return setup.InitOptions{
		Name:             opts.name,
		Template:         template,
		Mode:             mode,
		Strict:           docPolicy == "strict",
		RAG:              backend,
		AllowExternalRAG: opts.allowExternalRAG,
		Model:            opts.model,
		Embedding:        opts.embedding,
		Private:          opts.private,
	}, nil
}

// askOpenChoices asks what the flags left open.
func askOpenChoices(ctx context.Context, in *invocation, opts initOptions, choices setup.InitOptions) (setup.InitOptions, error) {
	if opts.template == "" {
		template, err := in.pick(ctx, templateMenu())
		if err != nil {
			return choices, err
		}
		choices.Template = template
	}
	if opts.docPolicy == "" {
		docPolicy, err := in.pick(ctx, docPolicyMenu())
		if err != nil {
			return choices, err
		}
		choices.Strict = docPolicy == "strict"
	}
	if opts.rag == "" {
		backend, err := in.pick(ctx, ragMenu())
		if err != nil {
			return choices, err
		}
		choices.RAG = backend
	}
	if choices.RAG == "external" && !choices.AllowExternalRAG {
		agreed, err := in.confirm(ctx, "Document text will leave this machine. Allow that?")
		if err != nil {
			return choices, err
		}
		choices.AllowExternalRAG = agreed
	}
	return choices, nil
}

func wantsLocalRAG(ctx context.Context, in *invocation, opts initOptions, backend string) (bool, error) {
	wish, err := choose("--setup-rag", opts.setupRAG, "skip", "ask", "install")
	if err != nil || backend != "local" {
		return false, err
	}
	if wish == "ask" && in.atTerminal() {
		return in.confirm(ctx, "Set GraphRAG up for Ollama now?")
	}
	return wish == "install", nil
}

func showInitialised(in *invocation, result setup.Initialised) {
	settings := result.Policy
	in.data = initData{Files: result.Files, Checks: settings.Checks}
	if result.Earlier {
		in.say("Initialized %s earlier; its settings are kept. zl mode set changes the mode, and --force writes them anew.", result.Name)
	} else {
		in.say("Initialized %s with template %s in %s mode", result.Setup.Name, result.Setup.Template, result.Setup.Mode)
	}
	in.say("Document policy: %s", settings.DocumentPolicy())
	in.say("RAG backend: %s", settings.Providers.RAGBackend)
	in.say("Internal profile: %s", settings.Profile())
	in.say("Heavy refresh executed: no")
	for _, name := range settings.CheckNames() {
		in.say("Check %s: %s", name, settings.Checks[name].Run)
		if here, differs := survey.CommandHere(settings.Checks[name].Run); differs {
			in.detail("here that is %s; a worktree without the environment uses the python3 on PATH", here)
		}
	}
	if result.RecordsIgnored {
		in.say("Git ignores zl's records, so they stay on this machine and CI cannot read them.")
	} else {
		in.say("Committing .planning publishes requests, verdicts and the edits to tests that they cite; " +
			"never document text, logs or captured prompts. zl init --private keeps it all local.")
	}
	if len(settings.Checks) == 0 {
		in.say("next: no test command was detected; declare checks.test.run in %s", planning.ManifestFile)
	} else {
		in.say(`next: commit these files, then: zl debug "WHAT IS WRONG" --intent fix`)
	}
}
