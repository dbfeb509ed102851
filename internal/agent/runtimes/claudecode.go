package runtimes

import (
	"cmp"
	"os"
	"strconv"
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
			return groupedHooks(claudeCodeName, commonEvents(), tools, claudeCodeHandler)
		},
		MCP: commonMCP(),
		TrustStep: func(_, _ string) string {
			return "start Claude Code in the project's root, not in a subfolder, and accept its trust dialog"
		},
		AgentVariables:  []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION"},
		SessionVariable: "CLAUDE_CODE_SESSION_ID",
		Tools:           tools,
		Headless:        &Headless{Program: "claude", Args: claudeArgs, Read: readClaudeOutput, ReportsCost: true},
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

func claudeArgs(launch Launch) []string {
	args := []string{"--print", "--allowedTools"}
	for _, command := range launch.Commands {
		args = append(args, "Bash("+command+":*)")
	}
	if launch.Dollars > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(launch.Dollars, 'f', -1, 64))
	}
	return append(args, "--output-format", "json", "--permission-mode", "acceptEdits")
}

func readClaudeOutput(output, _ []byte) Outcome {
	type result struct {
		Type       string
		IsError    bool    `json:"is_error"`
		Cost       float64 `json:"total_cost_usd"`
		ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64 }
		// Usage leaves subagents out, so it serves only where ModelUsage is missing.
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	var outcome Outcome
	for _, line := range jsonLines[result](output) {
		if line.Type != "result" {
			continue
		}
		outcome = Outcome{Cost: line.Cost, Failed: line.IsError}
		for _, model := range line.ModelUsage {
			outcome.Tokens += model.InputTokens + model.OutputTokens + model.CacheReadInputTokens + model.CacheCreationInputTokens
		}
		outcome.Tokens = cmp.Or(outcome.Tokens, line.Usage.Input+line.Usage.Output)
	}
	return outcome
}

// claudeCodeHandler also serves Windows, where Claude Code runs hooks in the shell of Git for Windows.
func claudeCodeHandler(call string) handler {
	return handler{Type: "command", Command: neverFailing(call), Timeout: hookSeconds}
}
