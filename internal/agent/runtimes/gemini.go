package runtimes

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

const geminiName = "gemini-cli"

func gemini() Runtime {
	tools := []Tool{
		{Name: "run_shell_command", Kind: Runs},
		{Name: "write_file", Kind: Creates},
		{Name: "replace", Kind: Edits},
	}
	return Runtime{
		Name:     geminiName,
		Synonyms: []string{"gemini"},
		Project: Files{
			Skills:       sharedSkills,
			Hooks:        ".gemini/settings.json",
			MCP:          ".gemini/settings.json",
			Instructions: "GEMINI.md",
		},
		User:        geminiUserFiles,
		OtherSkills: []string{".gemini/skills"},
		Import:      "@./AGENTS.md",
		Hooks: func() []Editor {
			return groupedHooks(geminiName, geminiEvents(), tools, func(call string) handler { return geminiHandler(call, runtime.GOOS) })
		},
		MCP:            commonMCP(),
		TrustStep:      geminiTrustStep,
		AgentVariables: []string{"GEMINI_CLI"},
		Tools:          tools,
		Headless:       &Headless{Program: "gemini", Args: geminiArgs, Read: readGeminiOutput},
		Decode:         decodeCommon,
		Answer:         geminiAnswer,
		TellUser:       tellUserCommon,
		PlaysBack:      []string{".gemini/settings.json"},
	}
}

func geminiHandler(call, system string) handler {
	const milliseconds = hookSeconds * 1000
	command := neverFailing(call)
	if usesPowerShell(system) {
		command = call + "; exit 0" // which sh runs alike, so that a mixed team can share the file
	}
	return handler{Type: "command", Command: command, Timeout: milliseconds}
}

// geminiHome stands for the whole home folder, and not only for .gemini.
func geminiHome(home string) string { return cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home) }

func geminiUserFiles(home string) Files {
	home = geminiHome(home)
	return Files{
		Skills:       home + "/" + sharedSkills,
		Hooks:        home + "/.gemini/settings.json",
		MCP:          home + "/.gemini/settings.json",
		Instructions: home + "/.gemini/GEMINI.md",
	}
}

func geminiEvents() eventNames {
	return eventNames{
		SessionStart: "SessionStart",
		Prompt:       "BeforeAgent",
		PreTool:      "BeforeTool",
		Stop:         "AfterAgent",
	}
}

func geminiAnswer(event Event, _, message string) any {
	switch event {
	case Stop:
		return decisionReply{Decision: "block", Reason: message}
	case PreTool:
		return decisionReply{Decision: "deny", Reason: message}
	default:
		return eventReply{Output: eventOutput{Event: geminiEvents()[event], Context: message}}
	}
}

func geminiTrustStep(home, root string) string {
	var folders map[string]string
	readTrust(filepath.Join(geminiHome(home), ".gemini", "trustedFolders.json"), unmarshalLooseJSON, &folders)
	for folder, trust := range folders {
		if trust != "DO_NOT_TRUST" && contains(folder, root) {
			return alreadyTrusted
		}
	}
	return "start Gemini CLI in the project's root and trust the folder"
}

func geminiArgs(launch Launch) []string {
	args := []string{"--skip-trust", "--approval-mode", "auto_edit"}
	for _, command := range launch.Commands {
		args = append(args, "--allowed-tools", "run_shell_command("+command+")")
	}
	return append(args, "--output-format", "stream-json")
}

func readGeminiOutput(output, _ []byte) Outcome {
	type event struct {
		Type, Status string
		Stats        struct {
			Tokens int64 `json:"total_tokens"`
		}
	}
	var outcome Outcome
	for _, line := range jsonLines[event](output) {
		if line.Type == "result" {
			outcome = Outcome{Tokens: line.Stats.Tokens, Failed: line.Status == "error"}
		}
	}
	return outcome
}
