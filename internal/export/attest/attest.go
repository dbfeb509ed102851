// Package attest signs what zl found of a commit, as an in-toto test-result statement in a DSSE envelope, and checks one.
package attest

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/export/ci"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://in-toto.io/attestation/test-result/v0.1"
)

// The results that a statement can have.
const (
	Passed = "PASSED"
	Warned = "WARNED"
	Failed = "FAILED"
)

type statement struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     testResult `json:"predicate"`
}

type resource struct {
	Name   string `json:"name"`
	Digest digest `json:"digest"`
}

type digest struct {
	Commit string `json:"gitCommit,omitempty"`
	Tree   string `json:"gitTree,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

// testResult names checks and gates as its tests.
type testResult struct {
	Result        string     `json:"result"`
	Configuration []resource `json:"configuration"`
	Passed        []string   `json:"passedTests"`
	Warned        []string   `json:"warnedTests"`
	Failed        []string   `json:"failedTests"`
}

// Options says what to attest.
type Options struct {
	check.ReviewOptions
	// Key and Output are files.
	Key, Output string
}

// Attested describes a statement.
type Attested struct {
	Result string `json:"result"`
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	Base   string `json:"base"`
}

// Write runs the checks on HEAD, and writes the signed statement whatever they show.
func Write(ctx context.Context, p *project.Project, options Options) (*check.Reviewed, Attested, error) {
	key, err := readPrivateKey(options.Key)
	if err != nil {
		return nil, Attested{}, err
	}
	if err := requireCommitted(ctx, p, options.Key, options.Output); err != nil {
		return nil, Attested{}, err
	}
	commit, err := p.Repo.History().Describe(ctx, "HEAD")
	if err != nil {
		return nil, Attested{}, err
	}
	options.RunAgain = true
	reviewed, err := check.Review(ctx, p, options.ReviewOptions)
	if err != nil {
		return nil, Attested{}, err
	}
	s := statement{
		Type:          statementType,
		Subject:       []resource{{Name: subjectName(p), Digest: digest{Commit: commit.ID, Tree: commit.Tree, SHA256: commit.SHA256}}},
		PredicateType: predicateType,
		Predicate:     resultOf(reviewed),
	}
	payload, err := json.Marshal(s)
	if err != nil {
		return nil, Attested{}, err
	}
	sealed, err := seal(payload, key)
	if err != nil {
		return nil, Attested{}, fault.Environment("signing_failed", "the key did not sign: %v", err).Then("use an Ed25519 or P-256 key")
	}
	encoded, err := json.Marshal(sealed)
	if err != nil {
		return nil, Attested{}, err
	}
	return reviewed, s.summary(), ci.Save(options.Output, append(encoded, '\n'))
}

// subjectName shows the folder of a project that is only a part of the commit.
func subjectName(p *project.Project) string {
	return filepath.ToSlash(filepath.Join(filepath.Base(p.Repo.Top), p.Repo.Prefix))
}

// requireCommitted refuses a tree that is not the commit's, since the statement would be about something that never ran.
func requireCommitted(ctx context.Context, p *project.Project, except ...string) error {
	whole, err := git.Open(ctx, p.Repo.Top)
	if err != nil {
		return err
	}
	worktree, err := whole.Scan(ctx)
	if err != nil {
		return err
	}
	committed, err := whole.TreeAt(ctx, whole.Head)
	if err != nil {
		return err
	}
	var differing []string
	for _, c := range git.Diff(committed, worktree.Files) {
		isOwnFile := slices.ContainsFunc(except, func(name string) bool {
			absolute, _ := filepath.Abs(name) // one that cannot be resolved matches nothing
			return absolute == filepath.Join(whole.Top, c.Path)
		})
		if !worktree.Untracked[c.Path] || !isOwnFile && !layout.Artefact(c.Path) {
			differing = append(differing, c.Path)
		}
	}
	if len(differing) > 0 {
		return fault.Failed("uncommitted", "an attestation is about a commit, and HEAD lacks the changes to %s", text.Some(differing)).
			Then("commit or stash them, and run the command again")
	}
	return nil
}

// resultOf warns only of what a person has let stand. Other risks are listed, and leave the result as it is.
func resultOf(reviewed *check.Reviewed) testResult {
	result := testResult{
		Result: Passed,
		Configuration: []resource{
			{Name: baseName, Digest: digest{Commit: reviewed.View.Seen.Base.Commit}},
			{Name: "policy", Digest: digest{SHA256: reviewed.Facts.Policy.Hash()}},
		},
		Passed: []string{},
		Warned: []string{},
		Failed: []string{},
	}
	for _, run := range reviewed.LatestRuns() {
		if run.OK() {
			result.Passed = append(result.Passed, "check/"+run.Check)
		} else {
			result.Failed = append(result.Failed, "check/"+run.Check)
		}
	}
	for _, gate := range reviewed.Verdict {
		switch {
		case gate.Blocking:
			result.Failed = append(result.Failed, "gate/"+gate.ID)
		case gate.State != gates.Pass:
			result.Warned = append(result.Warned, "gate/"+gate.ID)
		case gate.WasJudged():
			result.Passed = append(result.Passed, "gate/"+gate.ID)
		}
		if slices.ContainsFunc(gate.Findings, func(f gates.Finding) bool { return f.Waived }) {
			result.Result = Warned
		}
	}
	if !reviewed.Verdict.Eligible() {
		result.Result = Failed
	}
	return result
}

const baseName = "base"

// summary needs a statement with a subject.
func (s statement) summary() Attested {
	attested := Attested{Result: s.Predicate.Result, Commit: s.Subject[0].Digest.Commit, Tree: s.Subject[0].Digest.Tree}
	for _, configured := range s.Predicate.Configuration {
		if configured.Name == baseName {
			attested.Base = configured.Digest.Commit
		}
	}
	return attested
}
