// Package git reads a repository. The git program answers for the working tree
// and history, because only it honours every filter, ignore rule and index
// format; go-git reads objects. Only a Writer writes under its .git.
package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
)

// Repo is a folder of a git working tree, as it was when opened. Paths going in
// and out are relative to Dir and use forward slashes.
type Repo struct {
	Dir    string
	Top    string // the root of the working tree
	Prefix string // Dir relative to Top: empty, or ending in a slash
	Head   string // empty before the first commit
	Branch string // empty on a detached HEAD, unless a rebase or a bisect has detached it
	// Kept is a folder of blobs that belong to no commit, named by their ids.
	Kept string

	gitDir    string
	commonDir string
	format    objectFormat
	// mergedDir, if set, takes the results of Merge in place of Kept.
	mergedDir string
	packs     *packReader
	// crowded says that a folder which Scan left out has very many files.
	crowded     bool
	headContent headContent
	// whole is the same repository, opened at its root. It is nil if Dir is the root.
	whole *Repo
	// watch is nil unless Watch is in force.
	watch      *watch
	lastHashed *folderIDs
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := command{dir: dir}.run(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format", "--show-prefix", "--verify", "-q", "HEAD")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fault.Environment("git_missing", "zl needs git, and it is not on PATH").Then("install git 2.31 or later")
	}
	// Before the first commit git fails, but only after it has printed the other answers.
	lines := strings.Split(out, "\n")
	if len(lines) < 6 {
		if err != nil && !strings.Contains(err.Error(), "not a git repository") {
			return nil, err
		}
		return nil, fault.Environment("not_a_repository", "zl needs git, and %s is not in a git repository", dir).Then("git init")
	}
	r := &Repo{
		Dir:       dir,
		Top:       filepath.FromSlash(lines[0]),
		gitDir:    lines[1],
		commonDir: lines[2],
		format:    objectFormat(lines[3]),
		Prefix:    lines[4],
		Head:      lines[5],

		lastHashed: &folderIDs{},
	}
	if r.format == "sha1" { // the only format that go-git's pack reader knows
		r.packs = &packReader{gitDir: r.commonDir}
	}
	r.Branch = r.currentBranch(ctx)
	if r.Prefix != "" {
		whole := *r
		whole.Dir = r.Top
		whole.Prefix = ""
		r.whole = &whole
	}
	return r, nil
}

// Peek is Open without starting git, for a caller that needs only Branch and Ignored.
func Peek(ctx context.Context, dir string) *Repo {
	r := &Repo{Dir: dir, gitDir: CheckoutAt(dir).gitDir}
	r.Branch = r.currentBranch(ctx)
	return r
}

func (r *Repo) currentBranch(ctx context.Context) string {
	head, err := os.ReadFile(filepath.Join(r.gitDir, "HEAD"))
	name, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	switch {
	case err != nil || name == ".invalid": // reftable leaves a placeholder in the file
		out, _ := r.run(ctx, "symbolic-ref", "--short", "-q", "HEAD") // fails on a detached HEAD
		return cmp.Or(strings.TrimSpace(out), branchAtWork(r.gitDir))
	case attached:
		return name
	}
	return branchAtWork(r.gitDir)
}

// branchAtWork returns the branch that a rebase or a bisect has detached HEAD from, or "".
func branchAtWork(gitDir string) string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name"} {
		content, _ := os.ReadFile(filepath.Join(gitDir, file)) // absent outside a rebase
		if name, isBranch := strings.CutPrefix(strings.TrimSpace(string(content)), "refs/heads/"); isBranch {
			return name
		}
	}
	content, _ := os.ReadFile(filepath.Join(gitDir, "BISECT_START")) // a branch, or the id of a commit
	start := strings.TrimSpace(string(content))
	if len(start) >= 40 && strings.Trim(start, "0123456789abcdef") == "" {
		return ""
	}
	return start
}

// Version returns the version of the git program.
func Version(ctx context.Context) (string, error) {
	out, err := command{}.run(ctx, "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version")), err
}

// Config returns one of git's settings as seen from dir, or "".
func Config(ctx context.Context, dir, key string) string {
	out, _ := command{dir: dir}.run(ctx, "config", "--get", key) // fails if it is not set
	return strings.TrimSpace(out)
}

// UserName returns the name under which the user would commit in dir, or "".
func UserName(ctx context.Context, dir string) string {
	if name := os.Getenv("GIT_AUTHOR_NAME"); name != "" {
		return name
	}
	return Config(ctx, dir, "user.name")
}

// HooksDir returns the folder in which git looks for hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := command{dir: r.Top, asConfigured: true}.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return strings.TrimSuffix(out, "\n"), err
}

// Owns reports whether a folder lies in the working tree or in the repository's own folder.
func (r *Repo) Owns(dir string) bool {
	return slices.ContainsFunc([]string{r.Top, r.commonDir}, func(own string) bool {
		inside, err := filepath.Rel(own, dir)
		return err == nil && filepath.IsLocal(inside)
	})
}

func (r *Repo) abs(name string) string {
	return filepath.Join(r.Dir, filepath.FromSlash(name))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
