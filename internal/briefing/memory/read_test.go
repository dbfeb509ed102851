package memory

import (
	"strings"
	"testing"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// projectWith makes a project whose memories have these lines in their front matter, by id.
func projectWith(t *testing.T, headers map[string]string) *project.Project {
	t.Helper()
	store, err := planning.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for id, header := range headers {
		content := "---\nkind: lesson\n" + header + "\n---\nText\n"
		if err := store.Write(Dir+"/"+id+".md", []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return project.New(store, nil, project.Host{})
}

func TestContradictions(t *testing.T) {
	const aAgainstB = "lesson a: Text contradicts lesson b: Text"
	tests := map[string]struct {
		headers map[string]string
		want    string
	}{
		"no memories": {},
		"one way": {
			headers: map[string]string{"a": "contradicts: [b]", "b": ""},
			want:    aAgainstB,
		},
		"both ways count once": {
			headers: map[string]string{"a": "contradicts: [b]", "b": "contradicts: [a]"},
			want:    aAgainstB,
		},
		"one side is forgotten": {
			headers: map[string]string{"a": "contradicts: [b]", "b": "forgotten: true"},
		},
		"one side is superseded": {
			headers: map[string]string{"a": "contradicts: [b]", "b": "", "c": "supersedes: [b]"},
		},
		"a forgotten memory supersedes nothing": {
			headers: map[string]string{"a": "contradicts: [b]", "b": "", "c": "supersedes: [b]\nforgotten: true"},
			want:    aAgainstB,
		},
		"a broken file with the word in it": {
			headers: map[string]string{"a": "contradicts: [b", "b": ""},
			want:    unknownContradiction(Dir + "/a.md"),
		},
		"a broken file without it": {
			headers: map[string]string{"a": "supports: [b", "b": ""},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			open := Contradictions(projectWith(t, test.headers))
			if got := strings.Join(open, "\n"); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
