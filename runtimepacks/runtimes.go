// Package runtimepacks puts zl inside the coding agents: the skills, the
// installer, and each runtime's dialect of the hooks.
package runtimepacks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The runtimes.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	copilot    = "github-copilot"
	gemini     = "gemini-cli"
)

// Event is a moment at which a runtime calls zl.
type Event string

// The events.
const (
	SessionStart Event = "session-start"
	Prompt       Event = "prompt"
	PreTool      Event = "pre-tool"
	Stop         Event = "stop"
)

// Events lists the events in the order of a session.
func Events() []Event { return []Event{SessionStart, Prompt, PreTool, Stop} }

// Runtime is a coding agent that zl can be installed into.
type Runtime struct {
	Name string

	synonyms []string
	events   [4]string // its names for Events
	// editing matches the tools that can change something.
	editing string
	project places
	user    func(home string) places
	// imports is the line that makes its instruction file read AGENTS.md.
	imports string
}

// places says where a runtime looks. A project's are relative to its root.
type places struct{ skills, hooks, mcp, instructions string }

// Runtimes lists the supported runtimes.
func Runtimes() []Runtime {
	claudeEvents := [4]string{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"}
	return []Runtime{
		{Name: claudeCode, synonyms: []string{"claude"}, events: claudeEvents, imports: "@AGENTS.md", editing: "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit",
			project: places{".claude/skills", ".claude/settings.json", ".mcp.json", "CLAUDE.md"},
			user: func(home string) places {
				moved := os.Getenv("CLAUDE_CONFIG_DIR")
				dir := cmp.Or(moved, home+"/.claude")
				return places{dir + "/skills", dir + "/settings.json", cmp.Or(moved, home) + "/.claude.json", dir + "/CLAUDE.md"}
			}},
		{Name: codex, events: claudeEvents, editing: "Bash|Edit|Write|apply_patch",
			project: places{".agents/skills", ".codex/hooks.json", ".codex/config.toml", ""},
			user: func(home string) places {
				return places{home + "/.agents/skills", codexHome(home) + "/hooks.json", codexHome(home) + "/config.toml", ""}
			}},
		{Name: copilot, synonyms: []string{"copilot", "github", "copilot-cli"}, events: [4]string{"sessionStart", "userPromptSubmitted", "preToolUse", "agentStop"},
			project: places{".agents/skills", ".github/hooks/zl.json", ".mcp.json", ""},
			user: func(home string) places {
				return places{home + "/.agents/skills", home + "/.copilot/hooks/zl.json", home + "/.copilot/mcp-config.json", ""}
			}},
		{Name: gemini, synonyms: []string{"gemini"}, events: [4]string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterAgent"}, imports: "@./AGENTS.md",
			editing: "run_shell_command|write_file|replace",
			project: places{".agents/skills", ".gemini/settings.json", ".gemini/settings.json", "GEMINI.md"},
			user: func(home string) places {
				return places{home + "/.agents/skills", home + "/.gemini/settings.json", home + "/.gemini/settings.json", home + "/.gemini/GEMINI.md"}
			}},
	}
}

func codexHome(home string) string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
}

// Named looks a runtime up by its name or a synonym.
func Named(name string) (Runtime, bool) {
	name = strings.ToLower(name)
	for _, r := range Runtimes() {
		if r.Name == name || slices.Contains(r.synonyms, name) {
			return r, true
		}
	}
	return Runtime{}, false
}
