package migrate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

func planSettings(ctx context.Context, p *project.Project) ([]Step, error) {
	if !p.AwaitsMigration() {
		return nil, nil
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	detected := p.DetectChecks(worktree.Files)
	steps := append([]Step{initStep(detected)}, checkSteps(p.Settings.Policy.Checks, detected)...)
	if codemap.MapProvider(p) == codemap.Graphify && !codemap.HasImportedMap(p) {
		steps = append(steps, builtinMapStep())
	}
	offline, err := zhulong.OfflineLocked(p.Store)
	if err != nil {
		return nil, err
	}
	if offline && !p.Settings.Policy.Privacy.OfflineLock {
		steps = append(steps, Step{
			Subject:   "settings",
			Detail:    "turn the offline lock on in config.json",
			originals: []string{planning.ConfigFile},
			run:       func(_ context.Context, p *project.Project) error { return p.Store.SetOfflineLock(true) },
		})
	}
	return steps, nil
}

func initStep(detected map[string]planning.Check) Step {
	return Step{
		Subject:   "settings",
		Detail:    "add zl's block to AGENTS.md, and write the files of zl init that are missing",
		originals: []string{"AGENTS.md"},
		run: func(_ context.Context, p *project.Project) error {
			_, err := p.Store.Init(planning.Setup{
				Name:     cmp.Or(p.Settings.Name, "project"),
				Template: "brownfield-monorepo",
				Mode:     "existing",
				RAG:      "none",
				Checks:   detected,
			})
			return err
		},
	}
}

// checkSteps declares the detected test commands, unless the project has one of its own.
func checkSteps(declared, detected map[string]planning.Check) []Step {
	if len(declared) == 0 && len(detected) == 0 {
		const notice = "no test command was detected; " +
			"a running workflow can be proven only if checks.test.run is in the manifest before it is migrated"
		return []Step{{Subject: "settings", Detail: notice}}
	}
	for _, check := range declared {
		if check.Tests {
			return nil
		}
	}
	var steps []Step
	for _, name := range slices.Sorted(maps.Keys(detected)) {
		check := detected[name]
		if _, taken := declared[name]; taken || !check.Tests {
			continue
		}
		steps = append(steps, Step{
			Subject:   "settings",
			Detail:    "declare the check " + name + ": " + check.Run,
			originals: []string{planning.ManifestFile},
			run:       func(_ context.Context, p *project.Project) error { return declareCheck(p, name, check) },
		})
	}
	return steps
}

func declareCheck(p *project.Project, name string, check planning.Check) error {
	if err := setKey(p, planning.ManifestFile, check.Run, "checks", name, "run"); err != nil {
		return err
	}
	if check.Select == "" {
		return nil
	}
	return setKey(p, planning.ManifestFile, check.Select, "checks", name, "select")
}

func builtinMapStep() Step {
	return Step{
		Subject:   "settings",
		Detail:    "use the built-in code map, as Graphify has made none",
		originals: []string{planning.ConfigFile},
		run: func(_ context.Context, p *project.Project) error {
			if err := setKey(p, planning.ConfigFile, codemap.Builtin, "code_map", "provider"); err != nil {
				return err
			}
			return setKey(p, planning.ConfigFile, true, "code_map", "enabled")
		},
	}
}

// planHandover keeps Zhulong's active workflow and grant active, and marks the project as zl's.
func planHandover(_ context.Context, p *project.Project) ([]Step, error) {
	if !p.AwaitsMigration() {
		return nil, nil
	}
	workflowID, err := zhulong.Active(p.Store, zhulong.ActiveWorkflow)
	if err != nil {
		return nil, err
	}
	grantID, err := zhulong.Active(p.Store, zhulong.ActiveGrant)
	if err != nil {
		return nil, err
	}
	return []Step{{
		Subject:   "settings",
		Detail:    "keep the active workflow and grant, and mark the project as zl's",
		originals: []string{planning.ConfigFile, zhulong.ActiveWorkflow, zhulong.ActiveGrant},
		run:       func(ctx context.Context, p *project.Project) error { return handOver(ctx, p, workflowID, grantID) },
	}}, nil
}

// handOver is needed even where a teammate's commit has brought the migrated records.
func handOver(ctx context.Context, p *project.Project, workflowID, grantID string) error {
	w, err := checkout.OpenIfPresent(p, workflowID)
	if err != nil {
		return err
	}
	if w != nil && !w.Ended() {
		if err := checkout.Activate(ctx, p, w); err != nil {
			return err
		}
	}
	if err := checkout.Edit(p, func(state *checkout.State) { state.Grant = cmp.Or(state.Grant, grantID) }); err != nil {
		return err
	}
	if err := setKey(p, planning.ConfigFile, 1, "version"); err != nil {
		return err
	}
	if err := remove(p, zhulong.ActiveWorkflow); err != nil {
		return err
	}
	return remove(p, zhulong.ActiveGrant)
}

// setKey sets one value in a settings file, if there is such a file.
func setKey[V string | bool | int](p *project.Project, name string, value V, keys ...string) error {
	data, err := p.Store.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	edited, err := datafile.Set(name, data, keys, value)
	if err != nil {
		return err
	}
	return p.Store.Write(name, edited)
}
