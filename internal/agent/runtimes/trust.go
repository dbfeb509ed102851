package runtimes

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/zl/zl/internal/text"
)

// alreadyTrusted is the step that is left when a runtime trusts the project and its hooks.
const alreadyTrusted = "start a new session in the project's root"

// readTrust fills settings from a runtime's own file. Only advice depends on the result,
// so a file that is missing or broken counts as trusting nothing.
func readTrust(name string, unmarshal func([]byte, any) error, settings any) {
	data, err := os.ReadFile(name)
	if err != nil {
		return
	}
	_ = unmarshal([]byte(text.Decode(data)), settings)
}

// unmarshalLooseJSON reads JSON that may have comments and trailing commas.
func unmarshalLooseJSON(data []byte, into any) error {
	plain, err := hujson.Standardize(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

// contains reports whether name is folder or lies below it.
func contains(folder, name string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(relative)
}
