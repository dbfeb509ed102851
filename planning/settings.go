package planning

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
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
	// NewProject says that zl init found no code to speak of.
	NewProject bool
	// MapProvider is builtin, graphify, or empty if the settings do not say.
	MapProvider string
	Design      Design
	// Contradictions lists where the settings disagree about autonomy.
	Contradictions []string

	hasProfile bool
}

// Design is what the manifest says about user interfaces.
type Design struct {
	Strategy string `json:"strategy"`
	Taste    string `json:"taste"`
}

type manifest struct {
	providerKeys
	Design  Design `json:"frontend_design"`
	Project struct {
		Name string `json:"name"`
		Mode string `json:"mode"`
	} `json:"project"`
	Checks map[string]struct {
		Check
		Tests *bool `json:"tests"`
	} `json:"checks"`
	Commands map[string]string `json:"commands"`
	Tests    Tests             `json:"tests"`
	Gates    map[string]string `json:"gates"`
	Consent  Consent           `json:"consent"`
	Workflow autonomyKeys      `json:"workflow"`
	Licenses Licenses          `json:"licenses"`
	Trace    struct {
		IDPattern string `json:"id_pattern"`
	} `json:"trace"`
}

type config struct {
	providerKeys
	Mode     string       `json:"mode"`
	Workflow autonomyKeys `json:"workflow"`
}

// Settings reads the working tree's settings.
func (s *Store) Settings() (Settings, error) {
	return ParseSettings(func(name string) ([]byte, error) { return datafile.Read(s.Path(name)) })
}

// ParseSettings reads settings through read, which returns fs.ErrNotExist for an absent file.
func ParseSettings(read func(name string) ([]byte, error)) (Settings, error) {
	var m manifest
	var c config
	settings := Settings{ProviderFile: ManifestFile}
	manifestFile, err := parseIfPresent(read, ManifestFile)
	if manifestFile != nil {
		settings.HasManifest = true
		err = manifestFile.Decode("manifest", &m)
	}
	if err != nil {
		return Settings{}, err
	}
	providers := m.providerKeys
	configFile, err := parseIfPresent(read, ConfigFile)
	if configFile != nil && err == nil {
		err = misspeltOwner(configFile)
	}
	if err == nil && configFile != nil && configFile.Has("document_policy") {
		err = configFile.Decode("config", &c)
		providers, settings.ProviderFile = c.providerKeys, ConfigFile
	}
	if err != nil {
		return Settings{}, err
	}
	if settings.ProviderFile == ConfigFile && m.DocumentPolicy != "" && m.DocumentPolicy != c.DocumentPolicy {
		return Settings{}, manifestFile.Invalid([]string{"document_policy"}, "says %s, but %s says %s; keep one", m.DocumentPolicy, ConfigFile, c.DocumentPolicy)
	}
	settings.Name, settings.hasProfile = m.Project.Name, providers.ExecutionBudget.Profile != ""
	settings.MapProvider, settings.Design = cmp.Or(providers.CodeMap.provider(), m.CodeMap.provider()), m.Design
	settings.NewProject, settings.Policy = m.Project.Mode == "new", providers.policy()
	if _, err := htmlindex.Get(cmp.Or(settings.Policy.Encoding, "utf-8")); err != nil {
		file := map[string]*datafile.File{ManifestFile: manifestFile, ConfigFile: configFile}[settings.ProviderFile]
		return Settings{}, file.Invalid([]string{"spec_context", "encoding"}, "is no known encoding; use one such as shift_jis, euc-jp, gb18030 or windows-1252")
	}
	settings.Policy.Workflow, settings.Contradictions = autonomy(m.Workflow, c)
	if err := m.apply(&settings.Policy, manifestFile); err != nil {
		return Settings{}, err
	}
	return settings, nil
}

