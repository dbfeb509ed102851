package provider

import (
	"slices"
	"testing"

	"github.com/zl/zl/internal/git"
)

func TestCompare(t *testing.T) {
	a := git.File{Path: "a.go", Blob: "1"}
	b := git.File{Path: "b.go", Blob: "2"}
	editedB := git.File{Path: "b.go", Blob: "3"}
	present := git.Tree{a, b}
	tests := map[string]struct {
		last     *Build
		status   Status
		relevant []string
	}{
		"no record":      {status: Untracked},
		"the same files": {last: &Build{Files: present}, status: Fresh},
		"an edited file": {last: &Build{Files: git.Tree{a, editedB}}, status: StaleRelated, relevant: []string{"b.go"}},
		"a new file":     {last: &Build{Files: git.Tree{b}}, status: StaleRelated, relevant: []string{"a.go"}},
		"a failed build": {last: &Build{Files: present, Failed: true}, status: StaleRelated},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			got := Freshness{}.Compare(test.last, present)
			if got.Status != test.status || !slices.Equal(got.Relevant, test.relevant) {
				t.Errorf("got %s %q, want %s %q", got.Status, got.Relevant, test.status, test.relevant)
			}
			if got.Relevant == nil {
				t.Error("JSON would get null for a list")
			}
		})
	}
}

func TestSeverity(t *testing.T) {
	tests := []struct {
		provider string
		status   Status
		lenient  Level
		strict   Level
	}{
		{provider: Builtin, status: Fresh, lenient: OK, strict: OK},
		{provider: Builtin, status: BehindUnrelated, lenient: OK, strict: OK},
		{provider: Builtin, status: NotNeeded, lenient: OK, strict: OK},
		{provider: Builtin, status: Missing, lenient: Warn, strict: Warn},
		{provider: Builtin, status: StaleRelated, lenient: Warn, strict: Fail},
		{provider: "graphify", status: Missing, lenient: Fail, strict: Fail},
		{provider: "graphify", status: Untracked, lenient: Warn, strict: Warn},
	}
	for _, test := range tests {
		f := Freshness{Provider: test.provider, Status: test.status}
		if got := Severity(f, false); got != test.lenient {
			t.Errorf("%s %s: got %s, want %s", test.provider, test.status, got, test.lenient)
		}
		if got := Severity(f, true); got != test.strict {
			t.Errorf("%s %s when strict: got %s, want %s", test.provider, test.status, got, test.strict)
		}
	}
}
