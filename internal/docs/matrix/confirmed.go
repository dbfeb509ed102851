package matrix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// LinksFile holds the links that someone confirmed. It is committed, unlike the matrix.
const LinksFile = planning.Dir + "/trace-links.json"

// ConfirmedLink ties a requirement to a test that does not name it.
type ConfirmedLink struct {
	Requirement string `json:"requirement"`
	Path        string `json:"path"`
	Test        string `json:"test"`
}

type confirmedLinks struct {
	Version int             `json:"version"`
	Links   []ConfirmedLink `json:"links"`
}

// readOptional decodes a committed file that people may have edited. It reports whether there is one.
func readOptional(p *project.Project, name, schema string, into any) (found bool, err error) {
	data, err := p.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("reading %s: %w", name, err)
	}
	_, err = datafile.Load(name, data, schema, into)
	return true, err
}

// storedLinks returns the confirmed links. One whose requirement or test is gone is an orphan.
func storedLinks(p *project.Project, requirements []trace.Requirement, files git.Tree) ([]links.Link, error) {
	var stored confirmedLinks
	if _, err := readOptional(p, LinksFile, "trace-links", &stored); err != nil {
		return nil, err
	}
	declared := map[string][]links.Test{}
	var found []links.Link
	for _, confirmed := range stored.Links {
		if _, isRead := declared[confirmed.Path]; !isRead && files.Get(confirmed.Path) != "" {
			declared[confirmed.Path] = links.Declared(confirmed.Path, p.ReadText(confirmed.Path))
		}
		link := links.Link{Requirement: confirmed.Requirement, Path: confirmed.Path, Line: 1, Test: confirmed.Test, Confirmed: true}
		tests := declared[confirmed.Path]
		at := slices.IndexFunc(tests, func(test links.Test) bool { return test.Name == confirmed.Test })
		if at >= 0 {
			link.Line = tests[at].Line
		}
		link.Orphan = at < 0 || !slices.ContainsFunc(requirements, func(r trace.Requirement) bool { return r.ID == link.Requirement })
		found = append(found, link)
	}
	return found, nil
}

// Link confirms that a test verifies a requirement. The test is given as FILE::NAME, FILE:LINE, or a name that only one has.
func Link(ctx context.Context, p *project.Project, id, test string) (ConfirmedLink, error) {
	requirements, err := Requirements(p, p.Settings.Policy, nil)
	if err != nil {
		return ConfirmedLink{}, err
	}
	meant, err := One(requirements, id)
	if err != nil {
		return ConfirmedLink{}, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return ConfirmedLink{}, err
	}
	found, err := oneTest(Tests(p, worktree.Files), test)
	if err != nil {
		return ConfirmedLink{}, err
	}
	link := ConfirmedLink{Requirement: meant.ID, Path: found.Path, Test: found.Name}
	return link, editLinks(ctx, p, func(stored []ConfirmedLink) ([]ConfirmedLink, error) { return append(stored, link), nil })
}

// Unlink takes back the confirmed links from a requirement to a test or a file, or with no test all of its links.
func Unlink(ctx context.Context, p *project.Project, id, test string) error {
	return editLinks(ctx, p, func(stored []ConfirmedLink) ([]ConfirmedLink, error) {
		kept := slices.DeleteFunc(slices.Clone(stored), func(link ConfirmedLink) bool {
			short := trace.Requirement{ID: link.Requirement}.Short()
			isMeant := strings.EqualFold(link.Requirement, id) || strings.EqualFold(short, id)
			return isMeant && slices.Contains([]string{"", link.Test, link.Path, link.Path + "::" + link.Test}, test)
		})
		if len(kept) == len(stored) {
			return nil, fault.Failed("no_link", "%s holds no such link", LinksFile).Then("zl trace query %s", id)
		}
		return kept, nil
	})
}

// editLinks keeps the links sorted, so that two branches seldom add theirs at the same place.
func editLinks(ctx context.Context, p *project.Project, edit func([]ConfirmedLink) ([]ConfirmedLink, error)) error {
	return p.Locked(ctx, func() error {
		var stored confirmedLinks
		if _, err := readOptional(p, LinksFile, "trace-links", &stored); err != nil {
			return err
		}
		edited, err := edit(stored.Links)
		if err != nil {
			return err
		}
		slices.SortFunc(edited, func(a, b ConfirmedLink) int {
			return cmp.Or(cmp.Compare(a.Requirement, b.Requirement), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Test, b.Test))
		})
		return p.Store.WriteJSON(LinksFile, confirmedLinks{Version: formatVersion, Links: slices.Compact(edited)})
	})
}

// One returns the only requirement that a name means.
func One(requirements []trace.Requirement, name string) (trace.Requirement, error) {
	meant := requirement.Find(requirements, name)
	if len(meant) == 0 {
		return trace.Requirement{}, fault.Failed("unknown_requirement", "there is no requirement %s", name).Then("zl trace query WORDS")
	}
	if len(meant) > 1 {
		var ids []string
		for _, r := range meant {
			ids = append(ids, r.ID)
		}
		return trace.Requirement{}, fault.Failed("ambiguous_requirement", "%s may mean %s", name, text.Some(ids)).Then("give its whole id")
	}
	return meant[0], nil
}

// Tests lists the tests that the files declare.
func Tests(p *project.Project, files git.Tree) []links.Test {
	var tests []links.Test
	for _, file := range files {
		if layout.Language(file.Path) == "" || file.Blob.Link() || !layout.Test(p.Settings.Policy, file.Path) {
			continue
		}
		declared := links.Declared(file.Path, p.ReadText(file.Path))
		isHelper := len(declared) == 1 && declared[0].Name == file.Path && layout.Language(file.Path) != layout.Language("any.sh") &&
			!layout.Runnable(file.Path)
		if !isHelper {
			tests = append(tests, declared...)
		}
	}
	return tests
}

func oneTest(tests []links.Test, typed string) (links.Test, error) {
	typed = strings.TrimPrefix(typed, "./")
	var fitting []string
	var found links.Test
	for _, test := range tests {
		if typed == test.Name || typed == test.String() || typed == test.Path+":"+strconv.Itoa(test.Line) {
			fitting = append(fitting, test.String())
			found = test
		}
	}
	switch fitting = slices.Compact(fitting); len(fitting) {
	case 0:
		return links.Test{}, fault.Failed("unknown_test", "no test is declared as %s", typed).Then("give it as FILE::NAME or FILE:LINE")
	case 1:
		return found, nil
	}
	return links.Test{}, fault.Failed("ambiguous_test", "%s may mean %s", typed, text.Some(fitting)).Then("give it as FILE::NAME")
}
