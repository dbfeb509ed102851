package project

import (
	"context"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// PolicyFiles lists the paths that a policy is read from.
func PolicyFiles() []string {
	return []string{planning.ManifestFile, planning.ConfigFile, policy.LockFile, policy.SignersFile, policy.RulesDir}
}

// DetectChecks finds the test commands of the working tree's files.
func (p *Project) DetectChecks(files git.Tree) map[string]planning.Check {
	return survey.Checks(survey.Source{Files: files, Read: p.ReadText})
}

// PresentPolicy returns the settings' policy, with the detected checks where there is no manifest.
func (p *Project) PresentPolicy(files git.Tree) planning.Policy {
	settings := p.Settings.Policy
	if !p.Settings.HasManifest {
		settings.Checks = p.DetectChecks(files)
	}
	return settings
}

// Surveyed reports whether the code base has been surveyed.
func (p *Project) Surveyed() bool {
	return p.Settings.HasManifest || p.Store.Exists(survey.StatusNote)
}

// Baseline returns settings together with the working tree's rules, signers and lock.
func (p *Project) Baseline(settings planning.Policy) (policy.Baseline, error) {
	return newBaseline(settings, p.Rules, p.Read)
}

// BaselineAt returns the policy that a commit holds. It reports false if there is no manifest, or only Zhulong's.
func (p *Project) BaselineAt(ctx context.Context, commit string) (baseline policy.Baseline, found bool, err error) {
	tree, err := p.Repo.TreeAt(ctx, commit, PolicyFiles()...)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	if tree.Get(planning.ManifestFile) == "" {
		return policy.Baseline{}, false, nil
	}
	read := p.ReaderOf(ctx, tree)
	config, _ := read(planning.ConfigFile) // ParseSettings reports a file that cannot be read
	if zhulong.Wrote(config) {
		return policy.Baseline{}, false, nil
	}
	settings, err := planning.ParseSettings(read)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	ruleFiles := tree.Filter(func(f git.File) bool { return strings.HasPrefix(f.Path, policy.RulesDir+"/") })
	rules, err := policy.ReadRules(ruleFiles.Paths(), read)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	baseline, err = newBaseline(settings.Policy, rules, read)
	if err != nil {
		return policy.Baseline{}, false, err
	}
	return baseline, true, nil
}

func newBaseline(settings planning.Policy, rules []policy.RuleFile, read func(string) ([]byte, error)) (policy.Baseline, error) {
	baseline := policy.Baseline{Settings: policy.NewSnapshot(settings, rules)}
	signers, err := policy.LoadSigners(read)
	if err != nil {
		return policy.Baseline{}, err
	}
	baseline.Settings.Signers = signers
	lock, err := policy.ReadLock(read)
	if err != nil {
		return policy.Baseline{}, err
	}
	if lock != nil {
		baseline.Lock = &lock.Snapshot
	}
	return baseline, nil
}
