package matrix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// Requirements returns the requirements that the named documents define, or with nil names those of all documents.
// A document that cannot be read defines none, so nothing in it can count as verified.
func Requirements(p *project.Project, settings planning.Policy, names []string) ([]trace.Requirement, error) {
	parser, err := requirement.NewParser(idPattern(settings))
	if err != nil {
		return nil, invalidIDPattern(err)
	}
	wantsAll := names == nil
	if wantsAll {
		names = docs.ListBelow(p, p.Glob(definingFolders(settings)))
	}
	var all []trace.Requirement
	for _, name := range names {
		lines, err := docs.Read(p, name)
		if err != nil {
			if wantsAll { // otherwise the caller sees that what it looked for is gone
				p.Notify(fmt.Sprintf("not searched for requirements: %s: %v", name, err))
			}
			continue
		}
		all = append(all, parser.Read(name, lines)...)
	}
	return all, nil
}

func definingFolders(settings planning.Policy) []string {
	return slices.Concat(layout.DocumentFolders(settings), requirement.SpecFolders())
}

func mayDefine(settings planning.Policy, name string) bool {
	return extract.Supported(name) && glob.Match(definingFolders(settings), name)
}

func idPattern(settings planning.Policy) string {
	return cmp.Or(settings.IDPattern, requirement.DefaultIDPattern)
}

func invalidIDPattern(cause error) error {
	return fault.Failed("invalid_file", "%s: trace.id_pattern: %v", planning.ManifestFile, cause).Then("correct trace.id_pattern")
}

// Build works the matrix out from the documents, the files, and each check's latest run on those files.
// reportDirs are the folders that may hold the runs' reports.
// confirmed names the changed requirements whose tests still fit.
func Build(p *project.Project, files git.Tree, latestRuns []evidence.Run, reportDirs, confirmed []string) (Matrix, error) {
	sources, err := gather(p, p.Settings.Policy, files, latestRuns, reportDirs)
	if err != nil {
		return Matrix{}, err
	}
	for _, id := range confirmed {
		if !slices.ContainsFunc(sources.Requirements, func(r trace.Requirement) bool { return r.ID == id }) {
			return Matrix{}, fault.Failed("unknown_requirement", "there is no requirement %s", id).Then("zl trace audit")
		}
	}
	sources.Confirmed = confirmed
	sources.Previous, err = lastSaved(p)
	if err != nil {
		return Matrix{}, err
	}
	return New(sources), nil
}

// gather collects the sources that describe the present.
func gather(p *project.Project, settings planning.Policy, files git.Tree, runs []evidence.Run, reportDirs []string) (Sources, error) {
	requirements, err := Requirements(p, settings, nil)
	if err != nil {
		return Sources{}, err
	}
	mentions, err := findLinks(p, settings, requirements, files)
	if err != nil {
		return Sources{}, err
	}
	mentions, err = withoutArchived(p, settings, mentions)
	if err != nil {
		return Sources{}, err
	}
	confirmed, err := storedLinks(p, requirements, files)
	if err != nil {
		return Sources{}, err
	}
	mentions = append(mentions, confirmed...)
	return Sources{
		Requirements: requirements,
		Links:        mentions,
		Passed:       readPassedTests(runs, reportDirs).proofOf,
		Failed:       readFailedTests(runs, reportDirs).has,
		Digest:       func(tests []links.Link) string { return digestOfFiles(files, tests) },
	}, nil
}

func findLinks(p *project.Project, settings planning.Policy, requirements []trace.Requirement, files git.Tree) ([]links.Link, error) {
	if len(requirements) == 0 {
		return nil, nil
	}
	finder, err := links.NewFinder(requirements, idPattern(settings))
	if err != nil {
		return nil, invalidIDPattern(err)
	}
	var found []links.Link
	var content bytes.Buffer // one buffer for all, as the whole code base goes through it
	for _, file := range files {
		if layout.Language(file.Path) == "" || file.Blob.Link() {
			continue
		}
		content.Reset()
		if err := readSource(p.Store.Path(file.Path), &content); err != nil {
			return nil, fmt.Errorf("looking for requirements in %s: %w", file.Path, err)
		}
		found = append(found, finder.In(file.Path, content.Bytes(), layout.Test(settings, file.Path))...)
	}
	return found, nil
}

// readSource adds a file to content. It adds nothing for a file that is not checked out, or for a submodule's folder.
func readSource(name string, content *bytes.Buffer) error {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := content.ReadFrom(file); err != nil && !isFolder(file) {
		return err
	}
	return nil
}

func isFolder(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.IsDir()
}

func digestOfFiles(files git.Tree, mentions []links.Link) string {
	var blobs []string
	for _, link := range mentions {
		blobs = append(blobs, string(files.Get(link.Path)))
	}
	return text.Digest(slices.Compact(blobs)...)[:16]
}
