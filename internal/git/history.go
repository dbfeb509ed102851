package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Resolve returns the commit that rev names, or "" if there is none here.
func (r *Repo) Resolve(ctx context.Context, rev string) string {
	out, _ := r.run(ctx, "rev-parse", "--verify", "-q", "--end-of-options", rev+"^{commit}")
	return strings.TrimSpace(out)
}

// MergeBase returns the best common ancestor of commit and the others taken
// together, or "".
func (r *Repo) MergeBase(ctx context.Context, commit string, others ...string) string {
	out, _ := r.run(ctx, append([]string{"merge-base", "--end-of-options", commit}, others...)...)
	return strings.TrimSpace(out)
}

// Heads returns HEAD and, while a merge is under way, the commits being merged.
func (r *Repo) Heads() []string {
	merging, _ := os.ReadFile(filepath.Join(r.gitDir, "MERGE_HEAD")) // absent outside a merge
	return append([]string{r.Head}, strings.Fields(string(merging))...)
}

// Branches lists the local branches.
func (r *Repo) Branches(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	return strings.Fields(out), err
}

// DefaultBranch returns the default branch's name, and the commits at which it
// stands here and on each remote. The current branch is no upstream of itself,
// so it is left out of the commits.
func (r *Repo) DefaultBranch(ctx context.Context) (name string, tips []string) {
	out, _ := r.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref:lstrip=3)", "refs/heads", "refs/remotes")
	tipsOf := map[string][]string{}
	var remoteDefaults []string
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) == 3 { // refs/remotes/<remote>/HEAD
			remoteDefaults = append(remoteDefaults, fields[2])
			continue
		}
		branch, local := branchOf(fields[0])
		known := tipsOf[branch]
		if !local || branch != r.Branch {
			known = append(known, fields[1])
		}
		tipsOf[branch] = known
	}
	for _, name := range append(remoteDefaults, "main", "master", "trunk", "develop") {
		if tips, found := tipsOf[name]; found {
			return name, tips
		}
	}
	return "", nil
}

// branchOf returns the branch that a local or remote ref stands for.
func branchOf(ref string) (branch string, local bool) {
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch, true
	}
	_, branch, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	return branch, false
}

// Commits lists what tip has and the others lack.
func (r *Repo) Commits(ctx context.Context, tip string, without ...string) ([]string, error) {
	out, err := r.run(ctx, append([]string{"rev-list", tip, "--not"}, without...)...)
	return strings.Fields(out), err
}

// Touched lists the paths that commits changed. For a merge, these are the
// paths that differ from every parent.
func (r *Repo) Touched(ctx context.Context, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	cmd := command{dir: r.Top, stdin: strings.Join(commits, "\n") + "\n"}
	out, err := cmd.run(ctx, "diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames", "--root")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range records(out) {
		if name, inside := strings.CutPrefix(name, r.Prefix); inside {
			paths = append(paths, name)
		}
	}
	return paths, nil
}

// Churn counts, for each path, how many of the latest commits changed it.
func (r *Repo) Churn(ctx context.Context, latest int) map[string]int {
	// This fails before the first commit.
	out, _ := r.run(ctx, "log", "-n", strconv.Itoa(latest),
		"--no-show-signature", "--format=", "--name-only", "--no-renames", "--relative", "-z")
	counts := map[string]int{}
	for _, name := range records(out) {
		counts[name]++
	}
	return counts
}
