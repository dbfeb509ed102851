package provider

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Status says how an index or a map stands to the files that it is made from.
type Status string

// The statuses.
const (
	NotNeeded       Status = "optional-missing" // there is none, and none is called for
	Missing         Status = "missing"          // it has not been made
	Untracked       Status = "untracked"        // what it was made from is not known
	StaleRelated    Status = "stale-related"    // its files have changed, or its last build failed
	BehindUnrelated Status = "behind-unrelated" // only other files have changed
	Fresh           Status = "fresh"
)

// Freshness says whether the documents' index or the code map matches the content that it was made from.
type Freshness struct {
	Kind     Kind   `json:"kind"`
	Provider string `json:"provider"`
	Status   Status `json:"status"`
	Detail   string `json:"detail"`
	// Relevant lists the files that have changed and that it is made from.
	Relevant      []string `json:"relevant"`
	CommitsBehind int      `json:"commitsBehind"`
	// Unrelated counts the other files that those commits touched.
	Unrelated int `json:"unrelated"`

	builtAt string // a commit
}

// OK reports whether there is nothing to refresh.
func (f Freshness) OK() bool {
	return f.Status == Fresh || f.Status == BehindUnrelated || f.Status == NotNeeded
}

// Command is what refreshes it.
func (f Freshness) Command() string { return "zl refresh run --" + string(f.Kind) }

// WithStatus returns f with a status and the sentence that explains it.
func (f Freshness) WithStatus(status Status, detail string) Freshness {
	f.Status = status
	f.Detail = detail
	if f.Relevant == nil {
		f.Relevant = []string{} // JSON gets a list, never null
	}
	return f
}

// Compare returns f with the status of the last build, which may be nil, against the files that a build would read now.
func (f Freshness) Compare(last *Build, present git.Tree) Freshness {
	if last == nil {
		return f.WithStatus(Untracked, "What it was made from is not on record.")
	}
	f.builtAt = last.Commit
	f.Relevant = git.Tree(git.After(git.Diff(last.Files, present))).Paths()
	switch {
	case last.Failed:
		return f.WithStatus(StaleRelated, "The last build failed; this is the one before.")
	case len(f.Relevant) > 0:
		return f.WithStatus(StaleRelated, "Changed since it was made: "+text.Some(f.Relevant)+".")
	}
	return f.WithStatus(Fresh, "It matches the files that it is made from.")
}

// WithHistory adds the commits since the build that Compare saw, and the unrelated files that they touched.
// They only inform, since content decides, so a history that cannot be read adds nothing.
func WithHistory(ctx context.Context, p *project.Project, f Freshness, related func(name string) bool) Freshness {
	if f.builtAt == "" || f.builtAt == p.Repo.Head {
		return f
	}
	commits, err := p.Repo.History().Commits(ctx, p.Repo.Head, f.builtAt)
	if err != nil {
		return f // a rebase may have removed the commit
	}
	f.CommitsBehind = len(commits)

	touched, err := p.Repo.History().Touched(ctx, commits)
	if err != nil {
		return f
	}
	slices.Sort(touched)
	for _, name := range slices.Compact(touched) {
		if layout.Content(name) && !related(name) {
			f.Unrelated++
		}
	}
	if f.Status == Fresh && f.Unrelated > 0 {
		f.Status = BehindUnrelated
	}
	return f
}

// Level says how much a Freshness matters.
type Level string

// The levels, as they are printed.
const (
	OK   Level = "OK"
	Warn Level = "WARN"
	Fail Level = "FAIL"
)

// Severity weighs a Freshness. Strict is true if either the flag or the settings say so.
func Severity(f Freshness, strict bool) Level {
	switch {
	case f.OK():
		return OK
	case f.Status == Missing && f.Provider != Builtin: // zl makes its own on demand
		return Fail
	case f.Status == StaleRelated && strict:
		return Fail
	}
	return Warn
}
