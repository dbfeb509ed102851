package memory

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/trace"
	"github.com/zl/zl/workflow"
)

// Lesson is a memory to be added.
type Lesson struct {
	Kind string
	Text string
	// Workflow is the id of the workflow that it came from. It defaults to the active one, if there is one.
	Workflow string
	// Paths are patterns of the files that it rests on, and Sources are places in documents.
	Paths   []string
	Sources []string
	// Supersedes names the memories that it replaces.
	Supersedes []string
	// User keeps it for the user, in every project, and out of this one's files.
	User bool
}

// Remember adds a memory. If an active one says the same and nothing else is given, it returns that one.
func Remember(ctx context.Context, p *project.Project, lesson Lesson) (*Memory, error) {
	lesson.Text = strings.TrimSpace(secret.Mask(text.Decode([]byte(lesson.Text))))
	if lesson.Text == "" {
		return nil, fault.Usage("say what is to be remembered")
	}
	if lesson.User && len(lesson.Paths)+len(lesson.Sources) > 0 {
		return nil, fault.Usage("a memory for every project cannot rest on the files of one")
	}
	file, err := lesson.newFile()
	if err != nil {
		return nil, err
	}
	draft, err := draftOf(ctx, p, lesson)
	if err != nil {
		return nil, err
	}
	return update(ctx, p, func(set Set) (string, error) {
		if same := lesson.knownIn(set); same != nil {
			if same.Kind == lessonKind && !same.User && !isPromoted(p, same) {
				suggestRule(p, same)
			}
			return same.File, nil
		}
		var replaced []string
		for _, id := range lesson.Supersedes {
			old, err := FindMemory(set, id)
			if err != nil {
				return "", err
			}
			if old.User != lesson.User {
				return "", errAcrossScopes()
			}
			replaced = append(replaced, old.ID)
		}
		draft.Set(Supersedes, replaced)
		if added := (&Memory{ID: IDOf(file), Kind: lesson.Kind, Text: lesson.Text}); len(replaced) == 0 && set.Active().callsForRule(p, added) {
			suggestRule(p, added)
		}
		if err := save(p, file, draft); err != nil {
			return "", err
		}
		return file, nil
	})
}

func (l Lesson) newFile() (string, error) {
	file := NewFile(l.Text)
	if !l.User {
		return file, nil
	}
	dir, err := userDir()
	return filepath.ToSlash(dir) + "/" + path.Base(file), err
}

// errAcrossScopes keeps the name of a user's memory out of committed files, and a project's verdict the same on every machine.
func errAcrossScopes() error {
	return fault.Failed("bad_link", "your own memory and a project's cannot be linked").Then("zl memory list")
}

// originOf returns the workflow that a lesson came from, or nil.
func originOf(p *project.Project, lesson Lesson) (*workflow.Workflow, error) {
	if lesson.Workflow == "" {
		return checkout.Active(p)
	}
	return workflow.Open(p.Store, lesson.Workflow)
}

func draftOf(ctx context.Context, p *project.Project, lesson Lesson) (*Editor, error) {
	draft := Draft(lesson.Kind, lesson.Text, today(p))
	w, err := originOf(p, lesson)
	if err != nil {
		return nil, err
	}
	if w != nil && !lesson.User {
		draft.Set("workflow", w.ID)
	}
	var places []trace.Reference
	for _, source := range lesson.Sources {
		place, isDocument := trace.ParseReference(source)
		if !isDocument {
			return nil, fault.Usage("the source %q is not a document with an optional :line; name code with --path", source)
		}
		places = append(places, place)
	}
	draft.Set("paths", lesson.Paths)
	if err := pinSources(ctx, p, draft, lesson.Paths, places); err != nil {
		return nil, err
	}
	return draft, nil
}

