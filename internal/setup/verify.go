package setup

import (
	"context"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

const ignoreFile = planning.Dir + "/.gitignore"

// Presence says which of some files exist.
type Presence struct {
	Files   []string `json:"-"`
	Missing []string `json:"missing"`
}

func presenceOf(p *project.Project, names ...string) Presence {
	presence := Presence{Files: names, Missing: []string{}}
	for _, name := range names {
		if !p.Store.Exists(name) {
			presence.Missing = append(presence.Missing, name)
		}
	}
	return presence
}

// Verification says whether a project is set up.
type Verification struct {
	Presence
	// LocalIgnored says that git ignores this checkout's own files.
	LocalIgnored bool
	// OwnsConfig says that the config file is zl's, and not another tool's.
	OwnsConfig bool
}

// Verify looks for what Init leaves.
func Verify(ctx context.Context, p *project.Project) Verification {
	names := []string{"AGENTS.md", planning.ManifestFile, ignoreFile}
	if !p.Store.Shared() {
		names = append(names, planning.ConfigFile, planning.Dir+"/PROJECT.md", planning.Dir+"/STATE.md")
	}
	return Verification{
		Presence:     presenceOf(p, names...),
		LocalIgnored: p.Repo.Ignores().Cover(ctx, planning.LocalDir+"/checkout.json"),
		OwnsConfig:   p.Settings.ProviderFile == planning.ConfigFile,
	}
}
