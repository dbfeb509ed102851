package runtimes

import (
	"cmp"
	"os"
)

const claudeCodeName = "claude-code"

func claudeCode() Runtime {
	tools := []Tool{
		{Name: "Bash", Kind: Runs},
		{Name: "PowerShell", Kind: Runs},
		{Name: "Monitor", Kind: Runs},
		{Name: "Write", Kind: Creates},
		{Name: "Edit", Kind: Edits},
		{Name: "MultiEdit", Kind: Edits},
		{Name: "NotebookEdit", Kind: Edits},
	}
	return Runtime{
		Name:     claudeCodeName,
		Synonyms: []string{"claude"},
		Project: Files{
			Skills:       ".claude/skills",
			Hooks:        ".claude/settings.json",
			MCP:          ".mcp.json",
			Instructions: "CLAUDE.md",
		},
		User:   claudeCodeUserFiles,
		Import: "@AGENTS.md",
		Hooks: func() []Editor {
			return groupedHooks(claudeCodeName, commonEvents(), tools, hookSeconds)
		},
		MCP: commonMCP(),
		TrustStep: func(_, _ string) string {
			return "start Claude Code in the project's root, not in a subfolder, and accept its trust dialog"
		},
		AgentVariables:  []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION"},
		SessionVariable: "CLAUDE_CODE_SESSION_ID",
		Tools:           tools,
		Decode:          decodeCommon,
		Answer:          answerCommon,
		TellUser:        tellUserCommon,
	}
}

func claudeCodeUserFiles(home string) Files {
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	dir := cmp.Or(moved, home+"/.claude")
	return Files{
		Skills:       dir + "/skills",
		Hooks:        dir + "/settings.json",
		MCP:          cmp.Or(moved, home) + "/.claude.json",
		Instructions: dir + "/CLAUDE.md",
	}
}