// knownIn returns the active memory to which the lesson would add nothing, or nil.
func (l Lesson) knownIn(set Set) *Memory {
	if len(l.Sources) > 0 || len(l.Supersedes) > 0 {
		return nil
	}
	for _, m := range set.Active() {
		if m.User == l.User && m.Kind == l.Kind && m.Text == l.Text && slices.Equal(m.Paths, l.Paths) {
			return m
		}
	}
	return nil
}

// Forget hides a memory or, if forgotten is false, brings it back. Its file stays.
func Forget(ctx context.Context, p *project.Project, id string, forgotten bool) (*Memory, error) {
	return edit(ctx, p, id, func(_ Set, _ *Memory, e *Editor) error {
		e.Set("forgotten", forgotten)
		return nil
	})
}

// Confirm says that a memory still holds, on its sources as they are now.
func Confirm(ctx context.Context, p *project.Project, id string) (*Memory, error) {
	return edit(ctx, p, id, func(_ Set, m *Memory, e *Editor) error {
		var places []trace.Reference
		for _, standing := range standingsOf(ctx, p, m) {
			place := placeNow(standing)
			places = append(places, place)
			if standing.Problem != "" {
				present := cmp.Or(standing.After, "whatever stands there; check it")
				p.Notify(place.String() + " has changed, and the memory now rests on: " + text.Clip(text.Line(present), 200))
			}
		}
		e.Set("confirmed", today(p))
		return pinSources(ctx, p, e, m.Paths, places)
	})
}

// Link records, in the first memory's file, how it bears on another. With remove it takes that back.
func Link(ctx context.Context, p *project.Project, id, relation, otherID string, remove bool) (*Memory, error) {
	return edit(ctx, p, id, func(set Set, m *Memory, e *Editor) error {
		other, err := FindMemory(set, otherID)
		if err != nil {
			return err
		}
		if other.User != m.User {
			return errAcrossScopes()
		}
		if other == m {
			return fault.Failed("bad_link", "a memory cannot be linked to itself").Then("zl memory list")
		}
		targets := slices.DeleteFunc(slices.Clone(m.Links[relation]), func(target string) bool { return target == other.ID })
		if remove {
			e.Set(relation, targets)
			return nil
		}
		if relation == Supersedes && set.Replaces(other, m) {
			return fault.Failed("bad_link", "%s already supersedes %s", other.ID, m.ID).
				Then("zl memory link %s supersedes %s --remove", other.ID, m.ID)
		}
		e.Set(relation, append(targets, other.ID))
		return nil
	})
}

// edit changes the file of the memory that id names, and returns that memory as it then stands.
func edit(ctx context.Context, p *project.Project, id string, change func(Set, *Memory, *Editor) error) (*Memory, error) {
	return update(ctx, p, func(set Set) (string, error) {
		m, err := FindMemory(set, id)
		if err != nil {
			return "", err
		}
		data, err := load(p, m.File)
		if err != nil {
			return "", err
		}
		editor := Edit(data)
		if err := change(set, m, editor); err != nil {
			return "", err
		}
		if err := save(p, m.File, editor); err != nil {
			return "", err
		}
		return m.File, nil
	})
}

// update runs change under the write lock, and returns the memory in the file that change names, as it then stands.
func update(ctx context.Context, p *project.Project, change func(Set) (file string, err error)) (*Memory, error) {
	var changed *Memory
	err := p.Locked(ctx, func() error {
		before, problems := readAll(p)
		file, err := change(before)
		if err != nil {
			if len(problems) > 0 { // it may be why a memory was not found
				notifyPassedOver(p, problems[0])
			}
			return err
		}
		after, err := Memories(p)
		if err != nil {
			return err
		}
		changed = after.Get(IDOf(file))
		return nil
	})
	return changed, err
}

// save writes a memory's file, unless it could not be read back.
func save(p *project.Project, file string, e *Editor) error {
	data := e.Bytes()
	if _, err := Parse(file, data); err != nil {
		return err
	}
	return store(p, file, data)
}

func today(p *project.Project) string { return p.Now().Format(time.DateOnly) }
