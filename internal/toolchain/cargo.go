package toolchain

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/toolchain/report"
)

type cargo struct{}

func (cargo) Name() string { return "cargo" }

func (cargo) Conventions() Conventions {
	return Conventions{
		Harness:      Paths{Names: []string{"Cargo.toml", "nextest.toml"}, Endings: []string{".cargo/config.toml"}},
		Output:       Paths{Folders: []string{"target"}},
		BuildFolders: []string{"target"},
		Messages:     report.Dialect{BuildErrors: []string{"could not compile"}},
	}
}

func (cargo) Detection() Detection {
	return Detection{
		Label:   "cargo",
		Markers: []string{"Cargo.toml"},
		Command: func(folder Folder) string {
			if !folder.has("Cargo.toml") {
				return ""
			}
			return "cargo test"
		},
	}
}

// PrepareReplay keeps what Cargo builds between replays, and apart from the user's build.
func (cargo) PrepareReplay(_ context.Context, replay *Replay) {
	replay.Env = replay.Env.With("CARGO_TARGET_DIR", filepath.Join(replay.CacheDir, "cargo"))
}

var cargoTestsOff = lazyPattern(`(?m)^(autotests|test|doctest|harness)\s*=\s*false.*$`)

// RestoreSettings also drops a switch that turns tests off, unless the old file had it too.
func (cargo) RestoreSettings(file SettingsFile) (string, bool) {
	if file.Name != "Cargo.toml" {
		return "", false
	}
	restored := copyParts(file.Old, file.New, sectionsNamed("test"), "")
	restored = cargoTestsOff().ReplaceAllStringFunc(restored, func(line string) string {
		if strings.Contains(file.Old, line) {
			return line
		}
		return ""
	})
	return restored, true
}
