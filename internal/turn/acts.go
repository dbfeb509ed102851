package turn

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

const actsExtension = ".acts"

// act is one use of a tool that can change files. It is a line in a session's list.
type act struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	// Files is empty for a shell command, which may change anything.
	Files []string `json:"files,omitempty"`
}

// NoteAct notes that a session is about to run a command or to edit files, so that its work can be told from another's.
func NoteAct(store *planning.Store, session string, at time.Time, files []string) error {
	if _, err := store.Folder(Dir); err != nil {
		return err
	}
	line, err := json.Marshal(act{Version: project.LocalVersion, At: at, Files: files})
	if err != nil {
		return err
	}
	list, err := os.OpenFile(store.Path(fileOf(session, actsExtension)), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer list.Close()
	if _, err := list.Write(append(line, '\n')); err != nil {
		return err
	}
	return list.Close()
}

// actsSince reads a list of acts. What cannot be read is left out, which lays a change at the door of whoever stops next.
func actsSince(p *project.Project, file string, since time.Time) []act {
	data, _ := p.Store.Read(file)
	var acts []act
	for line := range strings.Lines(string(data)) {
		var a act
		if json.Unmarshal([]byte(line), &a) == nil && !a.At.Before(since) {
			acts = append(acts, a)
		}
	}
	return acts
}

// ownAndOthers returns what a session and what all the others have done since a moment.
func ownAndOthers(p *project.Project, session string, since time.Time) (own, others []act) {
	ownFile := fileOf(session, actsExtension)
	for _, file := range p.Glob([]string{Dir + "/*" + actsExtension}) {
		if file != ownFile {
			others = append(others, actsSince(p, file, since)...)
		}
	}
	return actsSince(p, ownFile, since), others
}

// OnlyWatched reports whether a session has used no tool since a moment, while another has.
func OnlyWatched(p *project.Project, session string, since time.Time) bool {
	own, others := ownAndOthers(p, session, since)
	return len(own) == 0 && len(others) > 0
}

// editedOnlyByOthers lists the files that other sessions have edited during the turn, and this one has not.
func (t *Turn) editedOnlyByOthers(p *project.Project) []string {
	own, others := ownAndOthers(p, t.Session, t.At)
	var names []string
	for _, other := range others {
		names = append(names, other.Files...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.ContainsFunc(own, func(a act) bool { return slices.Contains(a.Files, name) })
	})
}

func (t *Turn) lastActive(p *project.Project) time.Time {
	acts := actsSince(p, fileOf(t.Session, actsExtension), t.At)
	if len(acts) == 0 {
		return t.At
	}
	return acts[len(acts)-1].At
}