// misspeltOwner keeps a slip in document_policy from passing zl's config.json off as another tool's.
func misspeltOwner(config *datafile.File) error {
	for _, key := range config.Keys() {
		if !config.Has("document_policy") && levenshtein.Distance(strings.ToLower(key), "document_policy", nil) <= 2 {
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

func (m manifest) apply(p *Policy, file *datafile.File) error {
	p.Tests = Tests{m.Tests.Files, m.Tests.Harness, asSet(m.Tests.KnownFailing)}
	p.Consent.Minimum = cmp.Or(m.Consent.Minimum, "asserted")
	p.Licenses.Allow, p.IDPattern = asSet(m.Licenses.Allow), m.Trace.IDPattern
	if _, err := regexp.Compile(p.IDPattern); err != nil {
		return file.Invalid([]string{"trace", "id_pattern"}, "%v", err)
	}
	maps.DeleteFunc(m.Gates, func(gate, level string) bool { return level == Policy{}.Level(gate) })
	p.Gates, p.Checks = m.Gates, map[string]Check{}
	for _, name := range []string{"build", "test", "lint", "typecheck"} {
		if run := strings.TrimSpace(m.Commands[name]); run != "" {
			p.Checks[name] = NewCheck(name, run)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Checks)) {
		written := m.Checks[name]
		check := NewCheck(name, strings.TrimSpace(written.Run))
		check.Select, check.Setup, check.Report = strings.TrimSpace(written.Select), strings.TrimSpace(written.Setup), written.Report
		check.Tests = *cmp.Or(written.Tests, &check.Tests)
		if written.Paths != nil {
			check.Paths = written.Paths
		}
		limit, err := time.ParseDuration(cmp.Or(written.Timeout, check.Timeout))
		if err != nil || limit <= 0 {
			return file.Invalid([]string{"checks", name, "timeout"}, "must be a duration above zero, such as 10m")
		}
		check.Timeout = limit.String()
		if check.Report.Path != "" && !glob.Valid(check.Report.Path) {
			return file.Invalid([]string{"checks", name, "report", "path"}, "is not a valid pattern inside the project")
		}
		if err := validPatterns(file, check.Paths, "checks", name, "paths"); err != nil {
			return err
		}
		p.Checks[name] = check
	}
	return cmp.Or(validPatterns(file, p.Tests.Files, "tests", "files"), validPatterns(file, p.Tests.Harness, "tests", "harness"))
}

func validPatterns(file *datafile.File, patterns []string, keys ...string) error {
	for i, pattern := range patterns {
		if !glob.Valid(pattern) {
			return file.Invalid(append(keys, strconv.Itoa(i)), "%q is not a valid pattern inside the project", pattern)
		}
	}
	return nil
}

func asSet(items []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(items))), func(item string) bool { return item == "" })
}

type autonomyKeys struct {
	Mode                      string `json:"mode"`
	DefaultMode               string `json:"default_mode"`
	AutoAdvance               *bool  `json:"auto_advance"`
	SmallChangeLines          *int   `json:"small_change_lines"`
	RequireExplicitUserIntent *bool  `json:"require_explicit_user_intent"`
	AllowGoalAuthorization    *bool  `json:"allow_goal_authorization"`
}

// autonomy joins the two files' workflow keys. config.json wins, and a disagreement is reported.
func autonomy(m autonomyKeys, c config) (Autonomy, []string) {
	synonyms := map[string]string{"bounded": "bounded_autonomous", "automatic": "autonomous", "fully_autonomous": "autonomous"}
	configMode := cmp.Or(c.Workflow.DefaultMode, c.Mode)
	configMode, manifestMode := cmp.Or(synonyms[configMode], configMode), cmp.Or(synonyms[m.Mode], m.Mode)
	a := Autonomy{
		Mode:                      cmp.Or(configMode, manifestMode, "interactive"),
		AutoAdvance:               *cmp.Or(c.Workflow.AutoAdvance, m.AutoAdvance, new(false)),
		SmallChangeLines:          *cmp.Or(m.SmallChangeLines, new(50)),
		RequireExplicitUserIntent: *cmp.Or(c.Workflow.RequireExplicitUserIntent, m.RequireExplicitUserIntent, new(true)),
		AllowGoalAuthorization:    *cmp.Or(c.Workflow.AllowGoalAuthorization, m.AllowGoalAuthorization, new(true)),
	}
	var contradictions []string
	if manifestMode != "" && manifestMode != a.Mode {
		contradictions = append(contradictions, fmt.Sprintf("the mode is %s in config.json and %s in the manifest", a.Mode, manifestMode))
	}
	if m.AutoAdvance != nil && *m.AutoAdvance != a.AutoAdvance {
		contradictions = append(contradictions, "auto_advance differs between config.json and the manifest")
	}
	if a.Mode == "interactive" && a.AutoAdvance {
		contradictions = append(contradictions, "auto_advance is on in interactive mode")
	}
	return a, contradictions
}
