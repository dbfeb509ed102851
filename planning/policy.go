package planning

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Policy is every setting that can change a verdict, with defaults filled in
// and spellings made uniform.
type Policy struct {
	Strict    bool              `json:"strict"`
	Checks    map[string]Check  `json:"checks,omitempty"`
	Tests     Tests             `json:"tests"`
	Coverage  Coverage          `json:"coverage,omitzero"`
	Mutation  Mutation          `json:"mutation,omitzero"`
	Shortcuts map[string]string `json:"shortcuts,omitempty"` // "off" for each rule that is
	Gates     map[string]string `json:"gates,omitempty"`     // the levels that the project has set
	Consent   Consent           `json:"consent"`
	Workflow  Autonomy          `json:"workflow"`
	Documents []string          `json:"documents,omitempty"` // folders beyond the usual ones
	Encoding  string            `json:"encoding,omitempty"`  // of text documents that are not Unicode
	IDPattern string            `json:"id_pattern,omitempty"`
	Privacy   Privacy           `json:"privacy"`
	Providers Providers         `json:"providers"`
	Licenses  Licenses          `json:"licenses"`
}

// Check is a command whose success the project takes as proof.
type Check struct {
	Run    string `json:"run"`
	Select string `json:"select,omitempty"`
	Setup  string `json:"setup,omitempty"`
	Report Report `json:"report,omitzero"`
	// Coverage is a glob for the LCOV, Cobertura or JaCoCo files that the command writes.
	Coverage string   `json:"coverage,omitempty"`
	Paths    []string `json:"paths"`
	Timeout  string   `json:"timeout"`
	Tests    bool     `json:"tests"`
}

// Report says where a check lists its tests: on stdout, unless Path is a glob.
type Report struct {
	Format string `json:"format"`
	Path   string `json:"path,omitempty"`
}

// Tests adds to the patterns that zl knows for test and harness files.
type Tests struct {
	Files        []string `json:"files,omitempty"`
	Harness      []string `json:"harness,omitempty"`
	KnownFailing []string `json:"known_failing,omitempty"`
	// Expectations is "warn" if a changed expectation is only a risk, and otherwise empty.
	Expectations string `json:"expectations,omitempty"`
}

// Coverage says how much of a change the tests must run.
type Coverage struct {
	// Threshold is a percentage of the changed, executable lines. Zero stands for all of them.
	Threshold int `json:"threshold,omitempty"`
}

// Mutation says whether every check tries mutants, and for how long.
type Mutation struct {
	Enabled bool `json:"enabled,omitempty"`
	// Budget is a duration. It is empty for the default.
	Budget string `json:"budget,omitempty"`
}

const defaultMutationBudget = 3 * time.Minute

// Limit is how long the mutants of a change may take together.
func (m Mutation) Limit() time.Duration {
	limit, _ := time.ParseDuration(m.Budget) // checked when the settings were read
	return cmp.Or(limit, defaultMutationBudget)
}

// Consent sets how well the user's word must be attested.
type Consent struct {
	Minimum string `json:"minimum"`
}

// Autonomy says how much an agent may do without being asked.
type Autonomy struct {
	Mode                      string `json:"mode"`
	AutoAdvance               bool   `json:"auto_advance"`
	SmallChangeLines          int    `json:"small_change_lines"`
	RequireExplicitUserIntent bool   `json:"require_explicit_user_intent"`
	AllowGoalAuthorization    bool   `json:"allow_goal_authorization"`
}

// Privacy says what may leave the machine.
type Privacy struct {
	NetworkPolicy      string   `json:"network_policy"`
	OfflineLock        bool     `json:"offline_lock"`
	AllowExternalRAG   bool     `json:"allow_external_rag"`
	AllowExternalTools bool     `json:"allow_external_tools"`
	AllowedHosts       []string `json:"allowed_hosts"`
	ForbiddenEnvKeys   []string `json:"forbidden_env_keys,omitempty"`
}

// Providers describes the outside programs that may read documents and code.
type Providers struct {
	RAGBackend     string            `json:"rag_backend"`
	Commands       map[string]string `json:"commands,omitempty"` // by the key that sets each
	Workspace      string            `json:"workspace"`
	APIBase        string            `json:"api_base,omitempty"`
	Vendors        []string          `json:"vendors,omitempty"`
	Models         []string          `json:"models,omitempty"`
	RequiresAPIKey bool              `json:"requires_api_key,omitempty"`
}

// Licenses lists the SPDX ids that dependencies may have, if not the usual ones.
type Licenses struct {
	Allow []string `json:"allow,omitempty"`
}

// NewCheck returns a check with the default paths and time limit.
func NewCheck(name, run string) Check {
	notTests := []string{"build", "lint", "typecheck", "vet", "fmt", "format"}
	return Check{Run: run, Paths: []string{"**"}, Timeout: "10m0s", Tests: !slices.Contains(notTests, name)}
}

// Limit is how long the check may run.
func (c Check) Limit() time.Duration {
	limit, _ := time.ParseDuration(c.Timeout) // checked when the settings were read
	return limit
}

// CheckNames lists the checks in the order in which they run.
func (p Policy) CheckNames() []string { return slices.Sorted(maps.Keys(p.Checks)) }

// Level returns block, warn or off for a gate's failures. Its risks block only where Gates itself says block.
func (p Policy) Level(gate string) string {
	if level, set := p.Gates[gate]; set {
		return level
	}
	if onlyWarns(gate) {
		return "warn"
	}
	return "block"
}

// onlyWarns reports whether a gate finds nothing worse than a risk. The list of the others is closed,
// since a new gate must block nobody who upgrades.
func onlyWarns(gate string) bool {
	blocking := []string{
		"context", "codebase", "docs", "privacy", "interaction-policy", "authorization", "acceptance", "decisions", "plan",
		"implementation", "verification", "evidence", "writeback", "integrity", "policy", "scope", "tests", "requirements",
	}
	return !slices.Contains(blocking, gate)
}
