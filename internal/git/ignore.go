package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Listing names what lies in the whole working tree, relative to Top: the files
// that git would commit, and the files and folders that it ignores.
func (r *Repo) Listing(ctx context.Context) (files, ignored []string, err error) {
	listed, err := command{dir: r.Top}.run(ctx, "ls-files", "-z", "-c", "-o", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	ignored, err = listIgnored(ctx, r.Top)
	if err != nil {
		return nil, nil, err
	}
	return records(listed), ignored, nil
}

func listIgnored(ctx context.Context, dir string) ([]string, error) {
	out, err := command{dir: dir}.run(ctx, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
	return records(out), err
}

// Ignored reports whether git's ignore rules cover any of the paths.
func (r *Repo) Ignored(ctx context.Context, names ...string) bool {
	_, err := r.run(ctx, append([]string{"check-ignore", "--no-index", "--"}, names...)...)
	return err == nil
}

// IgnoreRules lists the rules that cover any of the paths, as "file:line: pattern".
func (r *Repo) IgnoreRules(ctx context.Context, names ...string) []string {
	matches, _ := r.matchIgnoreRules(ctx, names, "--no-index") // git refuses a path behind a link, which no rule covers
	var rules []string
	for _, match := range matches {
		if !strings.HasPrefix(match.pattern, "!") {
			rules = append(rules, match.file+":"+strconv.Itoa(match.line)+": "+match.pattern)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// IgnoredBy lists the untracked files that are ignored by one of the given lines of an ignore file.
func (r *Repo) IgnoredBy(ctx context.Context, file string, lines []int) ([]string, error) {
	ignored, err := listIgnored(ctx, r.Dir)
	if err != nil {
		return nil, err
	}
	matches, err := r.matchIgnoreRules(ctx, ignored)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, match := range matches {
		if match.file == r.Prefix+file && slices.Contains(lines, match.line) {
			names = append(names, match.path)
		}
	}
	return names, nil
}

// ignoreMatch is a path with the last ignore rule that applies to it.
type ignoreMatch struct {
	path    string
	file    string
	line    int
	pattern string
}

// matchIgnoreRules also returns the matches that git found before it failed.
func (r *Repo) matchIgnoreRules(ctx context.Context, names []string, options ...string) ([]ignoreMatch, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var stdin strings.Builder
	for _, name := range names {
		if strings.HasPrefix(name, ":") { // git would read it as a pathspec's magic
			stdin.WriteString("./")
		}
		stdin.WriteString(name + "\x00")
	}
	cmd := command{dir: r.Dir, stdin: stdin.String(), search: true}
	out, err := cmd.run(ctx, append([]string{"check-ignore", "-z", "-v", "--stdin"}, options...)...)
	var matches []ignoreMatch
	for fields := records(out); len(fields) >= 4; fields = fields[4:] {
		line, _ := strconv.Atoi(fields[1]) // the number comes from git
		path := fields[3]
		if strings.HasPrefix(path, "./:") {
			path = strings.TrimPrefix(path, "./")
		}
		matches = append(matches, ignoreMatch{path: path, file: fields[0], line: line, pattern: fields[2]})
	}
	return matches, err
}
