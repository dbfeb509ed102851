package runtimes

import (
	"os"
	"path/filepath"
	"strings"
)

// GuardArgument follows the event in the hooks of an installation that has the guard. Older releases ignore it.
const GuardArgument = "guard"

// announcesGuard reports whether an event's hook carries GuardArgument. The others go by what those have noted.
func announcesGuard(event Event) bool { return event == SessionStart || event == Prompt }

// GuardInstalled reports whether the runtime's hooks in a project or a home folder have the guard.
func (r Runtime) GuardInstalled(root, home string) bool {
	files := []string{filepath.Join(root, r.Project.Hooks)}
	if home != "" {
		files = append(files, r.User(home).Hooks)
	}
	for _, file := range files {
		content, _ := os.ReadFile(file) // the runtime does not run hooks that cannot be read
		if strings.Contains(string(content), hookCommand(r.Name, Prompt)) {
			return true
		}
	}
	return false
}

// hookCommand is the whole call that an installation makes for an event.
func hookCommand(runtime string, event Event) string {
	if announcesGuard(event) {
		return hookCall(runtime, event) + " " + GuardArgument
	}
	return hookCall(runtime, event)
}

// upgrading is an Editor that also brings an older installation's call up to date, in its place.
type upgrading struct {
	Editor
	from, to string
}

func (u upgrading) Add(content string) (string, error) {
	const shellEnd, powerShellEnd = " ||", " }"
	upgraded := strings.NewReplacer(u.from+shellEnd, u.to+shellEnd, u.from+powerShellEnd, u.to+powerShellEnd).Replace(content)
	return u.Editor.Add(upgraded)
}
