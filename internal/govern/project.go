// Package govern carries out zl's operations on a project: it gathers facts for
// the gates, runs checks, and records what happened. The command line, the hooks
// and the MCP server are thin layers over it.
package govern

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// Project is a project as one command sees it.
type Project struct {
	Store    *planning.Store
	Repo     *git.Repo
	Settings planning.Settings
	Rules    []policy.RuleFile
	// Strict turns warnings into blocks, whatever the settings say.
	Strict bool
	// RequireSigned counts only signed acceptances, waivers and grants.
	RequireSigned bool

	// Notify and Watch tell the user of progress.
	Notify func(message string)
	Watch  func(label, command string) (output io.Writer, done func())

	trees     map[string]git.Tree
	documents *extract.Reader
	// review is the base branch's policy while a range is judged, and only the checks that this job judges.
	review *policy.Snapshot
	only   []string
	// asRecorded judges a completed workflow without regard to what came after it.
	asRecorded bool
}

// Open finds the project that holds dir and reads its settings.
func Open(ctx context.Context, dir string) (*Project, error) {
	store, err := planning.Find(dir)
	if err != nil {
		return nil, err
	}
	return OpenStore(ctx, store)
}

// OpenStore opens the project of a store. If only its settings are at fault, it returns the project with the error.
func OpenStore(ctx context.Context, store *planning.Store) (*Project, error) {
	repo, err := git.Open(ctx, store.Root())
	if err != nil {
		return nil, err
	}
	repo.Kept = store.Path(keptBlobs)
	p := &Project{Store: store, Repo: repo, trees: map[string]git.Tree{}, Notify: func(string) {},
		Watch: func(string, string) (io.Writer, func()) { return io.Discard, func() {} }}
	return p, p.load()
}

func (p *Project) load() (err error) {
	if p.Settings, err = p.Store.Settings(); err != nil {
		return err
	}
	names, err := p.ruleFiles()
	if err == nil {
		p.Rules, err = policy.ReadRules(names, p.Read)
	}
	return err
}

func (p *Project) ruleFiles() (names []string, err error) {
	err = fs.WalkDir(os.DirFS(p.Store.Root()), policy.RulesDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		if os.IsNotExist(err) {
			return nil
		}
		return err
	})
	return names, err
}

// IsStrict reports whether a flag or the settings turn warnings into blocks.
func (p *Project) IsStrict() bool { return p.Strict || p.Settings.Policy.Strict }

const keptBlobs = planning.LocalDir + "/blobs"

// Read returns a settings file of the working tree, or enough of it to see that it is too large.
func (p *Project) Read(name string) ([]byte, error) { return datafile.Read(p.Store.Path(name)) }

// ReadText returns the start of a file as text, or "" if there is none.
func (p *Project) ReadText(name string) string {
	data, _ := p.Read(name) // an unreadable file is treated like an absent one
	return text.Decode(data)
}

// Scan reads the working tree.
func (p *Project) Scan(ctx context.Context) (git.Worktree, error) {
	return p.Repo.Scan(ctx, layout.NotContent()...)
}

// treeAt returns the project's content at a commit.
func (p *Project) treeAt(ctx context.Context, commit string) (git.Tree, error) {
	if tree, cached := p.trees[commit]; cached {
		return tree, nil
	}
	tree, err := p.Repo.ContentAt(ctx, commit, layout.NotContent()...)
	if err == nil {
		p.trees[commit] = tree
	}
	return tree, err
}

// Detect finds the test commands of the files.
func (p *Project) Detect(files git.Tree) map[string]planning.Check {
	return survey.Checks(survey.Source{Files: files, Read: p.ReadText})
}

// PresentSettings falls back on the detected checks where there is no manifest.
func (p *Project) PresentSettings(files git.Tree) planning.Policy {
	settings := p.Settings.Policy
	if !p.Settings.HasManifest {
		settings.Checks = p.Detect(files)
	}
	return settings
}

// baseline returns settings together with the working tree's rules and lock.
func (p *Project) baseline(settings planning.Policy) (policy.Baseline, error) {
	return newBaseline(settings, p.Rules, p.Read)
}

func newBaseline(settings planning.Policy, rules []policy.RuleFile, read func(string) ([]byte, error)) (policy.Baseline, error) {
	baseline := policy.Baseline{Settings: policy.NewSnapshot(settings, rules)}
	baseline.Settings.Signers = policy.ReadSigners(read)
	lock, err := policy.ReadLock(read)
	if lock != nil {
		baseline.Lock = &lock.Snapshot
	}
	return baseline, err
}

// policyFiles are the paths that a policy is read from.
func policyFiles() []string {
	return []string{planning.ManifestFile, planning.ConfigFile, policy.LockFile, policy.SignersFile, policy.RulesDir}
}

// readerAt reads files as they are in a tree.
func (p *Project) readerAt(ctx context.Context, tree git.Tree) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		if tree.Get(name) == "" {
			return nil, fs.ErrNotExist
		}
		return p.Repo.Read(ctx, tree.Get(name))
	}
}

// policyAt returns the policy that a commit holds. It reports false if there is no manifest, or only Zhulong's.
func (p *Project) policyAt(ctx context.Context, commit string) (policy.Baseline, bool, error) {
	tree, err := p.Repo.TreeAt(ctx, commit, policyFiles()...)
	if err != nil || tree.Get(planning.ManifestFile) == "" {
		return policy.Baseline{}, false, err
	}
	read := p.readerAt(ctx, tree)
	if config, _ := read(planning.ConfigFile); zhulong.Wrote(config) {
		return policy.Baseline{}, false, nil
	}
	settings, err := planning.ParseSettings(read)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	rules, err := policy.ReadRules(tree.Filter(func(f git.File) bool { return strings.HasPrefix(f.Path, policy.RulesDir+"/") }).Paths(), read)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	baseline, err := newBaseline(settings.Policy, rules, read)
	return baseline, true, err
}

// locked runs change while holding the lock on this checkout's records.
func (p *Project) locked(ctx context.Context, change func() error) error {
	unlock, err := p.Store.Lock(ctx, "write", nil)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return change()
}

// temp is this project's folder outside the project, private to the user.
func (p *Project) temp() (string, error) {
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	dir := filepath.Join(parent, "zl-"+text.Digest(home, p.Store.Root())[:16])
	// Only the owner can change the mode, so this also refuses a folder that someone else made.
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if info, statErr := os.Lstat(dir); err != nil || statErr != nil || !info.IsDir() {
		return "", fault.Environment("temp_unusable", "the temporary folder %s cannot be used", dir).Then("remove it, or point TMPDIR elsewhere")
	}
	return dir, nil
}

func now() time.Time { return time.Now().UTC() }
