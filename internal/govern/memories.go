package govern

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// memoryFiles lists the files that may be memories.
func (p *Project) memoryFiles() (names []string) {
	entries, _ := os.ReadDir(p.Store.Path(memory.Dir)) // no folder, no memories
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); path.Ext(name) == ".md" && name != "index.md" && name != "readme.md" && name[0] != '.' {
			names = append(names, memory.Dir+"/"+entry.Name())
		}
	}
	return names
}

// readMemories passes over a file that it cannot read, and says why.
func (p *Project) readMemories() (set memory.Set, problems []error) {
	for _, name := range p.memoryFiles() {
		data, err := p.Read(name)
		var m *memory.Memory
		if err == nil {
			m, err = memory.Parse(name, data)
		}
		if err != nil {
			problems = append(problems, err)
		} else {
			set = append(set, m)
		}
	}
	return memory.NewSet(set), problems
}

// Memories returns the project's memories, and brings their index up to date.
func (p *Project) Memories() (memory.Set, error) {
	set, problems := p.readMemories()
	for _, problem := range problems {
		p.Notify("memory passed over: " + problem.Error())
	}
	if !p.Store.Exists(memory.Dir) {
		return memory.Set{}, nil
	}
	return append(memory.Set{}, set...), cmp.Or(p.Store.Prepare(), p.Store.Write(memory.IndexFile, set.Index()))
}

// memoryContradictions parses the memories only if one of them could hold a contradiction.
func (p *Project) memoryContradictions() []string {
	mayContradict := func(name string) bool { return strings.Contains(strings.ToLower(p.ReadText(name)), memory.Contradicts) }
	if !slices.ContainsFunc(p.memoryFiles(), mayContradict) {
		return nil
	}
	set, _ := p.readMemories()
	return set.Contradictions()
}

// FindMemory takes an id, its file, or a part of an id that fits only one.
func FindMemory(set memory.Set, id string) (*memory.Memory, error) {
	id = strings.TrimSuffix(path.Base(filepath.ToSlash(id)), ".md")
	if m := set.Get(id); m != nil {
		return m, nil
	}
	fitting := slices.DeleteFunc(slices.Clone(set), func(m *memory.Memory) bool { return !strings.HasPrefix(m.ID, id) && !strings.HasSuffix(m.ID, "-"+id) })
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	return nil, fault.Failed("memory_missing", "%q names %d memories, not one", id, len(fitting)).Then("zl memory list --all")
}

func (p *Project) pinPath(files git.Tree, pattern string) string {
	if covered := files.Filter(func(f git.File) bool { return glob.Match([]string{pattern}, f.Path) && !layout.Artefact(f.Path) }); len(covered) > 0 {
		return p.Repo.Fingerprint(covered)
	}
	return ""
}

// MarkOutdated notes on each memory which of its sources have changed.
func (p *Project) MarkOutdated(ctx context.Context, memories ...*memory.Memory) error {
	var worktree git.Worktree
	var err error
	if slices.ContainsFunc(memories, func(m *memory.Memory) bool { return len(m.Pins) > 0 }) {
		worktree, err = p.Scan(ctx)
	}
	p.markOutdated(ctx, worktree.Files, memories)
	return err
}

func (p *Project) markOutdated(ctx context.Context, files git.Tree, memories memory.Set) {
	for _, m := range memories {
		for _, pattern := range m.Paths {
			if pin, pinned := m.Pins[pattern]; pinned && pin != p.pinPath(files, pattern) {
				m.Outdated = append(m.Outdated, pattern)
			}
		}
		for _, standing := range p.standings(ctx, m.Citations, nil, p.Repo.Head) {
			if standing.Problem != "" {
				m.Outdated = append(m.Outdated, standing.String())
			}
		}
	}
}

// restOn pins a memory's paths and sources as they are now.
func (p *Project) restOn(ctx context.Context, e *memory.Editor, paths []string, sources []trace.Reference) error {
	pins := map[string]string{}
	if len(paths) > 0 {
		worktree, err := p.Scan(ctx)
		if err != nil {
			return err
		}
		for _, pattern := range paths {
			if pins[pattern] = p.pinPath(worktree.Files, pattern); pins[pattern] == "" {
				return fault.Failed("no_match", "the path %s matches no file that git would commit", pattern).Then("correct the path, or cite a document with --source")
			}
		}
	}
	var citations []trace.Citation
	for _, source := range sources {
		citation, err := p.pin(source)
		if err != nil {
			return err
		}
		citations = append(citations, citation)
	}
	e.Set("pins", pins)
	e.SetCitations(citations)
	return nil
}

