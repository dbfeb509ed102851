// Package git reads a repository. The git program answers for the working tree
// and history, because only it honours every filter, ignore rule and index
// format; go-git reads objects. Nothing here writes under .git.
package git

import (
	"bytes"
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
	Branch string // empty on a detached HEAD
	// Kept is a folder of blobs that belong to no commit, named by their ids.
	Kept string

	gitDir    string
	commonDir string
	format    string
	objects   objectReader
	// crowded says that a folder which Scan left out has very many files.
	crowded     bool
	headContent headContent
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Dir: dir}
	out, err := r.run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--show-object-format", "--show-prefix", "--verify", "-q", "HEAD")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fault.Environment("git_missing", "zl needs git, and it is not on PATH").Then("install git 2.31 or later")
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 6 {
		if err != nil && !strings.Contains(err.Error(), "not a git repository") {
			return nil, err
		}
		return nil, fault.Environment("not_a_repository", "zl needs git, and %s is not in a git repository", dir).Then("git init")
	}
	r.Top, r.gitDir, r.commonDir = filepath.FromSlash(lines[0]), lines[1], lines[2]
	r.format, r.Prefix, r.Head = lines[3], lines[4], lines[5]
	r.Branch = r.currentBranch(ctx)
	return r, nil
}

// Peek is Open without starting git, for a caller that needs only Branch and Ignored.
func Peek(ctx context.Context, dir string) *Repo {
	r := &Repo{Dir: dir}
	for top := dir; r.gitDir == "" && filepath.Dir(top) != top; top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git", "HEAD")) {
			r.gitDir = filepath.Join(top, ".git")
		} else if link, err := os.ReadFile(filepath.Join(top, ".git")); err == nil { // a linked worktree or a submodule
			if r.gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(r.gitDir) {
				r.gitDir = filepath.Join(top, r.gitDir)
			}
		}
	}
	r.Branch = r.currentBranch(ctx)
	return r
}

func (r *Repo) currentBranch(ctx context.Context) string {
	head, err := os.ReadFile(filepath.Join(r.gitDir, "HEAD"))
	name, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	switch {
	case err != nil || name == ".invalid": // reftable leaves a placeholder in the file
		out, _ := r.run(ctx, "symbolic-ref", "--short", "-q", "HEAD")
		return strings.TrimSpace(out)
	case attached:
		return name
	}
	return ""
}

// Version returns the version of the git program.
func Version(ctx context.Context) (string, error) {
	out, err := (&Repo{}).run(ctx, "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version")), err
}

// Environ is this process's environment without the variables through which a
// calling git hook would redirect git to another index or repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR",
			"GIT_OBJECT_DIRECTORY", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}, name)
	})
}

type call struct {
	dir   string
	env   []string
	stdin string
	// asConfigured leaves the repository's settings in force.
	asConfigured bool
	// long says that the output may list every file.
	long bool
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return call{dir: r.Dir}.run(ctx, args...)
}

func (c call) run(ctx context.Context, args ...string) (string, error) {
	// A repository's settings must not be able to hide an edit from zl.
	settings := []string{"-c", "core.fsmonitor=false", "-c", "core.trustctime=true", "-c", "core.checkStat=default",
		"-c", "core.ignoreStat=false", "-c", "core.hooksPath=" + os.DevNull}
	if c.asConfigured {
		settings = nil
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"}, c.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	var stdout strings.Builder
	var stderr bytes.Buffer
	if c.long {
		stdout.Grow(1 << 20) // costs nothing until it is written to, and saves the copying
	}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = fault.Environment("git_failed", "git failed: %s", bytes.TrimSpace(stderr.Bytes())).Then("git status")
	}
	return stdout.String(), err
}

func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// HooksDir returns the folder in which git looks for hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := call{dir: r.Top, asConfigured: true}.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return strings.TrimSuffix(out, "\n"), err
}

// Shallow reports whether the clone lacks part of its history.
func (r *Repo) Shallow() bool { return exists(filepath.Join(r.commonDir, "shallow")) }

// Config returns one of git's settings as seen from dir, or "".
func Config(ctx context.Context, dir, key string) string {
	out, _ := call{dir: dir}.run(ctx, "config", "--get", key)
	return strings.TrimSpace(out)
}
