// Package docs carries out what zl does with a project's documents: listing, reading and searching them,
// citing them, asking golden questions and keeping their inventory.
//
// The packages below it hold the readers, the index and the rules, and package matrix traces requirements.
package docs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/answer"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/trace"
	"github.com/zl/zl/planning"
)

// Roots lists the document folders that exist, and other tools' specs and notes.
func Roots(p *project.Project) []string {
	roots := slices.Concat(layout.DocumentFolders(p.Settings.Policy), requirement.SpecFolders(), noteFolders(p))
	return p.Glob(roots)
}

// noteFolders lists where other tools keep their plans. In .planning, those names are zl's own unless GSD is there.
func noteFolders(p *project.Project) []string {
	folders := []string{"openspec", ".kiro/steering", ".specify/memory"}
	if p.Store.Shared() {
		for _, name := range []string{"PROJECT.md", "ROADMAP.md", "STATE.md", "MILESTONES.md", "phases", "milestones", "research"} {
			folders = append(folders, planning.Dir+"/"+name)
		}
	}
	return folders
}

// InFolders is List without other tools' specs and notes.
func InFolders(p *project.Project) []string {
	return ListBelow(p, p.Glob(layout.DocumentFolders(p.Settings.Policy)))
}

// List returns the files below the document folders, ignored by git or not: confidential ones often are.
func List(p *project.Project) []string { return ListBelow(p, Roots(p)) }

// ListBelow returns the documents among and below the roots, sorted.
func ListBelow(p *project.Project, roots []string) []string {
	var names []string
	for _, root := range roots {
		// The walk cannot fail, since the function reports each error itself.
		_ = fs.WalkDir(os.DirFS(p.Store.Root()), root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				p.Notify("documents passed over: " + err.Error())
			case entry.IsDir() && name != root && holdsNoDocuments(root, name, entry):
				return fs.SkipDir
			case !entry.IsDir() && extract.Supported(name):
				names = append(names, name)
			}
			return nil
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func holdsNoDocuments(root, name string, folder fs.DirEntry) bool {
	return strings.HasPrefix(folder.Name(), ".") || folder.Name() == "node_modules" || layout.Content(root) && !layout.Content(name)
}

// Read reads a document of the working tree. Its errors are worded to follow the document's name.
func Read(p *project.Project, name string) ([]prose.Line, error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("it is outside the project")
	}
	data, err := extract.Load(p.Store.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the document does not exist")
	}
	if err != nil {
		return nil, err
	}
	return p.DocumentReader().Read(name, data)
}

// readOrSkip reads a document, or tells the user why it is left out.
func readOrSkip(p *project.Project, name string) (lines []prose.Line, readable bool) {
	lines, err := Read(p, name)
	if err != nil {
		p.Notify("skipped " + name + ": " + err.Error())
		return nil, false
	}
	return lines, true
}

// AuditAnswer holds an answer to the project's documents that it cites.
func AuditAnswer(p *project.Project, text string) (cited []trace.Reference, issues []answer.Issue) {
	read := func(name string) ([]prose.Line, error) { return Read(p, name) }
	return answer.Audit(text, p.Store.Exists, read)
}
