package runtimes

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/base/jsonedit"
)

const copilotName = "github-copilot"

func copilot() Runtime {
	return Runtime{
		Name:     copilotName,
		Synonyms: []string{"copilot", "github", "copilot-cli"},
		Project: Files{
			Skills: sharedSkills,
			Hooks:  ".github/hooks/zl.json",
			MCP:    ".mcp.json",
		},
		User:            copilotUserFiles,
		OtherSkills:     []string{".github/skills"},
		PromptFiles:     true,
		Hooks:           copilotHooks,
		MCP:             commonMCP(),
		TrustStep:       copilotTrustStep,
		AgentVariables:  []string{"COPILOT_CLI", "COPILOT_AGENT"},
		SessionVariable: "COPILOT_AGENT_SESSION_ID",
		Tools: []Tool{
			{Name: "bash", Kind: Runs},
			{Name: "powershell", Kind: Runs},
			{Name: "shell", Kind: Runs},
			{Name: "create", Kind: Creates},
			{Name: "edit", Kind: Edits},
			{Name: "apply_patch", Kind: Edits},
			{Name: "str_replace_editor", Kind: Edits},
			{Name: "str_replace", Kind: Edits},
			{Name: "insert", Kind: Edits},
			// These are its names in VS Code.
			{Name: "run_in_terminal", Kind: Runs},
			{Name: "create_file", Kind: Creates},
			{Name: "replace_string_in_file", Kind: Edits},
			{Name: "multi_replace_string_in_file", Kind: Edits},
			{Name: "insert_edit_into_file", Kind: Edits},
			{Name: "edit_notebook_file", Kind: Edits},
		},
		Headless: &Headless{Program: "copilot", Args: copilotArgs, Read: readCopilotUsage},
		Decode:   decodeCommon,
		// Copilot also runs Claude Code's hooks. Claude Code itself sends no timestamp.
		Sent: func(via string, payload Payload) bool {
			return via == claudeCodeName && payload.HasTimestamp && !payload.FromCursor
		},
		Answer:    copilotAnswer,
		PlaysBack: []string{".github/hooks/*.json", ".claude/settings.json"},
	}
}

func copilotHome(home string) string {
	return cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
}

func copilotUserFiles(home string) Files {
	return Files{
		Skills: home + "/" + sharedSkills,
		Hooks:  copilotHome(home) + "/hooks/zl.json",
		MCP:    copilotHome(home) + "/mcp-config.json",
	}
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	PowerShell string `json:"powershell"`
	TimeoutSec int    `json:"timeoutSec"`
}

func copilotHooks() []Editor {
	names := eventNames{
		SessionStart: "sessionStart",
		Prompt:       "userPromptSubmitted",
		PreTool:      "preToolUse",
		Stop:         "agentStop",
	}
	editors := []Editor{jsonedit.Entry{Key: "version", Value: 1}}
	for _, event := range Events() {
		call := hookCommand(copilotName, event)
		editors = append(editors, hookEntry(copilotName, event, names[event], copilotHandler{
			Type:       "command",
			Bash:       neverFailing(call),
			PowerShell: inPowerShell(call, ""),
			TimeoutSec: hookSeconds,
		}))
	}
	return editors
}

type copilotReply struct {
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

func copilotAnswer(event Event, via, message string) any {
	switch {
	case event == SessionStart || event == SubagentStart || event == Prompt:
		return copilotReply{Context: message}
	case event == PreTool && via == copilotName:
		return copilotReply{Permission: "deny", Reason: message}
	}
	return answerCommon(event, via, message)
}

func copilotTrustStep(home, root string) string {
	var config struct{ TrustedFolders []string }
	readTrust(filepath.Join(copilotHome(home), "config.json"), unmarshalLooseJSON, &config)
	for _, folder := range config.TrustedFolders {
		if contains(folder, root) {
			return alreadyTrusted
		}
	}
	return "start Copilot CLI here and trust the folder; it skips hooks silently until then"
}

func copilotArgs(launch Launch) []string {
	args := []string{"--no-ask-user", "--trust-folder", "--allow-tool", "write"}
	for _, command := range launch.Commands {
		args = append(args, "--allow-tool", "shell("+command+":*)")
	}
	return append(args, "--output-format", "json", "--usage-output-file", launch.UsageFile)
}

// readCopilotUsage reads the file, since Copilot's output has no token counts.
func readCopilotUsage(_, usageFile []byte) Outcome {
	var usage struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, OutputTokens int64 }
		}
	}
	_ = json.Unmarshal(usageFile, &usage) // a client that crashed has written none
	var outcome Outcome
	for _, model := range usage.ModelMetrics {
		outcome.Tokens += model.Usage.InputTokens + model.Usage.OutputTokens
	}
	return outcome
}
