package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

func writeNotes(notes ...string) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		worktree, err := p.Scan(in.ctx)
		if err != nil {
			return err
		}
		if err := p.Store.Prepare(); err != nil {
			return err
		}
		taken := survey.Take(p.PresentSettings(worktree.Files), worktree.Files)
		written, err := taken.Write(p.Store, notes...)
		in.data = taken
		if in.listWritten(p.Store, written); err == nil && len(notes) > 1 {
			in.say("source files %d", taken.Sources)
			in.say("test files %d", taken.Tests)
		}
		return err
	})
}

func codebaseCommands() command {
	scan := writeNotes(survey.StatusNote, survey.StructureNote, survey.TestingNote, survey.StackNote, survey.ArchitectureNote)
	return command{name: "codebase", summary: "Survey the code base", run: scan, sub: []command{
		{name: "scan", summary: "Write notes on the code base; those that someone edited are kept", example: "zl codebase scan", run: scan},
		{name: "status", summary: "Say whether the notes exist", example: "zl codebase status", run: with(func(in *invocation, p *govern.Project) error {
			surveyed := in.listPresence(p, survey.StatusNote, survey.StructureNote, survey.TestingNote)
			in.say("Graph status:")
			if _, err := showGraph(in, p); err != nil {
				return err
			}
			if !surveyed {
				return in.failed(fault.Failed("not_surveyed", "a note on the code base is missing").Then("zl codebase scan"))
			}
			return nil
		})},
	}}
}

func mapCommand() command {
	return command{name: "map", summary: "Write the note on the project's top-level structure", example: "zl map", run: writeNotes(survey.StructureNote)}
}

// listPresence says of each file whether it exists, and reports whether all do.
func (in *invocation) listPresence(p *govern.Project, names ...string) bool {
	missing := []string{}
	for _, name := range names {
		if p.Store.Exists(name) {
			in.say("ok %s", name)
		} else {
			in.say("missing %s", name)
			missing = append(missing, name)
		}
	}
	in.data = struct {
		Missing []string `json:"missing"`
	}{missing}
	return len(missing) == 0
}

func verifyCommand() command {
	return command{name: "verify", summary: "Check that the project is set up", example: "zl verify", run: with(func(in *invocation, p *govern.Project) error {
		names := []string{"AGENTS.md", planning.ManifestFile, planning.Dir + "/.gitignore"}
		if !p.Store.Shared() {
			names = append(names, planning.ConfigFile, planning.Dir+"/PROJECT.md", planning.Dir+"/STATE.md")
		}
		if !in.listPresence(p, names...) {
			return in.failed(fault.Failed("not_initialised", "a file that zl init writes is missing").Then("zl init"))
		}
		if !p.Repo.Ignored(in.ctx, planning.LocalDir+"/checkout.json") {
			in.say("warn %s is not ignored", planning.LocalDir)
			return in.failed(fault.Failed("not_ignored", "git does not ignore %s", planning.LocalDir).Then("add /local/ to %s/.gitignore", planning.Dir))
		}
		if in.say("ok settings"); p.Settings.ProviderFile == planning.ConfigFile {
			in.say("ok %s json", planning.ConfigFile)
		}
		return nil
	})}
}

func modeCommands() command {
	return command{name: "mode", summary: "Show or change how strict zl is", sub: []command{
		{name: "status", summary: "Show the mode", example: "zl mode status", run: with(showMode)},
		{name: "set", summary: "Change the mode", args: "MODE", example: "zl mode set docs-strict",
			about: "MODE is docs-reference, docs-strict or default-local-rag. A change during a workflow fails its policy gate.",
			flags: []cli.Flag{str("profile", "the `MODE`")}, run: with(setMode)},
	}}
}

func setMode(in *invocation, p *govern.Project) error {
	strict := []string{"docs-strict", "strict", "doc-strict", "full-strict"}
	mode, err := require("mode", cmp.Or(in.words(), in.flags.String("profile")),
		slices.Concat([]string{"docs-reference", "reference", "doc-reference", "graph-lite", "default-local-rag"}, strict)...)
	if err != nil {
		return err
	}
	backend := p.Settings.Policy.Providers.RAGBackend
	if mode == "default-local-rag" {
		backend = "local"
	}
	if err := p.Store.SetMode(slices.Contains(strict, mode), backend); err != nil {
		return err
	}
	if p.Settings, err = p.Store.Settings(); err != nil {
		return err
	}
	in.say("mode %s", p.Settings.Policy.Profile())
	return showMode(in, p)
}

func showMode(in *invocation, p *govern.Project) error {
	policy, yes := p.Settings.Policy, map[bool]string{true: "yes", false: "no"}
	in.data = struct {
		DocumentPolicy string `json:"documentPolicy"`
		RAGBackend     string `json:"ragBackend"`
		Profile        string `json:"profile"`
		Strict         bool   `json:"strict"`
	}{policy.DocumentPolicy(), policy.Providers.RAGBackend, policy.Profile(), policy.Strict}
	in.say("Document policy: %s", policy.DocumentPolicy())
	in.say("RAG backend: %s", policy.Providers.RAGBackend)
	in.say("RAG required: %s", yes[policy.Providers.RAGBackend != "none"])
	in.say("Graph required: %s", yes[policy.Level("graph") == "block"])
	in.say("Strict blocking: %s", yes[policy.Strict])
	in.say("Strict: %s", yes[policy.Strict])
	in.say("Internal profile: %s", policy.Profile())
	in.say("Label: docs-%s", policy.DocumentPolicy())
	in.say("Description: %s", map[bool]string{true: "warnings block", false: "risks are warnings"}[policy.Strict])
	in.say("Heavy refresh executed: no")
	return nil
}
