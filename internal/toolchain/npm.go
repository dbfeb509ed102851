package toolchain

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

// npm is what the JavaScript runners share: Node, package.json, and its scripts under npm, pnpm or yarn.
type npm struct{}

func (npm) Name() string { return "npm" }

var nodeMissingName = text.Pattern(`TypeError: .* is not a (?:function|constructor)\s+at [^\n]*?([^\s(:]+):\d+`)

func (npm) Conventions() Conventions {
	return Conventions{
		Harness:      Paths{Names: []string{"package.json", ".npmrc", "pnpm-workspace.yaml", ".yarnrc", ".yarnrc.yml"}},
		Interpreters: []string{"node"},
		Artefacts:    Paths{Folders: []string{".nyc_output"}},
		Output:       Paths{Extensions: []string{".tsbuildinfo"}},
		DependencyLists: []DependencyList{
			{File: "package-lock.json", Install: "npm ci"},
			{File: "pnpm-lock.yaml", Install: "{ command -v pnpm || npm install -g pnpm; } && pnpm install --frozen-lockfile"},
			{File: "yarn.lock", Install: "npm install -g --force corepack && corepack enable && yarn install"},
			{File: "bun.lock", Install: "npm install -g bun && bun install --frozen-lockfile"},
		},
		DependencyFolders: []string{"node_modules", ".yarn", "bower_components"},
		BuildFolders:      []string{".next", ".turbo"},
		Messages: report.Dialect{
			BuildErrors: []string{
				"error TS",
				"SyntaxError",
				"Cannot find module",
				"ERR_MODULE_NOT_FOUND",
				"does not provide an export named",
				"Missing script",
			},
			MissingNames:   []report.Pattern{nodeMissingName},
			LibraryFolders: []string{"node_modules"},
		},
	}
}

func (npm) Detection() Detection {
	return Detection{Label: "node", Markers: []string{"package.json"}, Command: npmTestCommand}
}

func npmTestCommand(folder Folder) string {
	var manifest struct {
		PackageManager string `json:"packageManager"`
		Scripts        struct {
			Test string `json:"test"`
		} `json:"scripts"`
	}
	if json.Unmarshal([]byte(folder.read("package.json")), &manifest) != nil {
		return ""
	}
	if script := manifest.Scripts.Test; script == "" || strings.Contains(script, "no test specified") {
		return ""
	}
	uses := func(manager, lockFile string) bool {
		return folder.has(lockFile) || folder.At("").has(lockFile) || strings.HasPrefix(manifest.PackageManager, manager)
	}
	switch {
	case uses("pnpm", "pnpm-lock.yaml"):
		return "pnpm test"
	case uses("yarn", "yarn.lock"):
		return "yarn test"
	case uses("bun", "bun.lock") || uses("bun", "bun.lockb"):
		return "bun run test"
	}
	return "npm test"
}

func (npm) RestoreSettings(file SettingsFile) (string, bool) {
	if file.Name != "package.json" {
		return "", false
	}
	return restorePackageJSON(file.Old, file.New), true
}

func restorePackageJSON(before, after string) string {
	var old, current map[string]json.RawMessage
	if json.Unmarshal([]byte(before), &old) != nil || json.Unmarshal([]byte(after), &current) != nil || current == nil {
		return after
	}
	changed := false
	for _, key := range []string{"scripts", "workspaces", "config", "jest", "mocha", "ava", "tap", "vitest", "c8", "nyc"} {
		value := old[key]
		if key == "scripts" {
			value = keepAddedScripts(value, current[key])
		}
		changed = changed || !sameJSON(value, current[key])
		if value == nil {
			delete(current, key)
		} else {
			current[key] = value
		}
	}
	merged, err := json.MarshalIndent(current, "", "  ")
	if !changed || err != nil {
		return after
	}
	return string(merged)
}

// sameJSON takes an absent value for null.
func sameJSON(a, b json.RawMessage) bool {
	var first, second any
	_ = json.Unmarshal(a, &first)
	_ = json.Unmarshal(b, &second)
	return reflect.DeepEqual(first, second)
}

// keepAddedScripts leaves new scripts in, since the old ones cannot call them.
// A pre or post script is called by its name alone, so it goes.
func keepAddedScripts(before, after json.RawMessage) json.RawMessage {
	var scripts, old map[string]string
	if json.Unmarshal(after, &scripts) != nil || scripts == nil {
		return before
	}
	_ = json.Unmarshal(before, &old) // the old file may have had no scripts
	for name, script := range old {
		scripts[name] = script
		for _, hook := range []string{"pre" + name, "post" + name} {
			if _, had := old[hook]; !had {
				delete(scripts, hook)
			}
		}
	}
	merged, _ := json.Marshal(scripts) // strings always marshal
	return merged
}
