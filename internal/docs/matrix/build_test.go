package matrix

import (
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/internal/docstest"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

func tracedProject(t *testing.T) (*project.Project, git.Tree) {
	t.Helper()
	p := docstest.Project(t, map[string]string{
		"docs/rules.md":          "REQ-1: Refunds stop at 30,000.\n",
		"specs/001-pay/spec.md":  "FR-1: Pay.\n",
		"specs/002-ship/spec.md": "FR-1: Ship.\n",
		"limit_test.go":          "package shop\n\n// REQ-1\nfunc TestLimit(t *testing.T) {}\n",
	})
	worktree, err := p.Scan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p, worktree.Files
}

func TestASavedMatrixShowsALaterChangeOfText(t *testing.T) {
	p, files := tracedProject(t)
	build := func(confirmed ...string) Matrix {
		m, err := Build(p, files, nil, nil, confirmed)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	if _, err := Save(p, build()); err != nil {
		t.Fatal(err)
	}
	docstest.Write(t, p.Store.Root(), map[string]string{"docs/rules.md": "REQ-1: Refunds stop at 50,000.\n"})
	if state := build().Rows[0].State; state != trace.Suspect {
		t.Errorf("the changed requirement is %s", state)
	}
	if state := build("REQ-1").Rows[0].State; state != trace.Unverified {
		t.Errorf("the confirmed requirement is %s", state)
	}
	if _, err := Build(p, files, nil, nil, []string{"REQ-9"}); err == nil {
		t.Error("a requirement that does not exist was confirmed")
	}
}

func TestADamagedMatrixIsNotTakenForAnEmptyOne(t *testing.T) {
	p, files := tracedProject(t)
	docstest.Write(t, p.Store.Root(), map[string]string{File: "<<<<<<< HEAD\n{}\n"})
	if _, err := Build(p, files, nil, nil, nil); err == nil || !strings.Contains(err.Error(), File) {
		t.Errorf("a damaged matrix gave the error %v", err)
	}
	docstest.Write(t, p.Store.Root(), map[string]string{File: `{"version": "another tool's", "rows": 3}`})
	if _, err := Build(p, files, nil, nil, nil); err != nil {
		t.Errorf("a matrix of another format gave the error %v", err)
	}
}

func TestTracedRecordsEachNameOnce(t *testing.T) {
	p, files := tracedProject(t)
	w := &workflow.State{Traces: map[string]workflow.Traced{}}
	w.Requirements = []string{"REQ-1", "FR-1", "REQ-9"}
	record := func() (states []string) {
		events, err := Traced(p, w, p.Settings.Policy, files, "fingerprint", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range events {
			traced := event.(*workflow.Traced)
			w.Traces[traced.Name] = *traced
			states = append(states, traced.State)
		}
		return states
	}
	want := []string{trace.Unverified, trace.Ambiguous, trace.Unknown}
	if got := record(); !slices.Equal(got, want) {
		t.Errorf("recorded %q, want %q", got, want)
	}
	if again := record(); len(again) > 0 {
		t.Errorf("recorded %q although nothing changed", again)
	}
}

func TestWhatSupersedesARecordedProof(t *testing.T) {
	proofIn := func(run string) []trace.Proof { return []trace.Proof{{Test: "TestLimit", Run: run}} }
	recorded := workflow.Traced{State: trace.Verified, Proofs: proofIn("first")}
	tests := []struct {
		name    string
		present workflow.Traced
		want    bool
	}{
		{name: "the same proof", present: recorded, want: false},
		{name: "a missing report", present: workflow.Traced{State: trace.Unverified}, want: false},
		{name: "a later run", present: workflow.Traced{State: trace.Verified, Proofs: proofIn("second")}, want: true},
		{name: "other content", present: workflow.Traced{State: trace.Unverified, Fingerprint: "other"}, want: true},
		{name: "other text", present: workflow.Traced{State: trace.Suspect, Digest: "other"}, want: true},
	}
	for _, test := range tests {
		if got := supersedes(test.present, recorded); got != test.want {
			t.Errorf("%s supersedes it: %v, want %v", test.name, got, test.want)
		}
	}
}

func TestAnUnreadableDocumentIsNamedAndStopsNoOther(t *testing.T) {
	p, _ := tracedProject(t)
	docstest.Write(t, p.Store.Root(), map[string]string{"docs/broken.docx": "no zip"})
	var told string
	watched := project.New(p.Store, p.Repo, project.Host{Clock: p.Now, Notify: func(message string) { told += message }})
	requirements, err := Requirements(watched, p.Settings.Policy, nil)
	if err != nil || len(requirements) != 3 {
		t.Errorf("found %v, %v", requirements, err)
	}
	if !strings.Contains(told, "docs/broken.docx") {
		t.Errorf("the user was told %q", told)
	}
}
