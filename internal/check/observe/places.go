package observe

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain/report"
)

// MaxText is the size past which a file is not read as a text.
const MaxText = 2 << 20

// Places knows in which files the tests of a report may be declared.
type Places struct {
	repo    *git.Repo
	working git.Tree
	// files holds the working tree's files, and those that the change deleted.
	files      git.Tree
	resolve    func(files git.Tree, reported string) string
	resolved   map[string]string
	goPackages map[string][]string
}

// NewPlaces takes the working tree, the change that led to it, and the function that finds the file for a report's path.
func NewPlaces(repo *git.Repo, working git.Tree, change []git.Change, resolve func(git.Tree, string) string) *Places {
	deleted := slices.DeleteFunc(slices.Clone(change), func(c git.Change) bool { return c.New != "" })
	files := working
	if len(deleted) > 0 {
		files = working.With(git.Before(deleted))
	}
	return &Places{repo: repo, working: working, files: files, resolve: resolve, resolved: map[string]string{}}
}

// Text returns a file of the working tree. One that is absent, too large or unreadable declares no test, and is empty.
func (p *Places) Text(name string) string {
	blob := p.working.Get(name)
	if blob == "" || blob.Submodule() {
		return ""
	}
	data, err := p.repo.ReadWorkingWithin(git.File{Path: name, Blob: blob}, MaxText)
	if err != nil {
		return ""
	}
	return text.Decode(data)
}

// Resolve returns the file that a report means by a path, or "".
func (p *Places) Resolve(reported string) string {
	name, known := p.resolved[reported]
	if !known {
		name = p.resolve(p.files, reported)
		p.resolved[reported] = name
	}
	return name
}

// FilesOf lists the files that may declare a test. It is empty if the report does not say.
func (p *Places) FilesOf(test report.Test) []string {
	if pkg, named := strings.CutSuffix(test.ID, "."+test.Name); named || test.ID == test.Name {
		if files := p.goTestFiles()[pkg]; files != nil {
			return files
		}
	}
	if name := p.Resolve(test.File); name != "" {
		return []string{name}
	}
	return nil
}

// IsSuite recognises a whole file or package that failed. It has no line of its own once it passes.
func (p *Places) IsSuite(test report.Test) bool {
	return test.ID == test.Name && (p.goTestFiles()[test.ID] != nil || test.File != "" && strings.HasSuffix(test.ID, p.Resolve(test.File))) &&
		len(p.FilesOf(test)) > 0
}

// Declares reports whether a test of a report is the declared one, or one of its cases.
func (p *Places) Declares(declared testedit.Declared, test report.Test) bool {
	if !declared.Is(testedit.Test{ID: test.ID, Name: test.Name}) {
		return false
	}
	files := p.FilesOf(test)
	return len(files) == 0 || slices.Contains(files, declared.File)
}

// TestOf returns a declared test as a report would most likely give it.
func (p *Places) TestOf(declared testedit.Declared) report.Test {
	test := declared.Test()
	if strings.HasSuffix(test.File, "_test.go") {
		test.ID = p.importPath(path.Dir(test.File), map[string]string{}) + "." + test.Name
	}
	return report.Test{ID: test.ID, Name: test.Name, File: test.File, Line: test.Line}
}

// goTestFiles lists the test files of each package by its import path, which is all that go test says of a test's place.
func (p *Places) goTestFiles() map[string][]string {
	if p.goPackages != nil {
		return p.goPackages
	}
	p.goPackages = map[string][]string{}
	importPaths := map[string]string{}
	for _, file := range p.files {
		if strings.HasSuffix(file.Path, "_test.go") {
			pkg := p.importPath(path.Dir(file.Path), importPaths)
			p.goPackages[pkg] = append(p.goPackages[pkg], file.Path)
		}
	}
	return p.goPackages
}

func (p *Places) importPath(dir string, known map[string]string) string {
	if found, ok := known[dir]; ok {
		return found
	}
	found := modfile.ModulePath([]byte(p.Text(path.Join(dir, "go.mod"))))
	if found == "" && dir != "." {
		found = path.Join(p.importPath(path.Dir(dir), known), path.Base(dir))
	}
	known[dir] = found
	return found
}
