package suggest

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// historyDepth is how many commits are read.
const historyDepth = 2000

// relations is what ties test files to requirements, apart from words.
type relations struct {
	code *graph.Graph
	// users keeps the answers of usersOf.
	users map[string][]string
	// commits holds the files of each commit.
	commits [][]string
	isTest  func(name string) bool
}

func readRelations(ctx context.Context, p *project.Project) (relations, error) {
	code, err := codemap.CodeMap(ctx, p)
	if err != nil {
		return relations{}, err
	}
	r := relations{
		code:    code,
		users:   map[string][]string{},
		commits: p.Repo.History().FilesByCommit(ctx, historyDepth),
		isTest:  func(name string) bool { return layout.Test(p.Settings.Policy, name) },
	}
	return r, nil
}

// importersOf maps each test file to a source file that it uses, among those that name the requirement or that it names.
func (r relations) importersOf(row matrix.Row) map[string]string {
	const mostSources = 20
	isNoName := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }
	names := append(strings.FieldsFunc(row.ID, isNoName), strings.Split(row.ID, "/")...)
	for _, word := range strings.FieldsFunc(row.Text, isNoName) {
		if looksLikeCode := strings.ContainsAny(word[1:], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") && word != strings.ToUpper(word); looksLikeCode {
			names = append(names, word)
		}
	}
	sources := r.code.Named(names, mostSources)
	for _, link := range row.Code {
		sources = append(sources, link.Path)
	}
	importers := map[string]string{}
	for _, source := range sources {
		for _, test := range r.usersOf(source) {
			importers[test] = source
		}
	}
	return importers
}

// usersOf lists the test files that use a source file directly.
func (r relations) usersOf(source string) []string {
	users, isKnown := r.users[source]
	if isKnown || r.isTest(source) {
		return users
	}
	for _, reached := range r.code.Impact([]string{source}).Reached {
		if reached.Test && reached.Depth == 1 {
			users = append(users, reached.File)
		}
	}
	r.users[source] = users
	return users
}

// sharedHistory is how often a test file changed together with a document.
type sharedHistory struct {
	commits int
	// strength counts a commit for less the more test files it changed.
	strength float64
}

func (s sharedHistory) String() string {
	return "its file changed with the document in " + text.Count(s.commits, "commit")
}

func (r relations) changedWith(document string) map[string]sharedHistory {
	const sweeping = 20 // a commit with more test files says nothing about any
	together := map[string]sharedHistory{}
	for _, files := range r.commits {
		if !slices.Contains(files, document) {
			continue
		}
		tests := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !r.isTest(name) })
		if len(tests) > sweeping {
			continue
		}
		for _, test := range tests {
			before := together[test]
			together[test] = sharedHistory{commits: before.commits + 1, strength: before.strength + 1/float64(len(tests))}
		}
	}
	return together
}
