package guard

import (
	"context"
	"encoding/json"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

const cacheFile = planning.LocalDir + "/guard-cache.json"

// settingsCache holds what Decide needs of the settings and rules, already validated.
type settingsCache struct {
	Version int `json:"version"`
	// Sources is a digest of the files that the rest was read from.
	Sources  string                 `json:"sources"`
	Settings planning.Policy        `json:"settings"`
	Rules    map[string]policy.Rule `json:"rules"`
	Reasons  map[string]string      `json:"reasons"`
}

// Open opens a project for Decide alone. Compiling schemas would take longer than all the rest,
// so settings and rules are validated only when their bytes change. While they are broken,
// the project comes with the last good ones and the error, so that the agent can still mend them.
func Open(ctx context.Context, store *planning.Store, host project.Host) (*project.Project, error) {
	p := project.New(store, git.Peek(ctx, store.Root()), host)
	cache := readCache(store)
	sources := sourcesDigest(p)
	if cache.Sources == sources {
		return cache.applyTo(p), nil
	}
	validated, err := p.Reopen()
	if err != nil {
		return cache.applyTo(p), err
	}
	cache = cacheOf(validated, sources)
	return cache.applyTo(p), store.WriteJSON(cacheFile, cache)
}

// sourcesDigest passes over what it cannot read. The digest then differs, and opening the project names the fault.
func sourcesDigest(p *project.Project) string {
	names, _ := p.RuleFiles()
	var parts []string
	for _, name := range append(names, planning.ManifestFile, planning.ConfigFile) {
		parts = append(parts, name, p.ReadText(name))
	}
	return text.Digest(parts...)
}

func readCache(store *planning.Store) settingsCache {
	var cache settingsCache
	data, err := store.Read(cacheFile)
	if err != nil || json.Unmarshal(data, &cache) != nil || cache.Version != project.LocalVersion {
		return settingsCache{}
	}
	return cache
}

func cacheOf(p *project.Project, sources string) settingsCache {
	cache := settingsCache{
		Version:  project.LocalVersion,
		Sources:  sources,
		Settings: policy.NewSnapshot(p.Settings.Policy, nil).Policy,
		Rules:    map[string]policy.Rule{},
		Reasons:  map[string]string{},
	}
	for _, rule := range p.Rules {
		cache.Rules[rule.Name] = rule.Rule
		cache.Reasons[rule.Name] = rule.Summary()
	}
	return cache
}

func (c settingsCache) applyTo(p *project.Project) *project.Project {
	var rules []policy.RuleFile
	for name, rule := range c.Rules {
		rules = append(rules, policy.RuleFile{Rule: rule, Name: name, Description: c.Reasons[name]})
	}
	return p.WithSettings(planning.Settings{Policy: c.Settings}, rules)
}
