package memory

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Memories returns the project's memories, and brings their index up to date. It tells the user of each file that it cannot read.
func Memories(p *project.Project) (Set, error) {
	set, problems := readAll(p)
	for _, problem := range problems {
		notifyPassedOver(p, problem)
	}
	if !p.Store.Exists(Dir) {
		return set, nil
	}
	if err := p.Store.Prepare(); err != nil {
		return nil, err
	}
	if err := p.Store.Write(IndexFile, set.Index()); err != nil {
		return nil, err
	}
	return set, nil
}

func notifyPassedOver(p *project.Project, problem error) {
	p.Notify("memory passed over: " + problem.Error())
}

// Contradictions describes the open contradictions among the project's memories.
// A file that may hold one and cannot be read is listed too.
func Contradictions(p *project.Project) []string {
	names, err := listFiles(p)
	if err != nil {
		return []string{unknownContradiction(Dir)}
	}
	// Every verdict asks, so the memories are parsed only if one of them has the word in it.
	var unknown []string
	mentioned := false
	for _, name := range names {
		data, err := p.Read(name)
		if err != nil {
			unknown = append(unknown, unknownContradiction(name))
			continue
		}
		if !strings.Contains(strings.ToLower(text.Decode(data)), Contradicts) {
			continue
		}
		mentioned = true
		if _, err := Parse(name, data); err != nil {
			unknown = append(unknown, unknownContradiction(name))
		}
	}
	if !mentioned {
		return unknown
	}
	set, _ := readAll(p)                                             // the problems that matter here are in unknown
	ofProject := set.filter(func(m *Memory) bool { return !m.User }) // a verdict is the same on every machine
	return append(ofProject.Contradictions(), unknown...)
}

func unknownContradiction(name string) string {
	return name + " may hold one, and cannot be read; zl memory list says why"
}

// readAll passes over a file that it cannot read, and says why.
func readAll(p *project.Project) (set Set, problems []error) {
	names, err := listFiles(p)
	if err != nil {
		return Set{}, []error{err}
	}
	own, err := listUserFiles()
	if err != nil {
		problems = append(problems, err)
	}
	var memories []*Memory
	for _, name := range append(names, own...) {
		m, err := readFile(p, name)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		memories = append(memories, m)
	}
	return NewSet(memories), problems
}

func readFile(p *project.Project, name string) (*Memory, error) {
	data, err := load(p, name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// listFiles lists the files that may be memories.
func listFiles(p *project.Project) ([]string, error) { return listFolder(p.Store.Path(Dir), Dir) }

// listFolder names the files of a folder as lying in shownAs.
func listFolder(folder, shownAs string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		other := name == "index.md" || name == "readme.md" || strings.HasPrefix(name, ".")
		if path.Ext(name) == ".md" && !other {
			names = append(names, shownAs+"/"+entry.Name())
		}
	}
	return names, nil
}
