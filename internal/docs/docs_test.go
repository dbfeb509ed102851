package docs

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/docs/internal/docstest"
	"github.com/zl/zl/internal/project"
)

const (
	rulesFile = "docs/rules.md"
	rules     = "Refunds stop at 30,000 yen.\n"
)

func remove(t *testing.T, p *project.Project, name string) {
	t.Helper()
	if err := os.Remove(p.Store.Path(name)); err != nil {
		t.Fatal(err)
	}
}

func TestListLeavesOutWhatIsNoDocument(t *testing.T) {
	p := docstest.Project(t, map[string]string{
		".gitignore":             "/docs/private\n",
		"docs/private/a.md":      "",
		"docs/logo.png":          "",
		"docs/~$locked.docx":     "",
		"docs/.cache/a.md":       "",
		"docs/node_modules/a.md": "",
		"src/notes.md":           "",
	})
	if got := List(p); !slices.Equal(got, []string{"docs/private/a.md"}) {
		t.Errorf("listed %q", got)
	}
}

func TestStandings(t *testing.T) {
	tests := []struct {
		name        string
		files       map[string]string // in place of the cited document
		wantNow     string
		wantProblem string
		wantAfter   string
	}{
		{name: "moved down", files: map[string]string{rulesFile: "# Rules\n\n" + rules}, wantNow: rulesFile + ":3"},
		{name: "renamed", files: map[string]string{"docs/new.md": rules}, wantNow: "docs/new.md:1"},
		{name: "deleted", wantNow: rulesFile, wantProblem: "the document does not exist"},
		{
			name:        "changed, with the old text in a new file",
			files:       map[string]string{rulesFile: "Refunds stop at 50,000 yen.\n", "docs/new.md": rules},
			wantNow:     rulesFile + ":1",
			wantProblem: "the cited text has changed",
			wantAfter:   "Refunds stop at 50,000 yen.",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := docstest.Project(t, map[string]string{rulesFile: rules})
			citations, err := PinSources(p, []string{"TICKET-7", rulesFile + ":1"})
			if err != nil || len(citations) != 1 {
				t.Fatalf("pinned %v, %v", citations, err)
			}
			remove(t, p, rulesFile)
			docstest.Write(t, p.Store.Root(), test.files)
			got := Standings(t.Context(), p, citations, []string{"docs/new.md"}, p.Repo.Head)[0]
			if got.Now.String() != test.wantNow || got.Problem != test.wantProblem || got.After != test.wantAfter {
				t.Errorf("the standing is %#v", got)
			}
			if test.wantProblem != "" && got.Before != strings.TrimSpace(rules) {
				t.Errorf("the earlier text is %q", got.Before)
			}
		})
	}
}

func TestASourceThatCannotBeCitedIsRefused(t *testing.T) {
	p := docstest.Project(t, map[string]string{rulesFile: rules})
	for _, source := range []string{rulesFile + ":9", "docs/gone.md:1", "../outside.md:1"} {
		if _, err := PinSources(p, []string{source}); err == nil || !strings.Contains(err.Error(), "cannot be cited") {
			t.Errorf("%s gave the error %v", source, err)
		}
	}
}

func TestAPlanCitesOnlyLinesThatExist(t *testing.T) {
	p := docstest.Project(t, map[string]string{rulesFile: rules})
	citations := PinProse(p, "Follow docs/rules.md:1, extend docs/rules.md, and write docs/new.md:1.")
	if len(citations) != 1 || citations[0].String() != rulesFile+":1" {
		t.Errorf("cited %v", citations)
	}
}

func TestAGoldenFollowsItsTextAndFailsWhenThatChanges(t *testing.T) {
	p := docstest.Project(t, map[string]string{rulesFile: rules})
	question := golden.Golden{ID: "limit", Question: "When do refunds stop?", Expected: []string{"3万"}, Citation: rulesFile + ":1"}
	for range 2 { // the second replaces the first
		if err := AddGolden(t.Context(), p, question); err != nil {
			t.Fatal(err)
		}
	}
	tests := []struct {
		content  string
		wantRank int
	}{
		{content: "Welcome.\n\n" + rules, wantRank: 1},
		{content: "Refunds stop at 130,000 yen.\n", wantRank: 0},
	}
	for _, test := range tests {
		docstest.Write(t, p.Store.Root(), map[string]string{rulesFile: test.content})
		results, err := RunGoldens(t.Context(), p)
		if err != nil || len(results) != 1 || results[0].Rank != test.wantRank {
			t.Errorf("with %q the results are %+v, %v", test.content, results, err)
		}
	}
}

func TestCompareDocuments(t *testing.T) {
	p := docstest.Project(t, map[string]string{"docs/kept.md": "Be fast.", "docs/edited.md": "One.", "docs/removed.md": "Two."})
	compareNow := func(save bool) DocumentChange {
		change, err := CompareDocuments(t.Context(), p, save)
		if err != nil {
			t.Fatal(err)
		}
		return change
	}
	compareNow(true)
	remove(t, p, "docs/removed.md")
	docstest.Write(t, p.Store.Root(), map[string]string{"docs/edited.md": "TBD.", "docs/added.docx": "no zip"})
	compareNow(false)
	change := compareNow(true)
	got := [][]string{change.Added, change.Modified, change.Removed}
	want := [][]string{{"docs/added.docx"}, {"docs/edited.md"}, {"docs/removed.md"}}
	if !slices.EqualFunc(got, want, slices.Equal) || len(change.Unreadable) != 1 || change.Vague != 2 {
		t.Errorf("the change is %+v", change)
	}
	if again := compareNow(false); again.Any() || again.Vague != 2 {
		t.Errorf("after saving, the change is %+v", again)
	}
}
