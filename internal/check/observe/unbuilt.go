package observe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/trim"
)

// takeOutUnbuilt removes what a compiler or a loader complained of, and reports whether there was any.
func (w *watch) takeOutUnbuilt(ctx context.Context, ran execute.Result) (repaired bool, err error) {
	if ran.Report == nil {
		return false, nil
	}
	faults := trim.GoErrors(strings.Join(ran.Report.Unbuilt, "\n"))
	for _, reported := range slices.Sorted(maps.Keys(faults)) {
		changed, err := w.repair(ctx, w.Places.Resolve(reported), func(source string) string { return trim.Go(source, faults[reported]) })
		if err != nil {
			return false, err
		}
		repaired = repaired || changed
	}
	for _, file := range ran.Tests(isUnloadedFile) {
		name := w.Places.Resolve(file.File)
		changed, err := w.repair(ctx, name, func(source string) string {
			if trimmed := trim.Import(source, file.Message); trimmed != source {
				return trimmed
			}
			if strings.HasSuffix(name, ".py") { // pytest runs no test while one file does not load
				return "\n"
			}
			w.result.unbuilt = append(w.result.unbuilt, testedit.Declarations(name, source)...)
			return source
		})
		if err != nil {
			return false, err
		}
		repaired = repaired || changed
	}
	return repaired, nil
}

// repair rewrites a file, and notes the tests that it loses.
func (w *watch) repair(ctx context.Context, name string, rewrite func(string) string) (changed bool, err error) {
	if name == "" {
		return false, nil
	}
	source, err := w.tree.read(ctx, name)
	if err != nil || source == "" {
		return false, err
	}
	repaired := rewrite(source)
	if repaired == source {
		return false, nil
	}
	kept := map[int]bool{}
	for _, test := range testedit.Declarations(name, repaired) {
		kept[test.First] = true
	}
	lost := slices.DeleteFunc(testedit.Declarations(name, source), func(test testedit.Declared) bool { return kept[test.First] })
	w.result.unbuilt = append(w.result.unbuilt, lost...)
	w.tree.write(name, repaired)
	return true, nil
}
