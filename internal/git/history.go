package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/fault"
)

// History answers questions about a repository's commits and branches.
type History struct{ repo *Repo }

// History returns the repository's history.
func (r *Repo) History() History { return History{repo: r} }

// Resolve returns the commit that rev names, or "" if there is none here.
func (h History) Resolve(ctx context.Context, rev string) string {
	out, _ := h.repo.run(ctx, "rev-parse", "--verify", "-q", "--end-of-options", rev+"^{commit}")
	return strings.TrimSpace(out)
}

// MergeBase returns the best common ancestor of commit and the others taken
// together, or "".
func (h History) MergeBase(ctx context.Context, commit string, others ...string) string {
	out, _ := h.repo.run(ctx, append([]string{"merge-base", "--end-of-options", commit}, others...)...)
	return strings.TrimSpace(out)
}

// Heads returns HEAD and, while a merge is under way, the commits being merged.
func (h History) Heads() []string {
	merging, _ := os.ReadFile(filepath.Join(h.repo.gitDir, "MERGE_HEAD")) // absent outside a merge
	return append([]string{h.repo.Head}, strings.Fields(string(merging))...)
}

// Branches lists the local branches.
func (h History) Branches(ctx context.Context) ([]string, error) {
	out, err := h.repo.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	return strings.Fields(out), err
}

// DefaultBranch returns the default branch's name, and the commits at which it
// stands here and on each remote. The current branch is no upstream of itself,
// so it is left out of the commits.
func (h History) DefaultBranch(ctx context.Context) (name string, tips []string) {
	out, _ := h.repo.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref:lstrip=3)", "refs/heads", "refs/remotes")
	byName := map[string][]string{}
	var candidates []string
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) == 3 { // refs/remotes/<remote>/HEAD
			candidates = append(candidates, fields[2])
			continue
		}
		branch, local := strings.CutPrefix(fields[0], "refs/heads/")
		if !local {
			_, branch, _ = strings.Cut(strings.TrimPrefix(fields[0], "refs/remotes/"), "/")
		}
		if local && branch == h.repo.Branch {
			byName[branch] = slices.Grow(byName[branch], 1)
		} else {
			byName[branch] = append(byName[branch], fields[1])
		}
	}
	for _, name := range append(candidates, "main", "master", "trunk", "develop") {
		if tips, found := byName[name]; found {
			return name, tips
		}
	}
	return "", nil
}

// Commits lists what tip has and the others lack.
func (h History) Commits(ctx context.Context, tip string, without ...string) ([]string, error) {
	out, err := h.repo.run(ctx, append([]string{"rev-list", tip, "--not"}, without...)...)
	return strings.Fields(out), err
}

// Touched lists the paths that commits changed. For a merge, these are the
// paths that differ from every parent.
func (h History) Touched(ctx context.Context, commits []string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := command{dir: h.repo.Top, stdin: strings.Join(commits, "\n") + "\n"}.run(ctx,
		"diff-tree", "--stdin", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames", "--root")
	var paths []string
	for _, name := range records(out) {
		if name, inside := strings.CutPrefix(name, h.repo.Prefix); inside {
			paths = append(paths, name)
		}
	}
	return paths, err
}

// Churn counts, for each path, how many of the latest commits changed it.
func (h History) Churn(ctx context.Context, latest int) map[string]int {
	log := []string{"log", "-n", strconv.Itoa(latest), "--no-show-signature", "--format=", "--name-only", "--no-renames", "--relative", "-z"}
	out, _ := h.repo.run(ctx, log...) // fails before the first commit
	counts := map[string]int{}
	for _, name := range records(out) {
		counts[name]++
	}
	return counts
}

// Step is one move of HEAD in this checkout.
type Step struct {
	Commit string
	// Made says that the commit was created by this step, not fetched or visited.
	Made bool
	// From and To name the branches of a step that switched between them.
	From, To string
}

// Reflog returns the moves of HEAD, newest first.
func (h History) Reflog(ctx context.Context) []Step {
	out, _ := h.repo.run(ctx, "log", "-g", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	var steps []Step
	for line := range strings.Lines(out) {
		commit, message, _ := strings.Cut(strings.TrimSpace(line), " ")
		action, detail, _ := strings.Cut(message, ": ")
		step := Step{Commit: commit}
		verb, _, _ := strings.Cut(action, " ")
		switch {
		case verb == "checkout":
			step.From, step.To, _ = strings.Cut(strings.TrimPrefix(detail, "moving from "), " to ")
		case slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb), strings.HasPrefix(detail, "Merge made"):
			step.Made = true
		default: // a rebase, whether started by rebase or by pull
			step.Made = slices.ContainsFunc([]string{"(pick)", "(reword)", "(edit)", "(squash)", "(fixup)", "(continue)"},
				func(suffix string) bool { return strings.HasSuffix(action, suffix) })
		}
		steps = append(steps, step)
	}
	return steps
}

// LatestWith returns the latest commit of any branch or stash that adds or edits a file, or "".
func (h History) LatestWith(ctx context.Context, name string) string {
	args := []string{"log", "-1", "--all", "--full-history", "--no-show-signature", "--diff-filter=AM", "--no-patch", "--format=%H"}
	out, _ := h.repo.run(ctx, append(args, "--", ":(literal)"+name)...) // fails before the first commit
	return strings.TrimSpace(out)
}

// Shallow reports whether the clone lacks part of its history.
func (h History) Shallow() bool { return exists(filepath.Join(h.repo.commonDir, "shallow")) }

// Commit identifies a commit and its tree.
type Commit struct {
	ID, Tree string
	// SHA256 is that of the commit's text, as git cat-file commit prints it.
	SHA256 string
}

// Describe reads the commit that rev names.
func (h History) Describe(ctx context.Context, rev string) (Commit, error) {
	id := h.Resolve(ctx, rev)
	if id == "" {
		return Commit{}, fault.Failed("unknown_revision", "%s names no commit in this clone", rev).Then("check the name, or fetch it")
	}
	content, err := h.repo.run(ctx, "cat-file", "commit", id)
	firstLine, _, _ := strings.Cut(content, "\n")
	digest := sha256.Sum256([]byte(content))
	return Commit{ID: id, Tree: strings.TrimPrefix(firstLine, "tree "), SHA256: hex.EncodeToString(digest[:])}, err
}

// FilesByCommit lists the files that each of the latest commits changed.
func (h History) FilesByCommit(ctx context.Context, latest int) [][]string {
	const marker = "/" // no file has this name
	log := []string{"log", "-n", strconv.Itoa(latest), "--no-show-signature", "--format=tformat:" + marker, "--name-only", "--no-renames"}
	out, _ := h.repo.run(ctx, append(log, "--relative", "-z")...) // fails before the first commit
	var commits [][]string
	for _, record := range records(out) {
		if record == marker {
			commits = append(commits, nil)
		} else if last := len(commits) - 1; last >= 0 {
			commits[last] = append(commits[last], strings.TrimPrefix(record, "\n"))
		}
	}
	return commits
}
