package git

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Borrower makes repositories that answer as this one does. They read its objects, and have their own refs, index and
// settings, so that nothing done in them reaches it.
type Borrower struct {
	repo *Repo
	// written and copied map the files of a new .git to their text, and to the file that they are copied from.
	written map[string]string
	copied  map[string]string
}

// Borrower reads the refs and settings as they are now. redirect rewrites the paths in a setting's value.
func (r *Repo) Borrower(ctx context.Context, redirect func(string) string) (*Borrower, error) {
	refs, err := r.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)")
	if err != nil {
		return nil, err
	}
	settings, err := r.run(ctx, "config", "--local", "--includes", "--list", "-z")
	if err != nil {
		return nil, err
	}
	head := r.Head
	if r.Branch != "" {
		head = "ref: refs/heads/" + r.Branch
	}
	b := &Borrower{
		repo: r,
		written: map[string]string{
			"HEAD":                    head + "\n",
			"packed-refs":             refs,
			"config":                  r.borrowedSettings(records(settings), redirect),
			"objects/info/alternates": filepath.ToSlash(filepath.Join(r.commonDir, "objects")) + "\n",
		},
		copied: map[string]string{},
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		b.copied[name] = filepath.Join(r.commonDir, name)
	}
	sharedIndexes, _ := fs.Glob(os.DirFS(r.gitDir), "sharedindex.*") // the pattern is valid
	for _, name := range sharedIndexes {
		b.copied[name] = filepath.Join(r.gitDir, name)
	}
	return b, nil
}

// unborrowedSettings starts the keys that say where and how a repository is stored, or that start programs unasked.
var unborrowedSettings = []string{
	"core.worktree", "core.bare", "core.repositoryformatversion", "core.hookspath", "core.fsmonitor",
	"extensions.", "include.", "includeif.", "lfs.storage", "maintenance.",
}

func (r *Repo) borrowedSettings(settings []string, redirect func(string) string) string {
	var config strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	set := func(key, value string) {
		section, rest, _ := strings.Cut(key, ".")
		if dot := strings.LastIndexByte(rest, '.'); dot >= 0 {
			section += ` "` + quote.Replace(rest[:dot]) + `"`
			rest = rest[dot+1:]
		}
		fmt.Fprintf(&config, "[%s]\n\t%s = \"%s\"\n", section, rest, quote.Replace(value))
	}
	if r.format != "sha1" {
		set("core.repositoryformatversion", "1")
		set("extensions.objectformat", string(r.format))
	}
	for _, setting := range settings {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		unborrowed := slices.ContainsFunc(unborrowedSettings, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		if unborrowed || strings.HasSuffix(key, ".pushurl") {
			continue
		}
		set(key, redirect(value))
		if remote, isURL := strings.CutSuffix(key, ".url"); isURL && strings.HasPrefix(key, "remote.") {
			set(remote+".pushurl", os.DevNull)
		}
	}
	set("gc.auto", "0")
	return config.String()
}

// Create makes dir, which has no .git, a repository in whose index the files are staged. An empty Blob takes a path out.
func (b *Borrower) Create(ctx context.Context, dir string, staged []File) error {
	gitDir := filepath.Join(dir, ".git")
	for _, folder := range []string{"objects/info", "refs/heads", "refs/tags", "info", "hooks"} {
		if err := os.MkdirAll(filepath.Join(gitDir, folder), 0o755); err != nil {
			return err
		}
	}
	for name, content := range b.written {
		if err := os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	for name, source := range b.copied {
		if err := copyFile(source, filepath.Join(gitDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return b.writeIndex(ctx, dir, staged)
}

func copyFile(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

func (b *Borrower) writeIndex(ctx context.Context, dir string, staged []File) error {
	target := filepath.Join(dir, ".git", "index")
	index, _ := os.ReadFile(b.repo.indexFile()) // a new repository has none
	if edited := b.repo.withBlobs(index, staged); edited != nil {
		return os.WriteFile(target, edited, 0o644)
	}
	if err := copyFile(b.repo.indexFile(), target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(staged) == 0 {
		return nil
	}
	_, err := command{dir: dir, stdin: b.repo.format.indexInfo(staged)}.run(ctx, "update-index", "-z", "--index-info")
	return err
}

// indexInfo is the input of git update-index -z --index-info. It leaves out a Blob that is no id of this repository's kind.
func (f objectFormat) indexInfo(files []File) string {
	noID := strings.Repeat("0", 2*f.newHash().Size())
	var info strings.Builder
	for _, file := range files {
		mode, id := file.Blob.split()
		if file.Blob == "" {
			fmt.Fprintf(&info, "0 %s\t%s\x00", noID, file.Path)
		} else if _, err := hex.DecodeString(id); err == nil && len(id) == len(noID) {
			fmt.Fprintf(&info, "%s %s\t%s\x00", mode, id, file.Path)
		}
	}
	return info.String()
}
