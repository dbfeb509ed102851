package graph

import (
	"errors"
	"slices"
	"testing"

	"github.com/zl/zl/internal/git"
)

func TestSettingsThatCannotBeUsedAreAGap(t *testing.T) {
	const unreadable = "(the read fails)"
	tests := map[string]struct{ file, content string }{
		"a go.mod without a module":    {file: "go.mod", content: "nonsense"},
		"a go.mod that cannot be read": {file: "go.mod", content: unreadable},
		"a broken go.work":             {file: "go.work", content: "use ("},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			contents := map[string]string{"a.go": "package a\n", test.file: test.content}
			builder := Builder{
				Files: git.Tree{{Path: "a.go", Blob: "1"}, {Path: test.file, Blob: "2"}},
				Cache: t.TempDir(),
				Read: func(file git.File, _ int64) ([]byte, error) {
					if contents[file.Path] == unreadable {
						return nil, errors.New("permission denied")
					}
					return []byte(contents[file.Path]), nil
				},
			}
			g, _, err := builder.Build(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(g.Unresolved, func(u Unresolved) bool { return u.File == test.file }) {
				t.Errorf("%s is not among the gaps %v", test.file, g.Unresolved)
			}
		})
	}
}
