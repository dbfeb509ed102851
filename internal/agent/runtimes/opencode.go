package runtimes

import (
	"cmp"
	_ "embed"
	"errors"
	"os"
	"strings"

	"github.com/zl/zl/internal/base/jsonedit"
)

// OpenCode has no hook commands. Its plugin calls zl in the common dialect.
//
//go:embed opencode_plugin.js
var openCodePlugin string

func openCode() Runtime {
	return Runtime{
		Name:        "opencode",
		Synonyms:    []string{"open-code"},
		Project:     Files{Skills: sharedSkills, Hooks: ".opencode/plugins/zl.js", MCP: "opencode.json"},
		User:        openCodeUserFiles,
		OtherSkills: []string{".opencode/skills"},
		Hooks:       func() []Editor { return []Editor{pluginFile(openCodePlugin)} },
		MCP: jsonedit.Entry{
			In:    []string{"mcp"},
			Key:   "zl",
			Value: openCodeServer{Type: "local", Command: []string{"zl", "mcp"}, Timeout: suiteSeconds * 1000},
		},
		TrustStep:      func(_, _ string) string { return alreadyTrusted },
		AgentVariables: []string{"OPENCODE"},
		Tools: []Tool{
			{Name: "bash", Kind: Runs},
			{Name: "write", Kind: Creates},
			{Name: "edit", Kind: Edits},
			{Name: "multiedit", Kind: Edits},
			{Name: "patch", Kind: Edits},
			{Name: "apply_patch", Kind: Edits},
		},
		Decode:   decodeCommon,
		Answer:   answerCommon,
		TellUser: tellUserCommon,
	}
}

func openCodeUserFiles(home string) Files {
	dir := cmp.Or(os.Getenv("OPENCODE_CONFIG_DIR"), cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config")+"/opencode")
	return Files{Skills: home + "/" + sharedSkills, Hooks: dir + "/plugins/zl.js", MCP: dir + "/opencode.json"}
}

type openCodeServer struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
	Timeout int      `json:"timeout"`
}

// pluginFile is the Editor of a script that is all zl's. Its first line says so.
type pluginFile string

func (p pluginFile) Has(content string) bool {
	heading, _, _ := strings.Cut(string(p), "\n")
	return strings.Contains(content, heading)
}

func (p pluginFile) Add(content string) (string, error) {
	if content != "" && !p.Has(content) {
		return "", errors.New("it is someone else's plugin")
	}
	return string(p), nil
}

func (p pluginFile) Remove(content string) (string, error) {
	return strings.Replace(strings.ReplaceAll(content, "\r\n", "\n"), string(p), "", 1), nil
}
