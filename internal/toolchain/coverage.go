package toolchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// CoverageRequest names the lines of which a run is to say whether they ran. The zero value asks for nothing.
type CoverageRequest struct {
	// Lines holds them by file, relative to the project.
	Lines map[string][]int `json:"lines"`
	// ByTest asks which test files ran them, also where that takes time.
	ByTest bool `json:"byTest"`
}

// in keeps the files of some languages.
func (r CoverageRequest) in(languages ...string) CoverageRequest {
	r.Lines = maps.Clone(r.Lines)
	maps.DeleteFunc(r.Lines, func(name string, _ []int) bool { return !slices.Contains(languages, Language(name)) })
	return r
}

// Measures reports whether zl can by itself tell which lines of a file ran.
func Measures(name string) bool {
	return slices.Contains([]string{"Go", "Python", "JavaScript", "TypeScript"}, Language(name))
}

// Coverage is what a run showed, by file. A file that it lacks could not be measured.
type Coverage map[string]*FileCoverage

// FileCoverage is what a run showed of one file.
type FileCoverage struct {
	// Lines says for each executable line whether it ran. It is nil if no test loaded the file.
	Lines map[int]bool
	// Tests lists, for a line that ran, the test files that are known to have run it.
	Tests map[int][]string
	// Problem says why Lines cannot be trusted.
	Problem string
}

// CoverageReader adds what one toolchain measured, once the command has ended.
type CoverageReader func(into Coverage) error

// watched notes that a file would have been seen if it had been loaded.
func (c Coverage) watched(name string) *FileCoverage {
	if c[name] == nil {
		c[name] = &FileCoverage{Tests: map[int][]string{}}
	}
	return c[name]
}

func (c Coverage) watchedAll(request CoverageRequest) {
	for name := range request.Lines {
		c.watched(name)
	}
}

func (f *FileCoverage) loaded() {
	if f.Lines == nil {
		f.Lines = map[int]bool{}
	}
}

// mark notes an executable line. One that ran once has run.
func (f *FileCoverage) mark(line int, ran bool) {
	f.loaded()
	f.Lines[line] = f.Lines[line] || ran
}

// IsInstrumented reports whether the plan changes how the tests run, to measure them.
func (p *Plan) IsInstrumented() bool { return len(p.coverage) > 0 && p.Check.Coverage == "" }

// ReadCoverage merges what was measured, once the command has ended.
func (p *Plan) ReadCoverage() (Coverage, error) {
	coverage := Coverage{}
	for _, read := range p.coverage {
		if err := read(coverage); err != nil {
			return nil, err
		}
	}
	return coverage, nil
}

// coverageNote is what zl's hooks in Python and Node write of a file, as a line of JSON.
type coverageNote struct {
	File    string   `json:"file"`
	Ran     []int    `json:"ran"`
	NotRun  []int    `json:"notRun"`
	Tests   []string `json:"tests"`
	Problem string   `json:"problem"`
}

// askHooksForCoverage leaves the request where the hooks look for it.
func askHooksForCoverage(scratch string, request CoverageRequest) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(scratch, "coverage.json"), data, 0o600)
}

// readCoverageNotes reads what each process wrote.
func readCoverageNotes(scratch string, into Coverage) error {
	for name := range (Source{Dir: scratch, Glob: "*.coverage"}).files() {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		err = addCoverageNotes(file, into)
		file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func addCoverageNotes(notes io.Reader, into Coverage) error {
	decoder := json.NewDecoder(notes)
	for {
		var note coverageNote
		err := decoder.Decode(&note)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // a process may be ended while it writes
			return nil
		}
		if err != nil {
			return err
		}
		file := into.watched(note.File)
		file.loaded()
		file.Problem = cmp.Or(file.Problem, note.Problem)
		for _, line := range note.NotRun {
			file.mark(line, false)
		}
		tests := slices.DeleteFunc(note.Tests, func(name string) bool { return !Runnable(name) })
		for _, line := range note.Ran {
			file.mark(line, true)
			file.Tests[line] = append(file.Tests[line], tests...)
		}
	}
}
