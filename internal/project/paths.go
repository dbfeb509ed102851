package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/planning"
)

// Root returns the project's folder.
func (p *Project) Root() string { return p.Store.Root() }

// Path returns where a file of the project is on this machine.
func (p *Project) Path(name string) string { return p.Store.Path(name) }

// Resolve turns a path as a person typed it into a project path. The empty path stays empty.
// It may be relative to the current folder or to the project's root.
func (p *Project) Resolve(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	fromHere, err := filepath.Abs(typed)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(typed) {
		return p.Store.Inside(fromHere)
	}
	_, statErr := os.Stat(fromHere)
	meantFromHere := statErr == nil || strings.HasPrefix(typed, "./") || strings.HasPrefix(typed, "../")
	if name, err := p.Store.Inside(fromHere); err == nil && meantFromHere {
		return name, nil
	}
	return p.Store.Inside(p.Store.Path(typed))
}

// ResolveAll is Resolve for each of several paths.
func (p *Project) ResolveAll(typed []string) ([]string, error) {
	var names []string
	for _, path := range typed {
		name, err := p.Resolve(path)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// ResolveCitations resolves the files of citations such as ../docs/a.md:3. One that names no file stays as it was typed.
func (p *Project) ResolveCitations(typed []string) []string {
	citations := slices.Clone(typed)
	for i, citation := range citations {
		file, _, _ := strings.Cut(citation, ":")
		if name, err := p.Resolve(file); err == nil && name != "" && p.Store.Exists(name) {
			citations[i] = name + citation[len(file):]
		}
	}
	return citations
}

// HasZhulongRecords reports whether the project's records are still in Zhulong's format.
func (p *Project) HasZhulongRecords() bool { return zhulong.Governs(p.Store) }

// IgnoresRecords reports whether git ignores the workflows' records.
func (p *Project) IgnoresRecords(ctx context.Context) bool {
	return p.Repo.Ignores().Cover(ctx, planning.Dir+"/workflows/x/events.jsonl")
}
