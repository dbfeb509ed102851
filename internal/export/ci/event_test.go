package ci

import (
	"fmt"
	"strings"
	"testing"
)

const pullRequestJSON = `{"user": {"login": "Author"}, "head": {"sha": "new"}}`

// reviewsJSON takes reviews as "LOGIN STATE COMMIT ASSOCIATION".
func reviewsJSON(reviews ...string) string {
	var items []string
	for _, written := range reviews {
		f := strings.Fields(written)
		const item = `{"user": {"login": %q}, "state": %q, "commit_id": %q, "author_association": %q}`
		items = append(items, fmt.Sprintf(item, f[0], f[1], f[2], f[3]))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestOnlyAMembersStandingApprovalOfTheHeadCounts(t *testing.T) {
	const approves = "member APPROVED new MEMBER"
	tests := []struct {
		name, pages string
		want        int
	}{
		{"a member", reviewsJSON(approves), 1},
		{"as an event spells it", reviewsJSON("owner approved new OWNER"), 1},
		{"with a later comment", reviewsJSON(approves, "member COMMENTED new MEMBER"), 1},
		{"the author", reviewsJSON("author APPROVED new OWNER"), 0},
		{"an outsider", reviewsJSON("visitor APPROVED new CONTRIBUTOR"), 0},
		{"a bot", reviewsJSON("helper[bot] APPROVED new MEMBER"), 0},
		{"an older commit", reviewsJSON("member APPROVED old MEMBER"), 0},
		{"dismissed", reviewsJSON("member DISMISSED new MEMBER"), 0},
		{"taken back on a later page", reviewsJSON(approves) + reviewsJSON("member CHANGES_REQUESTED new MEMBER"), 0},
	}
	for _, test := range tests {
		all, err := parseReviews(pullRequestJSON+"\n"+test.pages, pullRequest{})
		if err != nil {
			t.Fatal(err)
		}
		if got := all[len(all)-1].approvals(); len(got) != test.want {
			t.Errorf("%s: %v", test.name, got)
		}
	}
}

func FuzzReviews(f *testing.F) {
	f.Add(pullRequestJSON + reviewsJSON("member APPROVED new MEMBER"))
	f.Add("null [] 3")
	f.Fuzz(func(t *testing.T, content string) {
		all, _ := parseReviews(content, pullRequest{})
		for _, one := range all {
			for _, approval := range one.approvals() {
				if approval.Commit == "" || strings.EqualFold(approval.By, one.PullRequest.User.Login) {
					t.Errorf("%+v counts", approval)
				}
			}
		}
	})
}
