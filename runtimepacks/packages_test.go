package runtimepacks

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/zl/zl/internal/agent/runtimes"
)

var update = flag.Bool("update", false, "write the generated files anew")

// The repository is a plugin for Claude Code and an extension for Gemini CLI. Their files are those of an installation.
// Both look for hooks/hooks.json, with other names for the events, so the plugin has a folder of its own.
func TestGeneratedPluginAndExtensionAreCurrent(t *testing.T) {
	for name, files := range map[string]runtimes.Files{
		"claude-code": {Skills: "plugin/skills", Hooks: "plugin/hooks/hooks.json", MCP: "plugin/.mcp.json"},
		"gemini-cli":  {Skills: "skills", Hooks: "hooks/hooks.json", MCP: "gemini-extension.json"},
	} {
		wanted := map[string]string{"gemini-extension.json": geminiManifest}
		for _, p := range partsOf(describe(name), files, "") {
			content, err := p.editor.Add(wanted[p.path])
			if err != nil {
				t.Fatal(err)
			}
			wanted[p.path] = content
		}
		for path, content := range wanted {
			if content != "" && content != geminiManifest {
				requireGenerated(t, filepath.Join("..", path), content)
			}
		}
	}
}

const geminiManifest = `{
  "name": "zl",
  "version": "1.0.0",
  "description": "Proves an agent's work before it is called done. The zl program must be on PATH."
}
`

func requireGenerated(t *testing.T, name, content string) {
	t.Helper()
	if *update {
		if err := create(name, content); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(name); err != nil || string(stored) != content {
		t.Errorf("%s is out of date; run: go test ./runtimepacks -run Generated -update", name)
	}
}
