package toolchain

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

type cargo struct{}

func (cargo) Name() string { return "cargo" }

func (cargo) Conventions() Conventions {
	return Conventions{
		TestNames:    []TestNames{{Languages: []string{"Rust"}, Folders: []string{"tests"}}},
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
			// Cargo would test only the root's own package.
			manifest := folder.read("Cargo.toml")
			if containsAll(manifest, "[workspace]", "[package]", "members") && !strings.Contains(manifest, "default-members") {
				return "cargo test --workspace"
			}
			return "cargo test"
		},
	}
}

// CleanEnv keeps snapshot libraries from writing what they should compare with.
func (cargo) CleanEnv(_ context.Context, project Project, env Env) Env {
	if !project.HasExtension(".rs") {
		return env
	}
	return withoutVariables(env, "INSTA_UPDATE", "INSTA_FORCE_PASS", "INSTA_FORCE_UPDATE", "UPDATE_EXPECT", "TRYBUILD", "TRYCMD", "SNAPSHOTS")
}

// Prepare has Cargo start each test binary and rustdoc through a wrapper, which records them one by one.
func (c cargo) Prepare(plan *Plan) error {
	if !plan.mayReach(Paths{Names: []string{"Cargo.toml"}}, "cargo") {
		return nil
	}
	scratch, err := plan.Scratch(c)
	if err != nil {
		return err
	}
	plan.readCalls(scratch, readCargoCall)
	return errors.Join(
		plan.wrap(scratch, "cargo.sh", "cargo"),
		writeWrapper(scratch, "cargo-binary", "cargo-binary.sh"),
		writeWrapper(scratch, "cargo-rustdoc", "cargo-rustdoc.sh"),
	)
}

// PrepareReplay keeps what Cargo builds between replays, and apart from the user's build.
func (cargo) PrepareReplay(_ context.Context, replay *Replay) {
	if !replay.ForWork {
		replay.Env = replay.Env.With("CARGO_TARGET_DIR", filepath.Join(replay.CacheDir, "cargo"))
	}
}

var cargoTestsOff = text.Pattern(`(?m)^(autotests|test|doctest|harness)\s*=\s*false.*$`)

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
