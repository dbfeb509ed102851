package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/rename"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/toolchain/report"
)

// comparison sets the old tests, with the renames applied to them, beside the present ones.
type comparison struct {
	*Replays
	*versions
	back    rename.Set
	present *observe.Result
	// failedBefore holds the tests that failed earlier in this work, by the id that they would have now.
	failedBefore map[string]report.Test
	declared     map[string][]testedit.Declared
	sources      map[string]string
}

// compare is shared by the replays of a check.
func (p *Replays) compare(ctx context.Context) (*comparison, error) {
	if p.compared != nil {
		return p.compared, nil
	}
	ran, found := p.runner.logs().Load(p.run.ID)
	if !found { // the run was made on another machine
		var err error
		ran, err = p.variants.Run(ctx, variant.Variant{Label: control.label()})
		if err != nil {
			return nil, err
		}
	}
	present := observe.Of(p.places, ran)
	v, err := p.readVersions(ctx, present)
	if err != nil {
		return nil, err
	}
	c := &comparison{
		Replays:      p,
		versions:     v,
		back:         v.renames.Reverse(),
		present:      present,
		failedBefore: map[string]report.Test{},
		declared:     map[string][]testedit.Declared{},
		sources:      map[string]string{},
	}
	for _, test := range c.renamedTests(p.earlierFailures()) {
		c.failedBefore[test.ID] = test
	}
	p.compared = c
	return c, nil
}

func (c *comparison) renamedTests(tests []report.Test) []report.Test {
	renamed := make([]report.Test, len(tests))
	for i, test := range tests {
		renamed[i] = c.renamedTest(c.renames, test)
	}
	return renamed
}

func (c *comparison) renamedTest(renames rename.Set, test report.Test) report.Test {
	if renames.Empty() {
		return test
	}
	test.ID = renames.ID(test.ID)
	test.Name = renames.ID(test.Name)
	test.File = renames.Path(cmp.Or(c.places.Resolve(test.File), test.File))
	return test
}

// oldText returns a test file as the old tests have it.
func (c *comparison) oldText(name string) string {
	source, known := c.sources[name]
	if known {
		return source
	}
	if at := slices.IndexFunc(c.renamed, func(file testedit.File) bool { return file.Path == name }); at >= 0 {
		source = c.renamed[at].Old
	} else {
		source = c.places.Text(name)
	}
	c.sources[name] = source
	return source
}

func (c *comparison) declarations(name string) []testedit.Declared {
	if _, known := c.declared[name]; !known {
		c.declared[name] = testedit.Declarations(name, c.oldText(name))
	}
	return c.declared[name]
}

// locate ties a test to the file that declared it, and reports whether one does.
func (c *comparison) locate(test report.Test) (located testedit.Test, declared bool) {
	located = testedit.Test{ID: test.ID, Name: test.Name}
	for _, name := range c.places.FilesOf(test) {
		for _, d := range c.declarations(name) {
			if d.Is(located) {
				return testedit.Test{ID: test.ID, Name: test.Name, File: name, Line: d.First, Source: c.oldText(name)}, true
			}
		}
	}
	located.File = c.places.Resolve(test.File)
	if located.File != "" {
		located.Line = test.Line
		located.Source = c.oldText(located.File)
	}
	return located, false
}

// successors lists the present tests that stand for an old one: itself, itself under another name or in another file,
// or the new cases of its function. isOld tells the tests that were there before, and so stand for no other.
func (c *comparison) successors(test report.Test, isOld func(report.Test) bool) []report.Test {
	if same, found := c.present.Get(test.ID); found {
		return []report.Test{same}
	}
	located, declared := c.locate(test)
	successor, found := c.edits.Successor(located)
	if !found && !declared {
		return slices.DeleteFunc(c.regrouped(test), isOld)
	}
	if !found {
		return nil
	}
	candidates := slices.DeleteFunc(c.present.Of(successor), isOld)
	isSameCase := func(other report.Test) bool { return caseOf(other, successor.Name) == caseOf(test, successor.Name) }
	if same := slices.DeleteFunc(slices.Clone(candidates), func(other report.Test) bool { return !isSameCase(other) }); len(same) > 0 {
		return same
	}
	return candidates
}

// regrouped finds a test that a helper declares by its title, after the groups around it have changed.
func (c *comparison) regrouped(test report.Test) []report.Test {
	title := func(t report.Test) string {
		titles := strings.Split(t.Name, " > ")
		return titles[len(titles)-1]
	}
	var found []report.Test
	for _, other := range c.present.Tests {
		if test.File != "" && other.File == test.File && title(other) == title(test) {
			found = append(found, other)
		}
	}
	return found
}

// caseOf returns what a subtest or a set of parameters adds to the name of its function.
func caseOf(test report.Test, declared string) string {
	start := strings.IndexAny(test.Name, "/[")
	if start < 0 || strings.ContainsAny(declared, " /[") {
		return ""
	}
	return test.Name[start:]
}

// stateNow tells how a test and its successors end in the working tree.
func (c *comparison) stateNow(test report.Test, successors []report.Test) observe.State {
	if len(successors) == 0 {
		return c.present.State(test)
	}
	state := observe.Absent
	for _, successor := range successors {
		state = max(state, c.present.State(successor))
	}
	return state
}

func executed(test report.Test) bool { return test.Outcome != report.Skipped }

func isRunnable(file testedit.File) bool { return layout.Runnable(file.Path) }
