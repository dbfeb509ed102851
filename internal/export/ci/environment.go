package ci

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// Running reports whether the environment says that this is a CI job. Agents set CI in their shells too, which does not count.
func Running(insideAgent bool) bool {
	if OnActions() {
		return true
	}
	isUnset := slices.Contains([]string{"", "false", "0"}, strings.ToLower(os.Getenv("CI")))
	return !isUnset && !insideAgent
}

// TargetBranch is the branch that the job's pull request or merge request is for, or "".
func TargetBranch() string {
	return cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))
}
