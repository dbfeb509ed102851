package planning

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/zl/zl/internal/base/datafile"
)

// Settings is what the manifest and config.json say together.
type Settings struct {
	Policy Policy
	Name   string
	// HasManifest is false in a project that never saw zl init.
	HasManifest bool
	// ProviderFile holds the document and privacy keys. It is the manifest
	// where config.json is absent or belongs to another tool.
	ProviderFile string
	// GuardOff says that agents are held to nothing outside a workflow.
	GuardOff bool
	// NewProject says that zl init found no code to speak of.
	NewProject bool
	// MapProvider is builtin, graphify, or empty if the settings do not say.
	MapProvider string
	Design      Design
	// Contradictions lists where the settings disagree about autonomy.
	Contradictions []string

	hasProfile bool
	// graphRAGDecides says that graphrag.mode overrules rag_backend.
	graphRAGDecides bool
}

// Design is what the manifest says about user interfaces.
type Design struct {
	Strategy string `json:"strategy"`
	Taste    string `json:"taste"`
}

// config is .planning/config.json as it was written.
type config struct {
	providerKeys
	Mode     string       `json:"mode"`
	Workflow autonomyKeys `json:"workflow"`

	// file is nil if config.json is absent or belongs to another tool.
	file *datafile.File
}

// Settings reads the working tree's settings.
func (s *Store) Settings() (Settings, error) {
	return ParseSettings(func(name string) ([]byte, error) { return datafile.Read(s.Path(name)) })
}

// ParseSettings reads settings through read, which returns fs.ErrNotExist for an absent file.
func ParseSettings(read func(name string) ([]byte, error)) (Settings, error) {
	m, err := readManifest(read)
	if err != nil {
		return Settings{}, err
	}
	c, err := readConfig(read)
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{
		Name:         m.Project.Name,
		HasManifest:  m.file != nil,
		ProviderFile: ManifestFile,
		NewProject:   m.Project.Mode == "new",
		GuardOff:     m.Guard == "off",
		Design:       m.Design,
	}
	providers := m.providerKeys
	providerFile := m.file
	if c.file != nil {
		if err := m.checkNotOverruled(c); err != nil {
			return Settings{}, err
		}
		providers = c.providerKeys
		providerFile = c.file
		settings.ProviderFile = ConfigFile
	}
	settings.hasProfile = providers.ExecutionBudget.Profile != ""
	settings.graphRAGDecides = providers.graphRAGDecides()
	settings.MapProvider = cmp.Or(providers.CodeMap.provider(), m.CodeMap.provider())
	settings.Policy = providers.policy()
	if _, err := htmlindex.Get(cmp.Or(settings.Policy.Encoding, "utf-8")); err != nil {
		return Settings{}, providerFile.Invalid([]string{"spec_context", "encoding"},
			"is no known encoding; use one such as shift_jis, euc-jp, gb18030 or windows-1252")
	}
	settings.Policy.Workflow = autonomy(m.Workflow, c)
	settings.Contradictions = contradictions(m.Workflow, c)
	if err := m.apply(&settings.Policy); err != nil {
		return Settings{}, err
	}
	return settings, nil
}

func readConfig(read func(string) ([]byte, error)) (config, error) {
	file, err := parseIfPresent(read, ConfigFile)
	if err != nil || file == nil {
		return config{}, err
	}
	if !file.Has("document_policy") {
		return config{}, checkNotMisspelt(file)
	}
	c := config{file: file}
	if err := file.Decode("config", &c); err != nil {
		return config{}, err
	}
	return c, nil
}

// checkNotMisspelt keeps a slip in document_policy from passing zl's config.json off as another tool's.
func checkNotMisspelt(config *datafile.File) error {
	for _, key := range config.Keys() {
		if levenshtein.Distance(strings.ToLower(key), "document_policy", nil) <= 2 {
			return config.Invalid([]string{key}, "should be document_policy, with the value reference or strict")
		}
	}
	return nil
}

func parseIfPresent(read func(string) ([]byte, error), name string) (*datafile.File, error) {
	data, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return datafile.Parse(name, data)
}

// asSet sorts items, and leaves out empty and repeated ones.
func asSet(items []string) []string {
	set := slices.Compact(slices.Sorted(slices.Values(items)))
	return slices.DeleteFunc(set, func(item string) bool { return item == "" })
}
