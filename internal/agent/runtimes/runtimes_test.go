package runtimes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestListsHoldWhatCallersLookFor(t *testing.T) {
	tests := []struct {
		list []string
		want []string
	}{
		{list: Names(), want: []string{"claude-code", "codex", "github-copilot", "gemini-cli"}},
		{list: InstructionFiles(), want: []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}},
		{list: SessionVariables(), want: []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID"}},
		{list: AgentVariables(), want: []string{"AI_AGENT", "CLAUDECODE", "CODEX_CI", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI"}},
		{list: SkillFolders(), want: []string{".agents/skills", ".claude/skills", ".codex/skills", ".gemini/skills", ".github/skills"}},
	}
	for _, test := range tests {
		for _, want := range test.want {
			if !slices.Contains(test.list, want) {
				t.Errorf("%q lacks %q", test.list, want)
			}
		}
		if slices.Contains(test.list, "") {
			t.Errorf("%q has an empty entry", test.list)
		}
	}
}

func TestToolNamesHaveOneMeaning(t *testing.T) {
	for _, runtime := range All() {
		for _, tool := range runtime.Tools {
			if kind, _ := KindOf(tool.Name); kind != tool.Kind {
				t.Errorf("%s gives %s the kind %d, and an earlier runtime %d", runtime.Name, tool.Name, tool.Kind, kind)
			}
		}
	}
}

func TestHookContextIsNoPartOfAPrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		" fix it\n": "fix it",
		"<hook_context>a\nb</hook_context>\n <hook_context>c</hook_context> fix it": "fix it",
		"<hook_context>never closed":          "<hook_context>never closed",
		"see <hook_context>a</hook_context>.": "see <hook_context>a</hook_context>.",
	} {
		if got := withoutAdditions(prompt); got != want {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	}
}

func TestReadPatch(t *testing.T) {
	const patch = `*** Begin Patch
*** Add File: new.go
+*** Delete File: only text
  *** Delete File: gone.go
*** Update File: a.go
@@
 same
-old
+new
@@
+more
*** End Patch
`
	want := []Edit{
		{Path: "new.go", New: "*** Delete File: only text\n", Whole: true},
		{Path: "gone.go", Whole: true},
		{Path: "a.go", Old: "same\nold\n", New: "same\nnew\n"},
		{Path: "a.go", New: "more\n"},
	}
	if got := readPatch(patch); !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTrustStepFollowsTheRuntimesSettings(t *testing.T) {
	const codexTrust = "[projects.'/work/app']\ntrust_level = 'trusted'\n"
	tests := []struct {
		runtime  Runtime
		file     string
		settings string
		trusted  bool
	}{
		{runtime: codex(), file: ".codex/config.toml", settings: codexTrust},
		{runtime: codex(), file: ".codex/config.toml", settings: codexTrust + "[hooks.state.'/work/app/.codex/hooks.json:0']", trusted: true},
		{runtime: copilot(), file: ".copilot/config.json", settings: "// mine\n{\"trustedFolders\": [\"/work\"]}", trusted: true},
		{runtime: copilot(), file: ".copilot/config.json", settings: `{"trustedFolders": ["/work/ap"]}`},
		{runtime: gemini(), file: ".gemini/trustedFolders.json", settings: `{"/work": "TRUST_FOLDER"}`, trusted: true},
		{runtime: gemini(), file: ".gemini/trustedFolders.json", settings: `{"/work": "DO_NOT_TRUST"}`},
		{runtime: gemini(), file: ".gemini/trustedFolders.json", settings: `{broken`},
	}
	if filepath.Separator != '/' {
		t.Skip("the settings are written with Unix paths")
	}
	t.Setenv("CODEX_HOME", "")
	for _, test := range tests {
		home := t.TempDir()
		file := filepath.Join(home, test.file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(test.settings), 0o644); err != nil {
			t.Fatal(err)
		}
		step := test.runtime.TrustStep(home, "/work/app")
		if (step == alreadyTrusted) != test.trusted {
			t.Errorf("%s with %q: %s", test.runtime.Name, test.settings, step)
		}
	}
}

func TestHooksOnWindowsHaveNothingThatPowerShell5Lacks(t *testing.T) {
	call := hookCommand(codexName, PreTool)
	for _, command := range []string{
		codexHandler(call).OnWindows,
		geminiHandler(call, "windows").Command,
		cursorCommand(PreTool, "windows"),
		cursorCommand(Stop, "windows"),
	} {
		if !strings.Contains(command, "zl hook ") || strings.ContainsAny(command, "&|>") {
			t.Errorf("PowerShell 5 cannot run %q", command)
		}
	}
}
