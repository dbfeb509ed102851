package runtimes

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/text"
)

const (
	codexName  = "codex"
	codexHooks = ".codex/hooks.json"
)

func codex() Runtime {
	tools := []Tool{
		{Name: "Bash", Kind: Runs},
		{Name: "Edit", Kind: Edits},
		{Name: "Write", Kind: Creates},
		{Name: "apply_patch", Kind: Edits},
	}
	return Runtime{
		Name: codexName,
		Project: Files{
			Skills: sharedSkills,
			Hooks:  codexHooks,
			MCP:    ".codex/config.toml",
		},
		User:        codexUserFiles,
		OtherSkills: []string{".codex/skills"},
		Hooks: func() []Editor {
			return groupedHooks(codexName, commonEvents(), tools, codexHandler)
		},
		MCP:             codexMCP(),
		TrustStep:       codexTrustStep,
		AgentVariables:  []string{"CODEX_CI", "CODEX_THREAD_ID", "CODEX_SESSION_ID"},
		SessionVariable: "CODEX_THREAD_ID",
		Tools:           tools,
		Headless:        &Headless{Program: "codex", Args: codexArgs, Read: readCodexOutput},
		Decode:          decodeCommon,
		Answer:          answerCommon,
		TellUser:        tellUserCommon,
	}
}

// codexHandler has a bare call for Windows, where Codex may use cmd or PowerShell. A missing zl blocks nothing in Codex.
func codexHandler(call string) handler {
	return handler{Type: "command", Command: neverFailing(call), OnWindows: call, Timeout: hookSeconds}
}

func codexHome(home string) string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
}

func codexUserFiles(home string) Files {
	return Files{
		Skills: home + "/" + sharedSkills,
		Hooks:  codexHome(home) + "/hooks.json",
		MCP:    codexHome(home) + "/config.toml",
	}
}

func codexMCP() Editor {
	const server = "[mcp_servers.zl]\ncommand = \"zl\"\nargs = [\"mcp\"]"
	return Block{
		Markers: managed.Hash,
		Body:    server + "\ntool_timeout_sec = " + strconv.Itoa(suiteSeconds),
		Earlier: server,
		Present: func(content string) bool {
			servers, _ := codexServers(content) // Validate reports a file that cannot be parsed
			_, found := servers["zl"]
			return found
		},
		Validate: func(content string) error {
			_, err := codexServers(content)
			return err
		},
	}
}

func codexServers(content string) (map[string]struct{}, error) {
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text.Decode([]byte(content))), &config)
	return config.Servers, err
}

func codexTrustStep(home, root string) string {
	var config struct {
		Projects map[string]struct {
			TrustLevel string `toml:"trust_level"`
		}
		Hooks struct{ State map[string]struct{} }
	}
	readTrust(filepath.Join(codexHome(home), "config.toml"), toml.Unmarshal, &config)
	if config.Projects[root].TrustLevel != "trusted" {
		return "start Codex here and trust the project, then approve zl's hooks with /hooks"
	}
	for approved := range config.Hooks.State {
		if strings.HasPrefix(approved, filepath.Join(root, codexHooks)) {
			return alreadyTrusted
		}
	}
	return "approve zl's hooks with /hooks in Codex, which skips unapproved hooks silently"
}

// codexArgs needs no list of commands, since Codex's sandbox holds them all to the workspace, with no network.
func codexArgs(launch Launch) []string {
	args := []string{"exec", "--json", "--sandbox", "workspace-write"}
	for _, dir := range launch.Caches {
		args = append(args, "--add-dir", dir)
	}
	return append(args, "-")
}

func readCodexOutput(output, _ []byte) Outcome {
	type event struct {
		Type  string
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	var outcome Outcome
	for _, line := range jsonLines[event](output) {
		switch line.Type {
		case "turn.completed":
			outcome.Tokens += line.Usage.Input + line.Usage.Output
		case "turn.failed":
			outcome.Failed = true
		}
	}
	return outcome
}
