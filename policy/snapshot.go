// Package policy holds what an agent is judged by and may not loosen: the
// snapshot of the settings, its lock and its drift, the project's rules, the
// decision on a single write or command, and the privacy and licence audits.
package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebpki/jcs"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Snapshot is every setting and rule that can change a verdict.
type Snapshot struct {
	planning.Policy
	Rules map[string]Rule `json:"rules,omitempty"`
	// Signers holds the lines of the allowed signers file.
	Signers []string `json:"signers,omitempty"`
}

// NewSnapshot makes the storable form of a policy: secrets in commands are
// masked, and rules that only advise are left out.
func NewSnapshot(settings planning.Policy, rules []RuleFile) Snapshot {
	s := Snapshot{Policy: settings, Rules: map[string]Rule{}}
	s.Checks, s.Providers.Commands = map[string]planning.Check{}, map[string]string{}
	for name, check := range settings.Checks {
		s.Checks[name] = masked(check)
	}
	for key, command := range settings.Providers.Commands {
		s.Providers.Commands[key] = secret.Mask(command)
	}
	s.Providers.APIBase = secret.Mask(s.Providers.APIBase)
	for _, rule := range rules {
		if rule.Action != advise {
			s.Rules[rule.Name] = rule.Rule
		}
	}
	return s
}

func masked(check planning.Check) planning.Check {
	check.Run, check.Select, check.Setup = secret.Mask(check.Run), secret.Mask(check.Select), secret.Mask(check.Setup)
	return check
}

// With returns s as it applies beside the present settings: checks added since
// then count too, and masked commands are runnable again.
func (s Snapshot) With(present planning.Policy) Snapshot {
	checks := map[string]planning.Check{}
	maps.Copy(checks, s.Checks)
	for name, check := range present.Checks {
		stored, declared := checks[name]
		if !declared {
			checks[name] = check
		} else if hidden := masked(check); hidden.Run == stored.Run && hidden.Select == stored.Select && hidden.Setup == stored.Setup {
			stored.Run, stored.Select, stored.Setup = check.Run, check.Select, check.Setup
			checks[name] = stored
		}
	}
	s.Checks = checks
	return s
}

// Hash is the SHA-256 of the snapshot in RFC 8785 form.
func (s Snapshot) Hash() string { return text.Digest(string(s.canonical())) }

func (s Snapshot) canonical() []byte {
	data, err := json.Marshal(s)
	if err == nil {
		data, err = jcs.Transform(data)
	}
	if err != nil {
		panic(err) // a Snapshot holds only strings, numbers and booleans
	}
	return data
}

// Difference is one field that differs between two snapshots. Before and After
// are JSON, or empty where the field is absent.
type Difference struct {
	Path    string `json:"path"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Loosens bool   `json:"loosens"`

	addedCheck bool
}

func (d Difference) String() string {
	side := func(value string) string {
		if value == "" {
			return "<missing>"
		}
		return text.Clip(value, 120)
	}
	line := fmt.Sprintf("%s: %s -> %s", d.Path, side(d.Before), side(d.After))
	if d.Loosens {
		line += " (loosens)"
	}
	return line
}

// Diff lists the fields that differ, in order of their paths.
func Diff(before, after Snapshot) []Difference {
	// Absent gate levels are defaults, which must be compared as such.
	a, b := map[string]string{}, map[string]string{}
	for _, gate := range slices.Concat(slices.Collect(maps.Keys(before.Gates)), slices.Collect(maps.Keys(after.Gates))) {
		a[gate], b[gate] = before.Level(gate), after.Level(gate)
	}
	before.Gates, after.Gates = a, b
	return diffValues(nil, before.canonical(), after.canonical())
}

// Drift is Diff without the checks that were added, which can only prove more.
func Drift(before, after Snapshot) []Difference {
	return slices.DeleteFunc(Diff(before, after), func(d Difference) bool { return d.addedCheck })
}

func diffValues(keys []string, before, after json.RawMessage) []Difference {
	if string(before) == string(after) {
		return nil
	}
	var a, b map[string]json.RawMessage
	_, _ = json.Unmarshal(before, &a), json.Unmarshal(after, &b) // anything but an object leaves the map nil
	wholeEntry := len(keys) == 2 && (keys[0] == "checks" || keys[0] == "rules") && (a == nil || b == nil)
	if a == nil && b == nil || wholeEntry {
		return []Difference{{Path: strings.Join(keys, "."), Before: string(before), After: string(after),
			Loosens: loosens(keys, string(before), string(after)), addedCheck: wholeEntry && a == nil && keys[0] == "checks"}}
	}
	var differences []Difference
	names := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		differences = append(differences, diffValues(append(slices.Clip(keys), name), a[name], b[name])...)
	}
	return differences
}

// loosens errs towards yes: zl cannot know that a changed command proves as much as the old one.
func loosens(keys []string, before, after string) bool {
	section, field := keys[0], keys[len(keys)-1]
	// Each scale runs from strict to loose.
	for _, scale := range [][]string{{`"block"`, `"warn"`, `"off"`}, {`"signed"`, `"observed"`, `"quoted"`, `"asserted"`},
		{`"interactive"`, `"bounded_autonomous"`, `"autonomous"`}, {`"local_only"`, `"external_rag_opt_in"`}, {`"none"`, `"local"`, `"external"`}} {
		if from, to := slices.Index(scale, before), slices.Index(scale, after); from >= 0 && to >= 0 {
			return to > from
		}
	}
	switch {
	case len(keys) == 2 && (section == "checks" || section == "rules"):
		return after == ""
	case slices.Contains([]string{"strict", "offline_lock", "require_explicit_user_intent", "tests"}, field):
		return after == "false"
	case after == "true" || after == "false":
		return after == "true"
	case field == "small_change_lines":
		from, _ := strconv.Atoi(before)
		to, _ := strconv.Atoi(after)
		return to > from
	case slices.Contains([]string{"known_failing", "allowed_hosts", "allow", "documents", "signers"}, field):
		// Without signers nothing can be required to be signed, and without an allow list the usual licences pass.
		return len(added(before, after)) > 0 || after == "" && (field == "signers" || field == "allow")
	case slices.Contains([]string{"files", "harness", "paths", "forbidden_env_keys"}, field) && (section != "rules" || before != "" && after != ""):
		negated := func(pattern string) bool { return strings.HasPrefix(pattern, "!") }
		narrowed := slices.ContainsFunc(added(after, before), func(pattern string) bool { return !negated(pattern) }) && !slices.Contains(added("", after), "**")
		return narrowed || slices.ContainsFunc(added(before, after), negated)
	}
	return field != "timeout" && after != "" || section == "checks" && field != "timeout"
}

// added returns the items of the JSON list after that the list before lacks.
func added(before, after string) []string {
	var a, b []string
	_, _ = json.Unmarshal([]byte(before), &a), json.Unmarshal([]byte(after), &b)
	return slices.DeleteFunc(b, func(item string) bool { return slices.Contains(a, item) })
}