// Lesson is a memory to be added.
type Lesson struct {
	Kind, Text string
	// Workflow defaults to the active one.
	Workflow       string
	Paths, Sources []string
	// Supersedes names the memories that it replaces.
	Supersedes []string
}

// Remember adds a memory. If an active one says the same and nothing else is given, it returns that one.
func (p *Project) Remember(ctx context.Context, lesson Lesson) (*memory.Memory, error) {
	content := strings.TrimSpace(secret.Mask(text.Decode([]byte(lesson.Text))))
	if content == "" {
		return nil, fault.Usage("say what is to be remembered")
	}
	w, err := p.Active()
	if lesson.Workflow != "" {
		w, err = workflow.Open(p.Store, lesson.Workflow)
	}
	if err != nil {
		return nil, err
	}
	draft := memory.Draft(lesson.Kind, content, now().Format(time.DateOnly))
	if w != nil {
		draft.Set("workflow", w.ID)
	}
	var sources []trace.Reference
	for _, source := range lesson.Sources {
		reference, isDocument := trace.ParseReference(source)
		if !isDocument {
			return nil, fault.Usage("the source %q is not a document with an optional :line; name code with --path", source)
		}
		sources = append(sources, reference)
	}
	draft.Set("paths", lesson.Paths)
	if err := p.restOn(ctx, draft, lesson.Paths, sources); err != nil {
		return nil, err
	}
	return p.changeMemory(ctx, func(set memory.Set) (string, *memory.Editor, error) {
		var replaced []string
		for _, id := range lesson.Supersedes {
			old, err := FindMemory(set, id)
			if err != nil {
				return "", nil, err
			}
			replaced = append(replaced, old.ID)
		}
		for _, m := range set.Active() {
			if m.Kind == lesson.Kind && m.Text == content && slices.Equal(m.Paths, lesson.Paths) && len(sources)+len(replaced) == 0 {
				return m.File, nil, nil
			}
		}
		draft.Set(memory.Supersedes, replaced)
		return memory.NewFile(content), draft, nil
	})
}

// changeMemory writes the file that change returns, under the write lock, and returns that memory as it then stands.
func (p *Project) changeMemory(ctx context.Context, change func(memory.Set) (file string, content *memory.Editor, err error)) (changed *memory.Memory, err error) {
	err = p.locked(ctx, func() error {
		set, problems := p.readMemories()
		file, content, err := change(set)
		if err != nil && len(problems) > 0 {
			p.Notify("memory passed over: " + problems[0].Error())
		}
		if err == nil && content != nil {
			if _, err = memory.Parse(file, content.Bytes()); err == nil {
				err = p.Store.Write(file, content.Bytes())
			}
		}
		if err == nil {
			set, err = p.Memories()
			changed = set.Get(memory.IDOf(file))
		}
		return err
	})
	return changed, err
}

func (p *Project) editMemory(ctx context.Context, id string, edit func(memory.Set, *memory.Memory, *memory.Editor) error) (*memory.Memory, error) {
	return p.changeMemory(ctx, func(set memory.Set) (string, *memory.Editor, error) {
		m, err := FindMemory(set, id)
		if err != nil {
			return "", nil, err
		}
		editor := memory.Edit([]byte(p.ReadText(m.File)))
		return m.File, editor, edit(set, m, editor)
	})
}

// Forget hides a memory, or brings it back. Its file stays.
func (p *Project) Forget(ctx context.Context, id string, forgotten bool) (*memory.Memory, error) {
	return p.editMemory(ctx, id, func(_ memory.Set, _ *memory.Memory, e *memory.Editor) error {
		e.Set("forgotten", forgotten)
		return nil
	})
}

