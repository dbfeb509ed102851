package ci

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/text"
)

// event is what zl reads of the payload that started a job on GitHub.
type event struct {
	PullRequest pullRequest `json:"pull_request"`
	Review      review      `json:"review"`
	MergeGroup  struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	// Before and Ref describe a push.
	Before     string `json:"before"`
	Ref        string `json:"ref"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

type pullRequest struct {
	User       account
	Head, Base struct{ Ref, SHA string }
}

type account struct{ Login, Type string }

type review struct {
	User        account
	State       string
	Commit      string `json:"commit_id"`
	Association string `json:"author_association"`
}

func readEvent() (event, error) {
	var e event
	name := os.Getenv("GITHUB_EVENT_PATH")
	if name == "" {
		return e, nil
	}
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal([]byte(text.Decode(data)), &e)
	}
	if err != nil {
		return e, fault.Environment("event_unreadable", "the event in GITHUB_EVENT_PATH cannot be read: %v", err).
			Then("unset that variable, and name the base with --base")
	}
	return e, nil
}

// reviewed is a pull request with its reviews, oldest first.
type reviewed struct {
	PullRequest pullRequest `json:"pull_request"`
	Reviews     []review    `json:"reviews"`
}

// Approvals returns the approvals that stand. They come from a file of reviews if one is named, since that is newer
// than the job's event, and otherwise from the event.
func Approvals(file string) ([]judge.Approval, error) {
	e, err := readEvent()
	if err != nil {
		return nil, err
	}
	if file == "" {
		return reviewed{PullRequest: e.PullRequest, Reviews: []review{e.Review}}.approvals(), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fault.Failed("file_missing", "%s cannot be read", file).Then("check the path given to --reviews")
	}
	all, err := parseReviews(text.Decode(data), e.PullRequest)
	if err != nil {
		return nil, fault.Failed("invalid_file", "%s holds no reviews: %v", file, err).Then("check the file given to --reviews")
	}
	var approvals []judge.Approval
	for _, one := range all {
		approvals = append(approvals, one.approvals()...)
	}
	return approvals, nil
}

// parseReviews reads a series of JSON values, as GitHub's API gives them. A pull request is followed by the pages of
// its reviews. Pages that come before any pull request are those of the event's.
func parseReviews(content string, ofEvent pullRequest) ([]reviewed, error) {
	all := []reviewed{{PullRequest: ofEvent}}
	decoder := json.NewDecoder(strings.NewReader(content))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, err
		}
		if value[0] != '[' {
			all = append(all, reviewed{})
			if err := json.Unmarshal(value, &all[len(all)-1].PullRequest); err != nil {
				return nil, err
			}
			continue
		}
		var page []review
		if err := json.Unmarshal(value, &page); err != nil {
			return nil, err
		}
		all[len(all)-1].Reviews = append(all[len(all)-1].Reviews, page...)
	}
}

// approvals keeps the members, other than the author, whose last word is to approve the head commit.
func (r reviewed) approvals() []judge.Approval {
	author, head := r.PullRequest.User.Login, r.PullRequest.Head.SHA
	if author == "" || head == "" {
		return nil
	}
	var approvals []judge.Approval
	heard := map[string]bool{"": true, strings.ToLower(author): true}
	for _, latest := range slices.Backward(r.Reviews) {
		state, login := strings.ToUpper(latest.State), strings.ToLower(latest.User.Login)
		if heard[login] || state == "COMMENTED" || state == "PENDING" {
			continue
		}
		heard[login] = true
		isMember := slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, strings.ToUpper(latest.Association))
		isPerson := latest.User.Type != "Bot" && !strings.HasSuffix(login, "[bot]")
		if state == "APPROVED" && latest.Commit == head && isMember && isPerson {
			approvals = append(approvals, judge.Approval{Commit: head, By: latest.User.Login})
		}
	}
	return approvals
}
