package runtimes

import (
	"runtime"
	"strings"

	"github.com/zl/zl/internal/base/jsonedit"
)

const cursorName = "cursor"

func cursor() Runtime {
	return Runtime{
		Name:           cursorName,
		Synonyms:       []string{"cursor-agent", "cursor-cli"},
		Project:        cursorFiles(""),
		User:           func(home string) Files { return cursorFiles(home + "/") },
		OtherSkills:    []string{".cursor/skills"},
		Hooks:          cursorHooks,
		MCP:            commonMCP(),
		TrustStep:      func(_, _ string) string { return "open the project in Cursor, and trust the workspace" },
		AgentVariables: []string{"CURSOR_AGENT"},
		Tools: []Tool{
			{Name: "Shell", Kind: Runs},
			{Name: "Write", Kind: Creates},
			{Name: "StrReplace", Kind: Edits},
			{Name: "Delete", Kind: Creates},
		},
		Decode: decodeCommon,
		// Cursor also runs Claude Code's hooks.
		Sent:      func(_ string, payload Payload) bool { return payload.FromCursor },
		Answer:    cursorAnswer,
		PlaysBack: []string{".cursor/hooks.json", ".claude/settings.json"},
		// Cursor takes no answer to a permission hook for a refusal.
		NoObjection: cursorReply{Permission: "allow"},
	}
}

func cursorFiles(folder string) Files {
	return Files{Skills: folder + sharedSkills, Hooks: folder + ".cursor/hooks.json", MCP: folder + ".cursor/mcp.json"}
}

type cursorHandler struct {
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

func cursorCommand(event Event, system string) string {
	const allow = `echo '{"permission":"allow"}'`
	call := hookCommand(cursorName, event)
	switch {
	case usesPowerShell(system) && event == PreTool:
		return inPowerShell(call, allow)
	case usesPowerShell(system):
		return inPowerShell(call, "")
	case event == PreTool:
		return strings.TrimSuffix(neverFailing(call), "true") + allow
	}
	return neverFailing(call)
}

func cursorHooks() []Editor {
	on := func(name string, event Event, matcher string) Editor {
		command := cursorCommand(event, runtime.GOOS)
		return hookEntry(cursorName, event, name, cursorHandler{Command: command, Matcher: matcher, Timeout: hookSeconds})
	}
	return []Editor{
		jsonedit.Entry{Key: "version", Value: 1},
		on("sessionStart", SessionStart, ""),
		on("beforeSubmitPrompt", Prompt, ""),
		on("beforeShellExecution", PreTool, ""),
		on("preToolUse", PreTool, "Write|StrReplace|Delete"),
		on("stop", Stop, ""),
	}
}

type cursorReply struct {
	Permission string `json:"permission,omitempty"`
	ToAgent    string `json:"agent_message,omitempty"`
	ToUser     string `json:"user_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	FollowUp   string `json:"followup_message,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
}

func cursorAnswer(event Event, _, message string) any {
	switch event {
	case PreTool:
		return cursorReply{Permission: "deny", ToAgent: message, ToUser: message}
	case Stop:
		return cursorReply{FollowUp: message}
	case Prompt:
		return cursorReply{Continue: true, ToUser: message}
	default:
		return cursorReply{Context: message}
	}
}
