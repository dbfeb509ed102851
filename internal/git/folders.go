package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// UntouchedFolders returns the names of the folders directly below dir that a commit holds, less those in which the
// index or the working tree has another version of the file with this name. It reads none of those files.
func (r *Repo) UntouchedFolders(ctx context.Context, commit, dir, file string) (map[string]bool, error) {
	listed, err := r.run(ctx, "ls-tree", "-z", "-d", "--name-only", "--end-of-options", commit, dir+"/")
	if err != nil {
		return nil, err
	}
	untouched := map[string]bool{}
	for _, folder := range records(listed) {
		untouched[path.Base(folder)] = true
	}
	names := []string{"-z", "--name-only", "--relative", "--no-renames"}
	for _, args := range [][]string{
		slices.Concat([]string{"diff-index", "--cached"}, names, []string{commit, "--", dir}),
		slices.Concat([]string{"-c", "core.preloadIndex=false", "diff-files"}, names, []string{"--", dir + "/*/" + file}),
	} {
		differing, err := r.run(ctx, args...)
		if err != nil {
			return nil, err
		}
		for _, name := range records(differing) {
			folder, _, _ := strings.Cut(strings.TrimPrefix(name, dir+"/"), "/")
			delete(untouched, folder)
		}
	}
	return untouched, nil
}
