package evidence

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/guards"
	"github.com/zl/zl/internal/check/inline"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/rename"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain/report"
)

// maxSearched bounds how many test files are searched for tests that the code declares.
const maxSearched = 1000

// judgeSilenced finds the tests that no longer run though no edit to them says so, and those that failed earlier and are gone.
// The working tree's run is their replay on the new code, so only the base is run, and only where something points to them.
func (c *comparison) judgeSilenced(ctx context.Context, judged map[string]bool) (*hearing, error) {
	if !c.present.ListsTests() || c.present.Last.Unbuilt() {
		return c.newHearing(scope{}), nil
	}
	vanished := c.vanished(judged)
	files, anywhere := c.suspects(vanished)
	within := scope{}
	if !anywhere {
		within.targets = c.targetsOf(c.versions, files)
	}
	for {
		h := c.newHearing(within)
		h.judged = maps.Clone(judged)
		h.observed[oldOnNew] = c.present
		if !anywhere && len(files) == 0 {
			h.observed[atBase] = observe.Nothing(c.places, "")
		}
		err := h.judgeSilenced(ctx, vanished)
		if !errors.Is(err, errTooNarrow) {
			return h, err
		}
		within = within.wider()
	}
}

func (h *hearing) judgeSilenced(ctx context.Context, vanished []report.Test) error {
	base, err := h.observe(ctx, atBase)
	if err != nil {
		return err
	}
	tests := h.renamedTests(base.Tests)
	var drafts []report.Test
	for _, test := range vanished {
		state := base.State(h.renamedTest(h.back, test))
		if _, declared := h.locate(test); state == observe.Absent || state == observe.Unknown && !declared {
			drafts = append(drafts, test)
		} else {
			tests = append(tests, test)
		}
	}
	for _, draft := range drafts[:min(len(drafts), maxListed)] {
		h.judged[draft.ID] = true
		if !h.hasOtherCases(draft) {
			h.changes = append(h.changes, h.describeDraft(draft))
		}
	}
	return h.judgeEach(ctx, tests)
}

// vanished lists the tests that failed earlier in this work and do not run now.
func (c *comparison) vanished(judged map[string]bool) []report.Test {
	var tests []report.Test
	for _, id := range slices.Sorted(maps.Keys(c.failedBefore)) {
		test := c.failedBefore[id]
		isMendedSuite := test.ID == test.Name && test.Unloaded && c.runner.Files.Get(c.places.Resolve(test.File)) != ""
		if !judged[id] && !c.present.State(test).Ran() && !isMendedSuite {
			tests = append(tests, test)
		}
	}
	return tests
}

// hasOtherCases recognises a case whose name has only changed with its parameters.
func (c *comparison) hasOtherCases(draft report.Test) bool {
	function := idWithoutCase(draft)
	return function != draft.ID && slices.ContainsFunc(c.present.Tests, func(test report.Test) bool {
		return executed(test) && test.ID != function && idWithoutCase(test) == function && draft.Name[len(draft.Name)-1] == ']'
	})
}

func (h *hearing) describeDraft(draft report.Test) TestChange {
	change := TestChange{
		Failure: Failure{ID: secret.Mask(text.Clip(draft.ID, maxIDLength)), File: h.places.Resolve(draft.File)},
		Kind:    Unfixed,
		Edit:    shortDigest(draft.ID),
		Draft:   true,
	}
	if _, listed := h.present.Get(draft.ID); listed {
		change.Detail = "it is now skipped"
	}
	return change
}

// suspects lists the test files in which tests may have stopped running, or reports that any may have.
func (c *comparison) suspects(vanished []report.Test) (files []string, anywhere bool) {
	code := guards.Read(c.code)
	if code.CallsRunner || slices.ContainsFunc(c.code, c.losesInlineTests) {
		return nil, true
	}
	for _, test := range vanished {
		located, _ := c.locate(test)
		switch {
		case located.Source != "":
			files = append(files, located.File)
		case test.File == "" && len(c.places.FilesOf(test)) == 0:
			return nil, true
		}
	}
	if code.Empty() {
		return files, false
	}
	maySkip := map[string]bool{}
	for _, test := range c.present.Tests {
		if executed(test) {
			continue
		}
		located, _ := c.locate(test)
		if located.File == "" && len(c.places.FilesOf(test)) == 0 {
			return nil, true
		}
		if _, known := maySkip[located.File]; !known && located.Source != "" {
			maySkip[located.File] = code.MaySkip(located.Source)
		}
		if maySkip[located.File] {
			files = append(files, located.File)
		}
	}
	return slices.Concat(files, c.declaredByCode(code), c.renamedOutOfRun()), false
}

// losesInlineTests reports whether a source file had tests that went with the code that they documented.
func (c *comparison) losesInlineTests(file rename.File) bool {
	if !inline.MayHold(file.Path) || file.Old == "" {
		return false
	}
	moved := c.renames.Path(file.Path)
	old := c.renames.Inline(file.Path, file.Old)
	present := sideOf(c.code, moved).New
	return inline.Edited(moved, old, present) && inline.Edited(moved, old, inline.Transplant(moved, old, present))
}

func (c *comparison) declaredByCode(code guards.Code) []string {
	var files []string
	searched := 0
	for _, file := range c.runner.Files {
		if searched == maxSearched {
			break
		}
		if !layout.Runnable(file.Path) {
			continue
		}
		searched++
		if source := c.oldText(file.Path); code.Touches(source) && code.MayDeclare(source) {
			files = append(files, file.Path)
		}
	}
	return files
}

// renamedOutOfRun lists the files with a test that a rename gave a name under which it does not run.
func (c *comparison) renamedOutOfRun() []string {
	var files []string
	for _, file := range c.renamed {
		isLost := func(test testedit.Declared) bool {
			return c.back.ID(test.Name) != test.Name && len(c.present.Of(test)) == 0
		}
		if !c.renames.Empty() && slices.ContainsFunc(c.declarations(file.Path), isLost) {
			files = append(files, file.Path)
		}
	}
	return files
}

// blameCode shows the edits to the code for a test that is as it was. Its digest stays the same through them.
func (h *hearing) blameCode(change *TestChange) {
	change.Edit = shortDigest(change.ID)
	change.ByCode = true
	change.Diff = ""
	change.Causes = nil
	for _, file := range h.code {
		code := guards.Read([]rename.File{file})
		source := h.oldText(change.File)
		if !code.CallsRunner && !code.MaySkip(source) && !code.MayDeclare(source) && file.Path != change.File {
			continue
		}
		change.Causes = append(change.Causes, file.Path)
		if hunks := text.Compare(file.Old, file.New).Hunks(); change.Diff == "" && len(hunks) > 0 && len(h.changes) < maxDiffs {
			change.Diff = formatHunk(file.Path, hunks[0].Near(firstChangedLine(hunks[0])))
		}
	}
}
