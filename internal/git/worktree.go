package git

import (
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Worktree is the content of the working tree at one moment.
type Worktree struct {
	// Files is what a commit of everything would hold.
	Files     Tree
	Untracked map[string]bool
	// Conflicts lists the files that a merge has left unresolved.
	Conflicts []string
	// Above holds the files outside a project in a subfolder that its checks may depend on. Scan leaves it empty.
	Above Tree
}

// Scan reads the working tree, less the named top-level folders, the largest first. It sees edits
// that assume-unchanged and skip-worktree hide, and edits inside submodules.
func (r *Repo) Scan(ctx context.Context, exclude ...string) (Worktree, error) {
	if r.watch != nil {
		return r.watch.scan(ctx, exclude)
	}
	return r.scan(ctx, anyFile, exclude)
}

func anyFile(string) bool { return true }

// scan passes over the untracked files that are not wanted.
func (r *Repo) scan(ctx context.Context, wanted func(name string) bool, exclude []string) (Worktree, error) {
	status, err := r.readStatus(ctx, exclude)
	if err != nil {
		return Worktree{}, err
	}
	index := r.parseIndex(status.listed)
	if status.nothingStaged {
		r.headContent = headContent{commit: r.Head, exclude: exclude, files: index.files}
	}
	unwanted := func(name string) bool { return index.untracked[name] && !wanted(name) }
	changed := slices.Concat(slices.DeleteFunc(index.unproven, unwanted), records(status.modified))
	if status.warned {
		changed = append(changed, unreachable(r.Dir, index.files)...)
	}
	slices.Sort(changed)
	updates, err := r.currentVersions(ctx, index.files, slices.Compact(changed))
	if err != nil {
		return Worktree{}, err
	}
	return Worktree{Files: index.files.With(updates), Untracked: index.untracked, Conflicts: conflictsIn(status.listed)}, nil
}

func conflictsIn(listed string) []string {
	// Most listings have no entry at a later stage, and are large.
	if !strings.Contains(listed, " 2\t") && !strings.Contains(listed, " 3\t") {
		return nil
	}
	var names []string
	for _, line := range records(listed) {
		info, name, _ := strings.Cut(line, "\t")
		if line[0] != '?' && !strings.HasSuffix(info, " 0") {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// status is what git says about the index and the working tree, from the files' times and sizes.
type status struct {
	listed        string // the output of ls-files
	modified      string // the output of diff-files
	nothingStaged bool
	// warned says that diff-files complained. It does no more about a file that it cannot look at.
	warned bool
}

// readStatus runs its git commands side by side.
func (r *Repo) readStatus(ctx context.Context, exclude []string) (status, error) {
	var env []string
	if len(exclude) > 0 {
		if slim := r.slimIndex(exclude[0]); slim != "" {
			defer os.Remove(slim)
			env = []string{"GIT_INDEX_FILE=" + slim}
			r.crowded = true
		}
	}
	// The pathspec drops a folder's files, and the ignore rule spares the walk through it.
	pathspec := []string{"--", "."}
	var ignoreRules []string
	for _, folder := range exclude {
		pathspec = append(pathspec, ":(exclude,literal)"+folder)
		ignoreRules = append(ignoreRules, "--exclude=/"+escapePattern(r.Prefix+folder))
	}

	var s status
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		args := []string{"ls-files", "-z", "-v", "-s", "-c", "-o", "--exclude-standard"}
		s.listed, err = command{dir: r.Dir, env: env}.run(ctx, slices.Concat(args, ignoreRules, pathspec)...)
		return err
	})
	group.Go(func() (err error) {
		args := []string{"-c", "core.preloadIndex=false", "diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all"}
		s.modified, err = command{dir: r.Dir, env: env, warned: &s.warned}.run(ctx, slices.Concat(args, pathspec)...)
		return err
	})
	if r.Head != "" && !r.crowded { // asking is much cheaper than listing HEAD
		group.Go(func() error {
			args := []string{"diff-index", "--cached", "--quiet", "--ignore-submodules=none", r.Head}
			_, err := r.run(ctx, slices.Concat(args, pathspec)...)
			s.nothingStaged = err == nil
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return status{}, err
	}
	return s, nil
}

// escapePattern makes an ignore pattern that matches only name.
func escapePattern(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}

// The tags of git ls-files -v. A tag is in lower case for a file that is assumed to be unchanged.
const (
	tagTracked             = 'H'
	tagUntracked           = '?'
	tagSkipWorktree        = 'S'
	tagSkipWorktreeAssumed = 's'
)

// indexListing is the parsed output of git ls-files -v -s.
type indexListing struct {
	files     Tree
	untracked map[string]bool
	// unproven lists the paths for which git's record of times and sizes proves nothing.
	unproven []string
}

func (r *Repo) parseIndex(listed string) indexListing {
	lines := records(listed)
	index := indexListing{files: make(Tree, 0, len(lines)), untracked: map[string]bool{}}
	previous := ""
	for _, line := range lines {
		tag := line[0]
		if tag == tagUntracked {
			name := strings.TrimSuffix(line[2:], "/")
			index.untracked[name] = true
			index.unproven = append(index.unproven, name)
			continue
		}
		info, name, _ := strings.Cut(line[2:], "\t") // "<mode> <id> <stage>"
		blob := newBlob(info[:len(modePlain)], info[len(modePlain)+1:len(info)-2])
		if name != previous { // a conflict lists a path up to three times
			index.files = append(index.files, File{Path: name, Blob: blob})
		}
		previous = name

		skipped := tag == tagSkipWorktree || tag == tagSkipWorktreeAssumed
		outsideSparseCheckout := skipped && !exists(r.abs(name))
		watchedByGit := tag == tagTracked && !blob.Submodule()
		if !watchedByGit && !outsideSparseCheckout {
			index.unproven = append(index.unproven, name)
		}
	}
	return index
}

// Listing returns the sorted names of what git would commit in the whole working tree, relative to Top.
func (r *Repo) Listing(ctx context.Context) ([]string, error) {
	listed, err := command{dir: r.Top}.run(ctx, "ls-files", "-z", "-c", "-o", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	names := records(listed)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/") // a repository inside this one
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
