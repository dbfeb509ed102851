package runtimepacks

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/zl/zl/internal/text"
)

// TrustStep names what the user must do before the runtime will run a project's
// hooks, going by the runtime's own settings in home.
func (r Runtime) TrustStep(home, root string) string {
	read := func(name string) []byte {
		data, _ := os.ReadFile(name) // without the file, nothing is trusted
		return []byte(text.Decode(data))
	}
	readJSON := func(name string, into any) {
		if plain, err := hujson.Standardize(read(name)); err == nil {
			_ = json.Unmarshal(plain, into)
		}
	}
	covers := func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			inside, err := filepath.Rel(folder, root)
			return err == nil && filepath.IsLocal(inside)
		})
	}
	switch r.Name {
	case codex:
		var config struct {
			Projects map[string]struct {
				TrustLevel string `toml:"trust_level"`
			}
			Hooks struct{ State map[string]struct{} }
		}
		_ = toml.Unmarshal(read(filepath.Join(codexHome(home), "config.toml")), &config)
		approved := slices.ContainsFunc(slices.Collect(maps.Keys(config.Hooks.State)), func(key string) bool { return strings.HasPrefix(key, filepath.Join(root, r.project.hooks)) })
		if config.Projects[root].TrustLevel != "trusted" {
			return "start Codex here and trust the project, then approve zl's hooks with /hooks"
		} else if !approved {
			return "approve zl's hooks with /hooks in Codex, which skips unapproved hooks silently"
		}
	case gemini:
		var folders map[string]string
		readJSON(filepath.Join(home, ".gemini", "trustedFolders.json"), &folders)
		if maps.DeleteFunc(folders, func(_, trust string) bool { return trust == "DO_NOT_TRUST" }); !covers(slices.Collect(maps.Keys(folders))) {
			return "start Gemini CLI in the project's root and trust the folder"
		}
	case copilot:
		var config struct{ TrustedFolders []string }
		if readJSON(filepath.Join(home, ".copilot", "config.json"), &config); !covers(config.TrustedFolders) {
			return "start Copilot CLI here and trust the folder; it skips hooks silently until then"
		}
	default:
		return "start Claude Code in the project's root, not in a subfolder, and accept its trust dialog"
	}
	return "start a new session in the project's root"
}
