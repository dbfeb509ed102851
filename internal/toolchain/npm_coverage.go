package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Cover adds a second preload, which asks V8 what ran. Unlike the first it also reaches the processes that tests start.
func (n npm) Cover(plan *Plan) (CoverageReader, error) {
	request := plan.Coverage.in("JavaScript", "TypeScript")
	at := slices.IndexFunc(plan.Sources, func(source Source) bool { return filepath.Base(source.Dir) == n.Name() })
	if len(request.Lines) == 0 || at < 0 {
		return nil, nil
	}
	reports := plan.Sources[at]
	if err := askHooksForCoverage(reports.Dir, request); err != nil {
		return nil, err
	}
	option := nodeRequireOption(filepath.Join(reports.Dir, "coverage.cjs"))
	plan.Env = plan.Env.With("NODE_OPTIONS", strings.TrimSpace(plan.Env.Get("NODE_OPTIONS")+" "+option))
	// The shim restores both preloads where a script sets NODE_OPTIONS.
	both := nodeRequireOption(filepath.Join(reports.Dir, "preload.cjs")) + " " + option + "\n"
	if err := os.WriteFile(filepath.Join(reports.Dir, "bin", "option"), []byte(both), 0o600); err != nil {
		return nil, err
	}
	return func(into Coverage) error {
		for name := range reports.files() {
			if wasMeasured(name) {
				into.watchedAll(request)
			}
		}
		return readCoverageNotes(reports.Dir, into)
	}, nil
}

// wasMeasured reports whether the runner that wrote a report ran its tests where V8 could be asked.
func wasMeasured(report string) bool {
	events, err := os.ReadFile(report)
	return err == nil && bytes.Contains(events, []byte(`"measured":true`))
}
