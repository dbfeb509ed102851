package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Ignores answers for a repository's ignore rules.
type Ignores struct{ repo *Repo }

// Ignores returns the repository's ignore rules.
func (r *Repo) Ignores() Ignores { return Ignores{repo: r} }

// Cover reports whether git's ignore rules cover any of the paths.
func (i Ignores) Cover(ctx context.Context, names ...string) bool {
	_, err := i.repo.run(ctx, append([]string{"check-ignore", "--no-index", "--"}, names...)...)
	return err == nil
}

// ignoreMatch is a path with the rule that decides whether it is ignored.
type ignoreMatch struct{ file, line, pattern, path string }

// matches also returns the matches that git found before it failed.
func (i Ignores) matches(ctx context.Context, names []string, flags ...string) ([]ignoreMatch, error) {
	// Without the ./ a name that starts with a colon would be read as a pattern.
	ask := command{dir: i.repo.Dir, stdin: "./" + strings.Join(names, "\x00./") + "\x00", search: true}
	out, err := ask.run(ctx, append([]string{"check-ignore", "-z", "-v", "--stdin"}, flags...)...)
	var found []ignoreMatch
	for fields := records(out); len(fields) >= 4; fields = fields[4:] {
		found = append(found, ignoreMatch{file: fields[0], line: fields[1], pattern: fields[2], path: strings.TrimPrefix(fields[3], "./")})
	}
	return found, err
}

// Rules lists the rules that cover any of the paths, as "file:line: pattern".
func (i Ignores) Rules(ctx context.Context, names ...string) []string {
	var rules []string
	matches, _ := i.matches(ctx, names, "--no-index") // git refuses a path behind a link, which no rule covers
	for _, match := range matches {
		if !strings.HasPrefix(match.pattern, "!") {
			rules = append(rules, match.file+":"+match.line+": "+match.pattern)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// CoveredBy lists the untracked files that are ignored by one of the given lines of an ignore file.
func (i Ignores) CoveredBy(ctx context.Context, file string, lines []int) ([]string, error) {
	hidden, err := i.repo.run(ctx, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
	if err != nil || hidden == "" {
		return nil, err
	}
	matches, err := i.matches(ctx, records(hidden))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, match := range matches {
		line, _ := strconv.Atoi(match.line) // git writes a number
		if match.file == i.repo.Prefix+file && slices.Contains(lines, line) {
			names = append(names, match.path)
		}
	}
	return names, nil
}

// uncovered keeps the names that no ignore rule covers, which is all of them if git fails.
func (i Ignores) uncovered(ctx context.Context, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	// Without the ./ a name that starts with a colon would be read as a pattern.
	ask := command{dir: i.repo.Dir, stdin: "./" + strings.Join(names, "\x00./") + "\x00"}
	out, _ := ask.run(ctx, "check-ignore", "--no-index", "-z", "--stdin") // exits 1 if none is ignored
	ignored := map[string]bool{}
	for _, name := range records(out) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return ignored[name] })
}
