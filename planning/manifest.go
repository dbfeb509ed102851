package planning

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
)

// manifest is project.manifest.yml as it was written.
type manifest struct {
	providerKeys
	Design  Design `json:"frontend_design"`
	Project struct {
		Name string `json:"name"`
		Mode string `json:"mode"`
	} `json:"project"`
	Guard     string               `json:"guard"`
	Checks    map[string]checkKeys `json:"checks"`
	Commands  map[string]string    `json:"commands"`
	Tests     Tests                `json:"tests"`
	Coverage  Coverage             `json:"coverage"`
	Mutation  Mutation             `json:"mutation"`
	Shortcuts map[string]string    `json:"shortcuts"`
	Gates     map[string]string    `json:"gates"`
	Consent   Consent              `json:"consent"`
	Workflow  autonomyKeys         `json:"workflow"`
	Licenses  Licenses             `json:"licenses"`
	Trace     struct {
		IDPattern string `json:"id_pattern"`
	} `json:"trace"`

	// file is nil if the project has no manifest.
	file *datafile.File
}

type checkKeys struct {
	Check
	Tests *bool `json:"tests"`
}

func readManifest(read func(string) ([]byte, error)) (manifest, error) {
	file, err := parseIfPresent(read, ManifestFile)
	if err != nil || file == nil {
		return manifest{}, err
	}
	m := manifest{file: file}
	if err := file.Decode("manifest", &m); err != nil {
		return manifest{}, err
	}
	return m, nil
}

// fromZhulong reports whether Zhulong wrote the manifest. Such a one is full of keys
// that only described the project, and it must keep opening as it is.
func (m manifest) fromZhulong() bool {
	ownSections := []string{"execution_runtime", "command_facade", "evidence_loop", "knowledge", "subsystems"}
	return slices.ContainsFunc(ownSections, func(key string) bool { return m.file.Has(key) })
}

// apply puts the keys that only the manifest has into p.
func (m manifest) apply(p *Policy) error {
	if _, err := regexp.Compile(m.Trace.IDPattern); err != nil {
		return m.file.Invalid([]string{"trace", "id_pattern"}, "%v", err)
	}
	checks, err := m.checks()
	if err != nil {
		return err
	}
	if err := m.checkPatterns(m.Tests.Files, "tests", "files"); err != nil {
		return err
	}
	if err := m.checkPatterns(m.Tests.Harness, "tests", "harness"); err != nil {
		return err
	}
	p.Checks = checks
	p.Tests = Tests{Files: m.Tests.Files, Harness: m.Tests.Harness, KnownFailing: asSet(m.Tests.KnownFailing)}
	if m.Tests.Expectations == "warn" { // the default stays out of the policy, and so out of its hash
		p.Tests.Expectations = m.Tests.Expectations
	}
	p.Gates = m.levels()
	p.Consent.Minimum = cmp.Or(m.Consent.Minimum, "asserted")
	p.Licenses.Allow = asSet(m.Licenses.Allow)
	p.IDPattern = m.Trace.IDPattern
	return m.applyProofs(p)
}

// applyProofs leaves each default out of the policy, and so out of its hash.
func (m manifest) applyProofs(p *Policy) error {
	const everyLine = 100
	if m.Coverage.Threshold != everyLine {
		p.Coverage = m.Coverage
	}
	p.Shortcuts = maps.Clone(m.Shortcuts)
	maps.DeleteFunc(p.Shortcuts, func(_, state string) bool { return state != "off" })
	p.Mutation.Enabled = m.Mutation.Enabled
	budget, err := time.ParseDuration(cmp.Or(m.Mutation.Budget, defaultMutationBudget.String()))
	if err != nil || budget <= 0 {
		return m.file.Invalid([]string{"mutation", "budget"}, "must be a duration above zero, such as 5m")
	}
	if budget != defaultMutationBudget {
		p.Mutation.Budget = budget.String()
	}
	return nil
}

