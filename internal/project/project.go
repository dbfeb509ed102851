// Package project is a project as one command sees it: its root, store, repository, settings and clock.
//
// A Project is not changed once it is opened. Code that edits the settings asks for a new one with Reopen,
// and whatever differs from call to call is an option of that call.
package project

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// KeptBlobsDir holds the versions of files that a record names and that no commit holds.
const KeptBlobsDir = planning.LocalDir + "/blobs"

// Host is what a project needs from the program that opens it.
type Host struct {
	// Clock tells the time. It is required.
	Clock func() time.Time
	// Notify tells the user of progress. Nil drops the messages.
	Notify func(message string)
	// Watch is told of each command that zl runs, gets its output, and is told when it has ended. Nil drops the output.
	Watch func(label, command string) (output io.Writer, done func())
	// Environ, if set, is the environment of the checks, in place of this process's.
	Environ []string
}

// Project is an opened project. Its fields are for reading only.
type Project struct {
	Store    *planning.Store
	Repo     *git.Repo
	Settings planning.Settings
	Rules    []policy.RuleFile

	host   Host
	caches *caches
}

// Open finds the project that holds dir and reads its settings.
func Open(ctx context.Context, dir string, host Host) (*Project, error) {
	store, err := planning.Find(dir)
	if err != nil {
		return nil, err
	}
	unconfigured, err := OpenWithoutSettings(ctx, store, host)
	if err != nil {
		return nil, err
	}
	return unconfigured.Reopen()
}

// OpenWithoutSettings opens a store's project and leaves its settings and rules unread.
// It serves callers that must go on while the settings are broken.
func OpenWithoutSettings(ctx context.Context, store *planning.Store, host Host) (*Project, error) {
	repo, err := git.Open(ctx, store.Root())
	if err != nil {
		return nil, err
	}
	repo.Kept = store.Path(KeptBlobsDir)
	return New(store, repo, host), nil
}

// New makes a project without settings from a store and a repository that are already open.
func New(store *planning.Store, repo *git.Repo, host Host) *Project {
	return &Project{Store: store, Repo: repo, host: host, caches: newCaches()}
}

// Reopen returns the same project with the settings and rules that its files hold now.
func (p *Project) Reopen() (*Project, error) {
	settings, err := p.Store.Settings()
	if err != nil {
		return nil, err
	}
	names, err := p.RuleFiles()
	if err != nil {
		return nil, err
	}
	rules, err := policy.ReadRules(names, p.Read)
	if err != nil {
		return nil, err
	}
	return p.WithSettings(settings, rules), nil
}

// WithSettings returns the same project under other settings and rules. Nothing is written.
func (p *Project) WithSettings(settings planning.Settings, rules []policy.RuleFile) *Project {
	other := *p
	other.Settings = settings
	other.Rules = rules
	return &other
}

// WithRepo returns the same project, read through another view of its repository.
func (p *Project) WithRepo(repo *git.Repo) *Project {
	other := *p
	other.Repo = repo
	return &other
}

// RuleFiles lists the files in the folder of project rules.
func (p *Project) RuleFiles() ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(p.Store.Root()), policy.RulesDir, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// AwaitsMigration reports whether the project is still as Zhulong left it.
func (p *Project) AwaitsMigration() bool {
	return zhulong.Governs(p.Store) || zhulong.Configured(p.Store)
}

// Host returns what the project was opened with, for opening another beside it.
func (p *Project) Host() Host { return p.host }

// Now returns the time in UTC.
func (p *Project) Now() time.Time { return p.host.Clock().UTC() }

// Notify tells the user of progress.
func (p *Project) Notify(message string) {
	if p.host.Notify != nil {
		p.host.Notify(message)
	}
}

// Watch announces a command. It returns where the command's output goes, and what to call when it has ended.
func (p *Project) Watch(label, command string) (output io.Writer, done func()) {
	if p.host.Watch == nil {
		return io.Discard, func() {}
	}
	return p.host.Watch(label, command)
}
