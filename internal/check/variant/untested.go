package variant

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// Most runners fail when they find no test. Where a change adds the project's first, that is no failure of the old tests.

// npmPlaceholder is what the test script prints that npm init writes.
const npmPlaceholder = "Error: no test specified"

// lacksTestFiles reports whether a variant's tree has no test file, though the working tree has one.
func lacksTestFiles(variant Variant, tree git.Tree) bool {
	isTest := func(file git.File) bool { return layout.Runnable(file.Path) }
	removesTest := func(swap replayfolder.Swap) bool { return swap.Blob == "" && isTest(swap.File) }
	return variant.Command == "" && slices.ContainsFunc(variant.Swaps, removesTest) && !slices.ContainsFunc(tree, isTest)
}

// onlyRemovesTests reports whether a variant brings back nothing that could hold a test, such as an old script or source file.
func (r *Runner) onlyRemovesTests(variant Variant) bool {
	bringsBack := func(swap replayfolder.Swap) bool { return swap.Blob != "" }
	// A test file that the command names looks like a script of the harness.
	others := slices.DeleteFunc(slices.Clone(variant.Swaps), func(swap replayfolder.Swap) bool { return layout.Runnable(swap.Path) })
	return !slices.ContainsFunc(variant.Swaps, bringsBack) && !r.swapsHarness(Variant{Swaps: others})
}

func foundNoTests(result execute.Result) bool {
	if strings.Contains(result.Tail, npmPlaceholder) {
		return true
	}
	return result.Report != nil && len(result.Report.Tests) == 0 && len(result.Report.Unbuilt) == 0
}
