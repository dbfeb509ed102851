package toolchain

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain/report"
)

// declaredCoverage reads the report that a check names, if this run writes it.
func (p *Plan) declaredCoverage() CoverageReader {
	source := Source{Dir: p.Project.Dir, Glob: p.Check.Coverage}
	before := source.files()
	return func(into Coverage) error {
		written := source.files()
		maps.DeleteFunc(written, func(name string, now os.FileInfo) bool { return unchanged(before[name], now) })
		if len(written) == 0 {
			return fmt.Errorf("the run did not write %s", source.Glob)
		}
		for _, name := range slices.Sorted(maps.Keys(written)) {
			if err := p.readDeclaredCoverage(name, into); err != nil {
				return fmt.Errorf("%s cannot be read: %w", filepath.Base(name), err)
			}
		}
		return nil
	}
}

func (p *Plan) readDeclaredCoverage(name string, into Coverage) error {
	saved, err := os.Open(name)
	if err != nil {
		return err
	}
	defer saved.Close()
	resolved := map[string]string{}
	languages := map[string]bool{}
	err = report.ReadCoverage(saved, func(named string, line int, ran bool) {
		file, known := resolved[named]
		if !known {
			file = p.requestedFile(named)
			resolved[named] = file
			languages[Language(named)] = true
		}
		if file != "" {
			into.watched(file).mark(line, ran)
		}
	})
	// Many tools leave out a file that nothing loaded.
	into.watchedAll(p.Coverage.in(slices.Collect(maps.Keys(languages))...))
	return err
}

// requestedFile returns the changed file that a report means by a name, which may start above or below the project's root.
func (p *Plan) requestedFile(named string) string {
	named = path.Clean(strings.TrimPrefix(named, filepath.ToSlash(p.Project.Dir)+"/"))
	shared := func(file string) int {
		switch {
		case file == named:
			return len(named) + 1
		case strings.HasSuffix(named, "/"+file):
			return len(file)
		case strings.HasSuffix(file, "/"+named):
			return len(named)
		}
		return 0
	}
	best := ""
	for _, file := range slices.Sorted(maps.Keys(p.Coverage.Lines)) {
		if shared(file) > shared(best) {
			best = file
		}
	}
	fitsBetter := func(other git.File) bool { return shared(other.Path) > shared(best) }
	if best == "" || slices.ContainsFunc(p.Project.Files, fitsBetter) {
		return ""
	}
	return best
}
