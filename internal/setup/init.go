// Package setup sets zl up in a project and keeps that in order: init, the mode, the notes on the code base,
// and the links to the program.
package setup

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

// Place is where a project is to be set up.
type Place struct {
	Dir string
	// Exact asks for a project in Dir itself. Otherwise a subfolder of a project is that project.
	Exact bool
	// Force writes the settings anew, so those that are there need not be readable.
	Force bool
}

// Target is a project that is about to be set up.
type Target struct {
	project *project.Project
	force   bool
}

// Find opens the project that is to be set up, and refuses one that cannot be.
func Find(ctx context.Context, place Place, host project.Host) (Target, error) {
	store, err := storeAt(place)
	if err != nil {
		return Target{}, err
	}
	if err := store.CheckPlace(); err != nil {
		return Target{}, err
	}
	p, err := project.OpenWithoutSettings(ctx, store, host)
	if err != nil {
		return Target{}, err
	}
	if place.Force {
		return Target{project: p, force: true}, nil
	}
	p, err = p.Reopen()
	if err != nil {
		return Target{}, err
	}
	if p.AwaitsMigration() {
		return Target{}, zhulong.Refusal()
	}
	return Target{project: p}, nil
}

func storeAt(place Place) (*planning.Store, error) {
	store, err := planning.At(place.Dir)
	if err != nil || place.Exact {
		return store, err
	}
	if outer, err := planning.Find(place.Dir); err == nil && outer.Exists(planning.ManifestFile) {
		return outer, nil
	}
	return store, nil
}

// KeepsSettings reports whether the project has settings that stay, so that there is nothing to ask.
func (t Target) KeepsSettings() bool { return t.project.Settings.HasManifest }

// Root returns the project's folder.
func (t Target) Root() string { return t.project.Root() }

// InitOptions are the user's choices. An empty one takes its default.
type InitOptions struct {
	Name     string
	Template string
	Mode     string
	Strict   bool
	RAG      string
	// AllowExternalRAG is the user's agreement that documents go to an outside provider.
	AllowExternalRAG bool
	Model            string
	Embedding        string
	Private          bool
	// CI names the system for which a pull-request check is written too, if any.
	CI string
}

// Initialised is a project that has been set up.
type Initialised struct {
	// Project has the settings that are now in its files.
	Project *project.Project
	// Setup holds the choices, with their defaults filled in.
	Setup planning.Setup
	// Earlier says that the project was set up before, and that its settings were kept.
	Earlier bool
	Name    string
	Policy  planning.Policy
	Files   []planning.Written
	// RepositoryFiles are named from RepositoryRoot, which may be above the project.
	RepositoryFiles []planning.Written
	RepositoryRoot  string
	RecordsIgnored  bool
}

// Init writes the files that the project lacks. After a failure the result still lists those that were written.
func Init(ctx context.Context, target Target, opts InitOptions) (Initialised, error) {
	if opts.RAG == "external" && !opts.AllowExternalRAG {
		return Initialised{}, fault.Failed("external_rag", "--rag external sends document text to an outside provider").
			Then("if the user agrees, add --allow-external-rag")
	}
	p := target.project
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Initialised{}, err
	}
	result := Initialised{
		Setup: target.setup(opts, worktree.Files),
		// A manifest alone was written by hand.
		Earlier:        target.KeepsSettings() && p.Store.Exists(ignoreFile),
		RepositoryRoot: p.Repo.Top,
	}
	result.Files, err = p.Store.Init(result.Setup)
	if err != nil {
		return result, err
	}
	p, err = withNewSettings(p)
	if err != nil {
		return result, err
	}
	if opts.CI != "" {
		written, err := writeJob(ctx, p, opts.CI, worktree.Files, result.Setup.Force)
		if err != nil {
			return result, err
		}
		result.RepositoryFiles = []planning.Written{written}
	}
	if err := writeFirstNotes(p, worktree.Files); err != nil {
		return result, err
	}
	result.Project = p
	result.Name = cmp.Or(p.Settings.Name, result.Setup.Name)
	result.Policy = p.Settings.Policy
	result.RecordsIgnored = p.IgnoresRecords(ctx)
	return result, nil
}

// withNewSettings reads the settings again but not the rules, since a broken rule must not fail what was just written.
func withNewSettings(p *project.Project) (*project.Project, error) {
	settings, err := p.Store.Settings()
	if err != nil {
		return nil, err
	}
	return p.WithSettings(settings, p.Rules), nil
}

func (t Target) setup(opts InitOptions, files git.Tree) planning.Setup {
	defaultMode := "existing"
	if opts.Template == "greenfield-app" {
		defaultMode = "new"
	}
	return planning.Setup{
		Name:      cmp.Or(opts.Name, filepath.Base(t.Root())),
		Template:  cmp.Or(opts.Template, "brownfield-monorepo"),
		Mode:      cmp.Or(opts.Mode, defaultMode),
		Strict:    opts.Strict,
		RAG:       cmp.Or(opts.RAG, "none"),
		Model:     opts.Model,
		Embedding: opts.Embedding,
		Private:   opts.Private,
		Force:     t.force,
		Checks:    survey.ChecksToDeclare(survey.Source{Files: files, Read: t.project.ReadText, Installed: isInstalled}),
	}
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func writeFirstNotes(p *project.Project, files git.Tree) error {
	notes := []string{survey.StatusNote}
	if p.Settings.ProviderFile == planning.ConfigFile { // beside another tool, the other notes are its to write
		notes = append(notes, survey.StructureNote, survey.TestingNote)
	}
	_, err := survey.Take(p.Settings.Policy, files).Write(p.Store, notes...)
	return err
}
