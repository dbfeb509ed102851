package ci

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
)

// Running reports whether the environment says that this is a CI job. Agents set CI in their shells too, which does not count.
func Running(insideAgent bool) bool {
	if OnActions() {
		return true
	}
	isUnset := slices.Contains([]string{"", "false", "0"}, strings.ToLower(os.Getenv("CI")))
	return !isUnset && !insideAgent
}

// Base returns the revision that the job's pull request, merge queue entry or push is to be judged from.
// It is "" if the environment names none.
func Base(ctx context.Context, p *project.Project) (string, error) {
	event, err := readEvent()
	if err != nil {
		return "", err
	}
	history := p.Repo.History()
	branchOr := func(branch, commit string) string {
		local, remote := history.Resolve(ctx, branch), history.Resolve(ctx, "origin/"+branch)
		switch {
		case remote != "" && local != "" && remote != local: // a fork's own branch may have the target's name
			return "origin/" + branch
		case remote != "" || local != "":
			return branch // the event's commit can be older than the one that the job has merged with
		}
		return cmp.Or(commit, branch)
	}
	target := cmp.Or(os.Getenv("GITHUB_BASE_REF"), event.PullRequest.Base.Ref)
	switch {
	case event.MergeGroup.BaseSHA != "":
		return event.MergeGroup.BaseSHA, nil
	case target != "":
		return branchOr(target, event.PullRequest.Base.SHA), nil
	case event.PullRequest.Base.SHA != "":
		return event.PullRequest.Base.SHA, nil
	case event.Before != "":
		return pushBase(strings.TrimPrefix(event.Ref, "refs/heads/"), event.Repository.DefaultBranch, event.Before), nil
	}
	return gitLabBase(), nil
}

// gitLabBase prefers commits to the target's name, since in a fork's pipeline origin is the fork.
func gitLabBase() string {
	return cmp.Or(
		os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), // set only where HEAD is the merged result
		os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
		os.Getenv("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA"),
		os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
		pushBase(os.Getenv("CI_COMMIT_REF_NAME"), os.Getenv("CI_DEFAULT_BRANCH"), os.Getenv("CI_COMMIT_BEFORE_SHA")),
	)
}

// pushBase takes a side branch as a whole, or a second push would hide what the first one did.
func pushBase(pushed, defaultBranch, before string) string {
	if pushed != "" && defaultBranch != "" && pushed != defaultBranch {
		return "origin/" + defaultBranch
	}
	if strings.Trim(before, "0") == "" { // the push made the branch
		return ""
	}
	return before
}

// RefuseWithoutBase is for a job whose base is unknown. Only a workflow that this very checkout is at work on, or
// has just completed, can be judged there. One that came with the clone says nothing of the commits since.
func RefuseWithoutBase(ctx context.Context, p *project.Project) error {
	own, err := judge.IsAboutThisContent(ctx, p)
	if err != nil || own {
		return err
	}
	return fault.Environment("base_unknown", "this CI job names no pull request, merge queue or push, so zl cannot tell what to judge").
		Then("name the base: zl completion-check --base origin/main")
}
