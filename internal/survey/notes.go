package survey

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// The notes that a survey writes.
const (
	StatusNote       = planning.Dir + "/codebase/CODEBASE_STATUS.md"
	StructureNote    = planning.Dir + "/codebase/STRUCTURE.md"
	TestingNote      = planning.Dir + "/codebase/TESTING.md"
	StackNote        = planning.Dir + "/codebase/STACK.md"
	ArchitectureNote = planning.Dir + "/codebase/ARCHITECTURE.md"
)

// Survey counts what a code base holds.
type Survey struct {
	Sources int `json:"sourceFiles"`
	Tests   int `json:"testFiles"`

	policy      planning.Policy
	languages   map[string]int
	topLevel    map[string]int
	sourceDirs  map[string]int
	testDirs    map[string]int
	buildFiles  map[string]int
	entryPoints map[string]int
}

// Take surveys the files.
func Take(policy planning.Policy, files git.Tree) Survey {
	s := Survey{
		policy:      policy,
		languages:   map[string]int{},
		topLevel:    map[string]int{},
		sourceDirs:  map[string]int{},
		testDirs:    map[string]int{},
		buildFiles:  map[string]int{},
		entryPoints: map[string]int{},
	}
	for _, file := range files {
		s.count(file.Path)
	}
	return s
}

func (s *Survey) count(name string) {
	first, _, nested := strings.Cut(name, "/")
	if nested {
		first += "/"
	}
	s.topLevel[first]++
	language := layout.Language(name)
	switch {
	case layout.Test(s.policy, name):
		if language != "" {
			s.Tests++
			s.testDirs[path.Dir(name)]++
		}
	case language != "":
		s.Sources++
		s.languages[language]++
		s.sourceDirs[path.Dir(name)]++
		if isEntryPoint(name) {
			s.entryPoints[name] = 0
		}
	case layout.Harness(s.policy, name) || toolchain.IsModuleFile(name) || path.Base(name) == "Dockerfile":
		s.buildFiles[name] = 0
	}
}

func isEntryPoint(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return slices.Contains([]string{"main", "__main__", "server", "app", "cli"}, stem)
}

// Write saves the named notes. A note that someone has edited, or that another
// tool wrote, is kept.
func (s Survey) Write(store *planning.Store, notes ...string) ([]planning.Written, error) {
	var written []planning.Written
	for _, name := range notes {
		old, err := store.Read(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return written, err
		}
		if err == nil && !managed.Sealed(text.Decode(old)) {
			written = append(written, planning.Written{Action: "skip edited", Path: name})
			continue
		}
		if err := store.Write(name, []byte(managed.Seal(s.note(name)))); err != nil {
			return written, err
		}
		written = append(written, planning.Written{Action: "write", Path: name})
	}
	return written, nil
}

func (s Survey) note(name string) string {
	switch name {
	case StructureNote:
		return "# Structure\n" + section("Top level", s.topLevel)
	case TestingNote:
		checks := map[string]int{}
		for name, check := range s.policy.Checks {
			checks[name+": "+check.Run] = 0
		}
		return "# Testing\n" + section("Checks", checks) + section("Folders with tests", s.testDirs)
	case StackNote:
		return "# Stack\n" + section("Languages", s.languages) + section("Build files", s.buildFiles)
	case ArchitectureNote:
		return "# Architecture\n" +
			section("Folders with the most source files", s.sourceDirs) +
			section("Likely entry points", s.entryPoints)
	}
	return fmt.Sprintf("# Codebase status\n\n- Source files: %d\n- Test files: %d\n", s.Sources, s.Tests)
}

// section lists the largest entries. A count of zero is not shown.
func section(title string, counts map[string]int) string {
	const most = 40
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	var b strings.Builder
	fmt.Fprintf(&b, "\n## %s\n\n", title)
	for _, name := range names[:min(len(names), most)] {
		b.WriteString("- " + text.Markdown(name))
		if counts[name] > 0 {
			fmt.Fprintf(&b, " (%s)", text.Count(counts[name], "file"))
		}
		b.WriteString("\n")
	}
	if len(names) > most {
		fmt.Fprintf(&b, "- and %d more\n", len(names)-most)
	}
	if len(names) == 0 {
		b.WriteString("None found.\n")
	}
	return b.String()
}
