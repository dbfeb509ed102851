package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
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
	pathspec := []string{"--", "."}
	list := []string{"ls-files", "-z", "-v", "-s", "-c", "-o", "--exclude-standard"}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, folder := range exclude { // the pathspec drops a folder's files, and the ignore rule spares the walk through it
		pathspec = append(pathspec, ":(exclude,literal)"+folder)
		list = append(list, "--exclude=/"+literal.Replace(r.Prefix+folder))
	}
	compare := command{dir: r.Dir}
	if len(exclude) > 0 {
		if slim := r.slimIndex(exclude[0]); slim != "" {
			defer os.Remove(slim)
			compare.env = []string{"GIT_INDEX_FILE=" + slim}
			r.crowded = true
		}
	}
	var listed, modified string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		listed, err = command{dir: r.Dir, env: compare.env, longOutput: true}.run(groupCtx, append(list, pathspec...)...)
		return err
	})
	group.Go(func() (err error) {
		diff := []string{"-c", "core.preloadIndex=false", "diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all"}
		modified, err = compare.run(groupCtx, append(diff, pathspec...)...)
		return err
	})
	nothingStaged := false
	if r.Head != "" && !r.crowded { // asking is much cheaper than listing HEAD
		group.Go(func() error {
			_, differs := r.run(groupCtx, append([]string{"diff-index", "--cached", "--quiet", "--ignore-submodules=none", r.Head}, pathspec...)...)
			nothingStaged = differs == nil
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Worktree{}, err
	}
	index, untracked, suspect := r.parseIndex(listed)
	if nothingStaged {
		r.headContent = headContent{r.Head, exclude, index}
	}
	suspect = slices.DeleteFunc(suspect, func(name string) bool { return untracked[name] && !wanted(name) })
	suspect = append(suspect, records(modified)...)
	slices.Sort(suspect)
	updates, err := r.readFiles(ctx, index, slices.Compact(suspect))
	return Worktree{Files: index.With(updates), Untracked: untracked, Conflicts: conflictsIn(listed)}, err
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

// parseIndex also returns the paths for which git's stat cache proves nothing.
func (r *Repo) parseIndex(listed string) (index Tree, untracked map[string]bool, suspect []string) {
	lines := records(listed)
	index, untracked = make(Tree, 0, len(lines)), map[string]bool{}
	for _, line := range lines {
		tag, rest := line[0], line[2:]
		if tag == '?' {
			name := strings.TrimSuffix(rest, "/")
			untracked[name] = true
			suspect = append(suspect, name)
			continue
		}
		info, name, _ := strings.Cut(rest, "\t") // "<mode> <id> <stage>"
		file := File{name, newBlob(info[:len(modePlain)], info[len(modePlain)+1:len(info)-2])}
		if len(index) == 0 || index[len(index)-1].Path != name { // a conflict lists a path up to three times
			index = append(index, file)
		}
		outsideSparseCheckout := (tag == 'S' || tag == 's') && !exists(r.abs(name))
		if (tag != 'H' || file.Blob.Submodule()) && !outsideSparseCheckout {
			suspect = append(suspect, name)
		}
	}
	return index, untracked, suspect
}

func (r *Repo) readFiles(ctx context.Context, index Tree, paths []string) ([]File, error) {
	var updates []File
	var regular []string
	links := map[string]bool{}
	for _, name := range paths {
		info, err := os.Lstat(r.abs(name))
		switch {
		case err != nil || below(links, name):
			updates = append(updates, File{Path: name})
		case info.IsDir():
			blob, err := r.nestedRepository(ctx, name, index.Get(name))
			if err != nil {
				return nil, err
			}
			updates = append(updates, File{name, blob})
		default:
			links[name] = info.Mode()&os.ModeSymlink != 0
			updates = append(updates, File{Path: name}) // stands if the file vanishes before it is hashed
			if links[name] || info.Mode().IsRegular() {
				regular = append(regular, name)
			}
		}
	}
	hashed, err := r.hashFiles(ctx, index, regular)
	return append(updates, hashed...), err
}

func below(folders map[string]bool, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if folders[dir] {
			return true
		}
	}
	return false
}

// hashFiles lets git hash the files in a scratch index. Seeding it with their
// entries keeps git's rules for modes and line endings, which depend on them.
func (r *Repo) hashFiles(ctx context.Context, index Tree, paths []string) ([]File, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "zl-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	var seed, names strings.Builder
	for _, name := range paths {
		if blob := index.Get(name); blob != "" {
			mode, id := blob.split()
			fmt.Fprintf(&seed, "%s %s\t%s%s\x00", mode, id, r.Prefix, name)
		}
		names.WriteString(r.Prefix + name + "\x00")
	}
	inScratch := func(stdin string, args ...string) (string, error) {
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.safecrlf=false"}
		env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
		return command{dir: r.Top, env: env, stdin: stdin}.run(ctx, append(settings, args...)...)
	}
	if seed.Len() > 0 {
		if _, err := inScratch(seed.String(), "update-index", "-z", "--index-info"); err != nil {
			return nil, err
		}
	}
	if _, err := inScratch(names.String(), "update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	listed, err := inScratch("", "ls-files", "-z", "-v", "-s")
	files, _, _ := r.parseIndex(listed)
	for i := range files {
		files[i].Path = strings.TrimPrefix(files[i].Path, r.Prefix)
	}
	return files, err
}

// nestedRepository stands for a submodule by its commit, or, while it has edits
// that no commit holds, by the id of its content.
func (r *Repo) nestedRepository(ctx context.Context, name string, recorded Blob) (Blob, error) {
	if !exists(filepath.Join(r.abs(name), ".git")) {
		if recorded.Submodule() {
			return recorded, nil // not checked out
		}
		return "", nil // a file gave way to a folder
	}
	// A worktree of this repository holds other work, even if it was added to the index by mistake.
	if inside := CheckoutAt(r.abs(name)); inside.IsLinked() && inside.SharesRepository(CheckoutAt(r.Top)) {
		return recorded, nil
	}
	nested, err := Open(ctx, r.abs(name))
	if err != nil {
		return "", err
	}
	work, err := nested.Scan(ctx)
	if err != nil {
		return "", err
	}
	committed, err := nested.TreeAt(ctx, nested.Head)
	if nested.Head != "" && slices.Equal(work.Files, committed) {
		return newBlob(modeSubmodule, nested.Head), nil
	}
	return newBlob(modeSubmodule, hex.EncodeToString(nested.format.treeID(work.Files, 0, map[string][]byte{}))), err
}

// Listing returns the sorted names of what git would commit in the whole working tree, relative to Top.
func (r *Repo) Listing(ctx context.Context) ([]string, error) {
	listed, err := command{dir: r.Top, longOutput: true}.run(ctx, "ls-files", "-z", "-c", "-o", "--exclude-standard")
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
