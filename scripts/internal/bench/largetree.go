package main

import (
	"fmt"
	"strings"
	"time"
)

// The benchmarks in this file ask what the size of a tree adds to a check with a replay. Their one test costs next to nothing.

const (
	sourceFiles     = 100_000
	installedFiles  = 30_000
	filesPerPackage = 50
)

// shop is a project with one shell test.
type shop struct {
	folder
	edits int
}

func newShop(f folder) *shop {
	f.write("limit.sh", "LIMIT=30000\n")
	f.write("tests/limit_test.sh", ". ./limit.sh\n[ $LIMIT = 30000 ]\n")
	f.write("project.manifest.yml", "checks: {test: {run: sh tests/limit_test.sh}}\n")
	f.write(".gitignore", "node_modules/\n")
	f.sh("git init -q && zl init")
	return &shop{folder: f}
}

// addScripts writes so many small JavaScript files below dir.
func (s *shop) addScripts(dir string, count int) {
	for i := range count {
		name := fmt.Sprintf("%s/package%d/module%d.js", dir, i/filesPerPackage, i%filesPerPackage)
		s.write(name, fmt.Sprintf("exports.value%d = () => %d;\n", i, i))
	}
}

// settle commits, and runs the first check, which fills the replay folder. It returns what that took.
func (s *shop) settle() time.Duration {
	s.commitAndSettle("start")
	return s.checkAfterEdit()
}

// checkAfterEdit adds a line to the test, so that the old test is replayed, and returns the check's CPU time less its two runs.
func (s *shop) checkAfterEdit() time.Duration {
	s.edits++
	s.sh(fmt.Sprintf("echo '# edit %d' >> tests/limit_test.sh", s.edits))
	// Without --force, the old test on the same code would have its result in the cache.
	checked := s.run("zl", "check", "--force")
	if !strings.Contains(checked.output, "old tests on new code") {
		check(fmt.Errorf("the check replayed nothing:\n%s", checked.output))
	}
	return checked.cpu - 2*s.run("sh", "tests/limit_test.sh").cpu
}

func largeTree(f folder) {
	s := newShop(f)
	s.addScripts("src", sourceFiles)
	first := s.settle()
	compare(comparison{
		what:      "CPU that a check with a replay adds to its runs / git status, 100,000 files",
		target:    5,
		rounds:    9,
		subject:   s.checkAfterEdit,
		reference: s.gitStatus(),
	})
	fmt.Printf("CPU of the first such check, which fills the replay folder: %v\n", first.Round(time.Millisecond))
}

// nodeModules takes its reference from a tree of 100,000 files too, since git status does not enter an ignored folder.
func nodeModules(f folder) {
	large := newShop(f.mkdir("large"))
	large.addScripts("src", sourceFiles)
	large.commitAndSettle("start")

	s := newShop(f.mkdir("installed"))
	s.addScripts("node_modules", installedFiles)
	first := s.settle()
	compare(comparison{
		what:      "the same with 30,000 files in node_modules / git status on 100,000 files",
		target:    5,
		rounds:    9,
		subject:   s.checkAfterEdit,
		reference: large.gitStatus(),
	})
	fmt.Printf("CPU of the first such check, which fills the replay folder: %v\n", first.Round(time.Millisecond))
}