// Confirm says that a memory still holds, on its sources as they are now.
func (p *Project) Confirm(ctx context.Context, id string) (*memory.Memory, error) {
	return p.editMemory(ctx, id, func(_ memory.Set, m *memory.Memory, e *memory.Editor) error {
		var sources []trace.Reference
		for _, standing := range p.standings(ctx, m.Citations, nil, p.Repo.Head) {
			at := standing.Reference
			if moved := standing.Now.Line - at.Line; at.Line > 0 && standing.Now.Line > 0 {
				if at.Line += moved; at.EndLine > 0 {
					at.EndLine += moved
				}
			}
			if sources = append(sources, at); standing.Problem != "" {
				p.Notify(at.String() + " has changed, and the memory now rests on: " + text.Clip(text.Line(cmp.Or(standing.After, "whatever stands there; check it")), 200))
			}
		}
		e.Set("confirmed", now().Format(time.DateOnly))
		return p.restOn(ctx, e, m.Paths, sources)
	})
}

// Link records, in the first memory's file, how it bears on another. With remove it takes that back.
func (p *Project) Link(ctx context.Context, id, relation, otherID string, remove bool) (*memory.Memory, error) {
	return p.editMemory(ctx, id, func(set memory.Set, m *memory.Memory, e *memory.Editor) error {
		other, err := FindMemory(set, otherID)
		switch {
		case err != nil:
			return err
		case other == m:
			return fault.Failed("bad_link", "a memory cannot be linked to itself").Then("zl memory list")
		case !remove && relation == memory.Supersedes && set.Replaces(other, m):
			return fault.Failed("bad_link", "%s already supersedes %s", other.ID, m.ID).Then("zl memory link %s supersedes %s --remove", other.ID, m.ID)
		}
		targets := slices.DeleteFunc(slices.Clone(m.Links[relation]), func(target string) bool { return target == other.ID })
		if !remove {
			targets = append(targets, other.ID)
		}
		e.Set(relation, targets)
		return nil
	})
}

// Recall ranks the memories that fit a query. They have an index of their own, so that none is taken for a document.
func (p *Project) Recall(ctx context.Context, set memory.Set, query string) (memory.Set, error) {
	found, scores := memory.Set{}, map[*memory.Memory]float64{}
	if len(set) == 0 {
		return found, nil
	}
	byFile := map[string]*memory.Memory{}
	for _, m := range set {
		byFile[m.File] = m
	}
	sync := search.Sync{Paths: slices.Sorted(maps.Keys(byFile)), Reader: &extract.Reader{}, Progress: func(int, int) {},
		Content: func(name string) []byte { return []byte(byFile[name].Text) }}
	err := p.withIndex(ctx, "memories", planning.LocalDir+"/memory", sync, func(index *search.Index, _ []search.Document) error {
		matches, err := index.Query(ctx, query, 200)
		for _, match := range matches {
			if m := byFile[match.Path]; scores[m] == 0 {
				found, scores[m] = append(found, m), max(match.Score, 0.001)*m.Weight(now())
			}
		}
		return err
	})
	slices.SortStableFunc(found, func(a, b *memory.Memory) int { return cmp.Compare(scores[b], scores[a]) })
	return found, err
}

// offers lists the commands that would keep a completed workflow's confirmed decisions and diagnosis.
func (p *Project) offers(w *workflow.State) (commands []string) {
	set, _ := p.readMemories()
	offer := func(kind, content string) {
		if content != "" && !slices.ContainsFunc(set, func(m *memory.Memory) bool { return m.Text == content }) {
			commands = append(commands, shell.Join([]string{"zl", "memory", "add", "--kind", kind, "--workflow", w.ID, "--", content}))
		}
	}
	for _, decision := range cmp.Or(w.Decisions, &workflow.Decided{}).Confirmed {
		offer("decision", text.Line(decision))
	}
	if mark, marked := w.Marks["plan"]; marked && w.Kind == "debug" {
		scaffolding := regexp.MustCompile(`(?im)\A---\n(?s:.*?)\n---|<!--(?s:.*?)-->|^\s*#.*$|^status:.*$|^- TBD$`)
		offer("lesson", text.Clip(text.Line(secret.Mask(scaffolding.ReplaceAllString(p.ReadText(mark.Path), ""))), 500))
	}
	return commands
}