// levels returns the gate levels that say something. block always does, since it makes a gate's risks
// block as well. warn says nothing about a gate that only ever warns.
func (m manifest) levels() map[string]string {
	levels := maps.Clone(m.Gates)
	maps.DeleteFunc(levels, func(gate, level string) bool { return level == "warn" && onlyWarns(gate) })
	return levels
}

func (m manifest) checks() (map[string]Check, error) {
	checks := map[string]Check{}
	for _, name := range slices.Sorted(maps.Keys(m.Checks)) {
		check, err := m.check(name)
		if err != nil {
			return nil, err
		}
		checks[name] = check
	}
	for _, name := range slices.Sorted(maps.Keys(m.Commands)) {
		run := strings.TrimSpace(m.Commands[name])
		declared, isDeclared := checks[name]
		isCheck := slices.Contains([]string{"build", "test", "lint", "typecheck"}, name)
		switch {
		case run == "" || run == declared.Run:
		case isCheck && !isDeclared:
			checks[name] = NewCheck(name, run)
		case m.fromZhulong():
		case isDeclared:
			return nil, m.file.Invalid([]string{"commands", name}, "is never run, since checks.%s takes its place; keep one", name)
		default:
			return nil, m.file.Invalid([]string{"commands", name}, "is never run; remove it, or declare it as checks.%s.run", name)
		}
	}
	return checks, nil
}

func (m manifest) check(name string) (Check, error) {
	written := m.Checks[name]
	check := NewCheck(name, strings.TrimSpace(written.Run))
	check.Select = strings.TrimSpace(written.Select)
	check.Setup = strings.TrimSpace(written.Setup)
	check.Report = written.Report
	check.Coverage = written.Coverage
	if written.Tests != nil {
		check.Tests = *written.Tests
	}
	if written.Paths != nil {
		check.Paths = written.Paths
	}
	limit, err := time.ParseDuration(cmp.Or(written.Timeout, check.Timeout))
	if err != nil || limit <= 0 {
		return Check{}, m.file.Invalid([]string{"checks", name, "timeout"}, "must be a duration above zero, such as 10m")
	}
	check.Timeout = limit.String()
	if check.Report.Path != "" && !glob.Valid(check.Report.Path) {
		return Check{}, m.file.Invalid([]string{"checks", name, "report", "path"}, "is not a valid pattern inside the project")
	}
	if check.Coverage != "" && !glob.Valid(check.Coverage) {
		return Check{}, m.file.Invalid([]string{"checks", name, "coverage"}, "is not a valid pattern inside the project")
	}
	if err := m.checkPatterns(check.Paths, "checks", name, "paths"); err != nil {
		return Check{}, err
	}
	return check, nil
}

func (m manifest) checkPatterns(patterns []string, keys ...string) error {
	for i, pattern := range patterns {
		if !glob.Valid(pattern) {
			return m.file.Invalid(append(keys, strconv.Itoa(i)), "%q is not a valid pattern inside the project", pattern)
		}
	}
	return nil
}

// checkNotOverruled refuses a provider key in the manifest that would have no effect,
// because those keys are read from config.json and it does not say the same.
func (m manifest) checkNotOverruled(c config) error {
	if m.file == nil {
		return nil
	}
	if m.DocumentPolicy != "" && m.DocumentPolicy != c.DocumentPolicy {
		return m.file.Invalid([]string{"document_policy"}, "says %s, but %s says %s; keep one",
			m.DocumentPolicy, ConfigFile, c.DocumentPolicy)
	}
	if m.fromZhulong() {
		return nil
	}
	written := m.values()
	inForce := c.values()
	if c.CodeMap.provider() == "" {
		inForce["code_map.provider"] = written["code_map.provider"] // this one key is also read from the manifest
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		keys := strings.Split(name, ".")
		if m.file.Has(keys...) && written[name] != inForce[name] {
			return m.file.Invalid(keys, "has no effect here, since zl reads it from %s; move it there", ConfigFile)
		}
	}
	return nil
}
