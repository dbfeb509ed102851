package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// mostPathspecs keeps a command line within what every system allows.
const mostPathspecs = 500

// TreeAt lists the project's files at a commit. The empty commit has none.
func (r *Repo) TreeAt(ctx context.Context, commit string, paths ...string) (Tree, error) {
	if commit == "" {
		return nil, nil
	}
	return r.listTree(ctx, append([]string{"-r", "--end-of-options", commit}, paths...)...)
}

// headContent is an answer to ContentAt that Scan found on its way.
type headContent struct {
	commit  string
	exclude []string
	files   Tree
}

// ContentAt is TreeAt less the named top-level folders.
func (r *Repo) ContentAt(ctx context.Context, commit string, exclude ...string) (Tree, error) {
	if commit == "" {
		return nil, nil
	}
	if r.headContent.commit == commit && slices.Equal(r.headContent.exclude, exclude) {
		return r.headContent.files, nil
	}
	excluded := func(f File) bool {
		folder, _, _ := strings.Cut(f.Path, "/")
		return slices.Contains(exclude, folder)
	}
	var pathspecs []string
	if r.crowded { // ls-tree cannot leave a folder out, so the others are named
		top, err := r.listTree(ctx, "--end-of-options", commit)
		if err != nil {
			return nil, err
		}
		top = slices.DeleteFunc(top, excluded)
		if len(top) == 0 {
			return nil, nil
		}
		if len(top) <= mostPathspecs {
			for _, entry := range top {
				pathspecs = append(pathspecs, ":(literal)"+entry.Path)
			}
		}
	}
	tree, err := r.TreeAt(ctx, commit, pathspecs...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(tree, excluded), nil
}

func (r *Repo) listTree(ctx context.Context, args ...string) (Tree, error) {
	out, err := command{dir: r.Dir, longOutput: true}.run(ctx, append([]string{"ls-tree", "-z"}, args...)...)
	if err != nil {
		return nil, err
	}
	lines := records(out)
	tree := make(Tree, 0, len(lines))
	for _, line := range lines {
		info, path, _ := strings.Cut(line, "\t") // "<mode> <type> <id>"
		id := info[strings.LastIndexByte(info, ' ')+1:]
		tree = append(tree, File{Path: path, Blob: newBlob(info[:modeLength], id)})
	}
	return tree, nil
}

// Versions lists what a file held after each of the last commits that changed it, newest first.
// The commits are those that tip has and the others lack. A history that cannot be read has none.
func (r *Repo) Versions(ctx context.Context, name string, limit int, tip string, without ...string) []Blob {
	pathspec := ":(literal)" + name
	args := slices.Concat([]string{"rev-list", "-n", strconv.Itoa(limit), tip, "--not"}, without, []string{"--", pathspec})
	commits, _ := r.run(ctx, args...)
	var versions []Blob
	for commit := range strings.FieldsSeq(commits) {
		tree, _ := r.TreeAt(ctx, commit, pathspec)
		if version := tree.Get(name); version != "" {
			versions = append(versions, version)
		}
	}
	return versions
}
