// Package newcode finds the lines of a change that are new code, and says which of them a run reached.
// Comments, types, generated code and code that was only moved or formatted are not new.
package newcode

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// These bound the time and the memory that one change takes.
const (
	largestFile = 1 << 20
	mostFiles   = 500
)

// File is a changed file of the product.
type File struct {
	*syntax.File
	Blob    git.Blob
	Content string
	// Lines lists the new lines that hold code.
	Lines []int
	// replaced holds, for each added line, what its hunk took away.
	replaced map[int]*replaced
}

// Of returns the new code of one file that had the text before.
func Of(name, before, after string) File {
	e := compare(name, before, after)
	e.file.Lines = removedLines([]edit{e}).withoutMoved(e)
	return e.file
}

// Change is the new code of a change.
type Change struct {
	Files []File
	// Unread lists the files that were too large or too many.
	Unread []string
}

// Source keeps the part of a change that is source code of the product, deleted files included.
func Source(policy planning.Policy, testSupport []string, changes []git.Change) []git.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
		isDeclarations := strings.HasSuffix(strings.TrimRight(c.Path, "cmts"), ".d.")
		isFile := !c.New.Link() && !c.New.Submodule()
		return layout.Language(c.Path) == "" || isDeclarations || !isFile || syntax.RoleOf(policy, testSupport, c.Path) != syntax.ProductCode
	})
}

// Read finds the new code in the changes that Source has kept. Their new side is the working tree.
func Read(ctx context.Context, repo *git.Repo, changes []git.Change) Change {
	var change Change
	var edits []edit
	for _, c := range withoutRenames(changes) {
		e, read := edit{}, false
		if len(edits) < mostFiles {
			e, read = readEdit(ctx, repo, c)
		}
		if read {
			edits = append(edits, e)
		} else if c.New != "" {
			change.Unread = append(change.Unread, c.Path)
		}
	}
	removed := removedLines(edits)
	for _, e := range edits {
		e.file.Lines = removed.withoutMoved(e)
		if len(e.file.Lines) > 0 {
			change.Files = append(change.Files, e.file)
		}
	}
	return change
}

func withoutRenames(changes []git.Change) []git.Change {
	deleted := map[git.Blob]bool{}
	for _, c := range changes {
		deleted[c.Old] = deleted[c.Old] || c.New == ""
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return c.Old == "" && deleted[c.New] })
}

func readEdit(ctx context.Context, repo *git.Repo, c git.Change) (edit, bool) {
	before, after, err := repo.Sides(ctx, c, largestFile)
	if err != nil {
		return edit{}, false
	}
	e := compare(c.Path, text.Decode(before), text.Decode(after))
	e.file.Blob = c.New
	return e, true
}
