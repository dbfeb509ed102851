package govern

import (
	"context"
	"encoding/json"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

const guardCacheFile = planning.LocalDir + "/guard-cache.json"

// guardCache holds what Guard needs of the settings and rules, already validated.
type guardCache struct {
	Version  int                    `json:"version"`
	Sources  string                 `json:"sources"`
	Settings planning.Policy        `json:"settings"`
	Rules    map[string]policy.Rule `json:"rules"`
	Reasons  map[string]string      `json:"reasons"`
}

// OpenToGuard opens a project for Guard alone, which runs before every tool
// call. Compiling schemas would take longer than all the rest, so settings and
// rules are validated only when their bytes change. While they are broken, the
// last good ones apply, and the agent can still mend them.
func OpenToGuard(ctx context.Context, store *planning.Store) (*Project, error) {
	p := &Project{Store: store, Repo: git.Peek(ctx, store.Root())}
	names, _ := p.ruleFiles() // load will name the fault
	var sources []string
	for _, name := range append(names, planning.ManifestFile, planning.ConfigFile) {
		sources = append(sources, name, p.ReadText(name))
	}
	var cache guardCache
	if data, err := store.Read(guardCacheFile); err != nil || json.Unmarshal(data, &cache) != nil || cache.Version != localVersion {
		cache = guardCache{}
	}
	var problem error
	if digest := text.Digest(sources...); cache.Sources != digest {
		if problem = p.load(); problem == nil {
			cache = guardCache{localVersion, digest, policy.NewSnapshot(p.Settings.Policy, nil).Policy, map[string]policy.Rule{}, map[string]string{}}
			for _, rule := range p.Rules {
				cache.Rules[rule.Name], cache.Reasons[rule.Name] = rule.Rule, rule.Summary()
			}
			problem = store.WriteJSON(guardCacheFile, cache)
		}
	}
	p.Settings.Policy, p.Rules = cache.Settings, nil
	for name, rule := range cache.Rules {
		p.Rules = append(p.Rules, policy.RuleFile{Rule: rule, Name: name, Description: cache.Reasons[name]})
	}
	return p, problem
}
