package runtimes

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// A prompt is not always the user's. This file tells their words from what a runtime or another tool sends.

// addition is the marks around something that a runtime or a hook adds to a prompt.
type addition struct {
	begin, end string
	// holdsFiles says that the text between may itself hold the end mark, so that only the last one counts.
	holdsFiles bool
	// leads says that it is added only in front, so that anywhere else the user has typed it.
	leads bool
}

var additions = []addition{
	{begin: "--- Content from referenced files ---", end: "--- End of content ---", holdsFiles: true},
	{begin: "<attachments>", end: "</attachments>", holdsFiles: true},
	{begin: "<attached_files>", end: "</attached_files>", holdsFiles: true},
	{begin: "<ide_selection>", end: "</ide_selection>", holdsFiles: true},
	{begin: "<ide_opened_file>", end: "</ide_opened_file>"},
	{begin: "<tagged_files>", end: "</tagged_files>"},
	{begin: "<hook_context>", end: "</hook_context>", leads: true},
	{begin: "<system-reminder>", end: "</system-reminder>"},
	{begin: "<system_reminder>", end: "</system_reminder>"},
}

// withoutAdditions keeps what the user typed.
func withoutAdditions(prompt string) string {
	for _, a := range additions {
		prompt = a.removeFrom(prompt)
	}
	return strings.TrimSpace(prompt)
}

func (a addition) removeFrom(prompt string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(prompt, a.begin)
		end := strings.Index(rest, a.end)
		if a.holdsFiles {
			end = strings.LastIndex(rest, a.end)
		}
		switch {
		case end < 0 && a.holdsFiles:
			return kept.String() + before
		case end < 0, a.leads && strings.TrimSpace(before) != "":
			return kept.String() + prompt
		}
		kept.WriteString(before)
		prompt = rest[end+len(a.end):]
	}
}

var notices = []string{
	"<task-notification", "<system_notification", "<scheduled-task", "<cross-session-message", "<teammate-message", "<channel ",
	"<hook_prompt", "<subagent_notification", "Stop hook feedback:",
}

// isFromUser goes by the source that a runtime names, if any, and by how its notices begin.
func isFromUser(source, prompt string) bool {
	isNotice := slices.ContainsFunc(notices, func(start string) bool { return strings.HasPrefix(prompt, start) })
	return prompt != "" && !isNotice && slices.Contains([]string{"", "user", "sdk"}, source)
}

// MayPlayBack reports whether another tool has a stop hook whose reason this runtime would send as a prompt.
func (r Runtime) MayPlayBack(root, home string) bool {
	if r.PlaysBack == nil {
		return false
	}
	for _, pattern := range append(r.PlaysBack, r.User(home).Hooks) {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(root, pattern)
		}
		files, _ := filepath.Glob(pattern) // a folder with such a name has no hooks that zl can see
		if slices.ContainsFunc(files, hasOthersStopHook) {
			return true
		}
	}
	return false
}

func hasOthersStopHook(file string) bool {
	var settings struct{ Hooks map[string][]json.RawMessage }
	readTrust(file, unmarshalLooseJSON, &settings)
	hooks := slices.Concat(settings.Hooks["Stop"], settings.Hooks["stop"], settings.Hooks["agentStop"], settings.Hooks["AfterAgent"])
	return slices.ContainsFunc(hooks, func(hook json.RawMessage) bool { return !strings.Contains(string(hook), "zl hook ") })
}
