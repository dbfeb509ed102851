// Package policy holds what an agent is judged by and may not loosen: the
// snapshot of the settings, its lock and its drift, the project's rules, the
// decision on a single write or command, and the privacy and licence audits.
//
// Begin with [NewSnapshot] and [Diff], which show what a change of settings loosens.
// [Decide] answers for one act.
package policy

import (
	"encoding/json"
	"maps"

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
	s.Checks = map[string]planning.Check{}
	s.Providers.Commands = map[string]string{}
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
	check.Run = secret.Mask(check.Run)
	check.Select = secret.Mask(check.Select)
	check.Setup = secret.Mask(check.Setup)
	return check
}

func sameCommands(a, b planning.Check) bool {
	return a.Run == b.Run && a.Select == b.Select && a.Setup == b.Setup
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
		} else if sameCommands(masked(check), stored) {
			stored.Run = check.Run
			stored.Select = check.Select
			stored.Setup = check.Setup
			checks[name] = stored
		}
	}
	s.Checks = checks
	return s
}

// Hash is the SHA-256 of the snapshot in RFC 8785 form. It leaves out the level block on a gate whose
// failures block anyway: locks and records exist that do not hold such a level, and their settings must keep their hash.
func (s Snapshot) Hash() string {
	s.Gates = maps.Clone(s.Gates)
	maps.DeleteFunc(s.Gates, func(gate, level string) bool { return level == block && blocksByDefault(gate) })
	return s.wholeHash()
}

func (s Snapshot) wholeHash() string { return text.Digest(string(s.canonical())) }

func blocksByDefault(gate string) bool { return planning.Policy{}.Level(gate) == block }

func (s Snapshot) canonical() []byte {
	data, err := json.Marshal(s)
	if err != nil {
		panic(err) // a Snapshot holds only strings, numbers and booleans
	}
	canonical, err := jcs.Transform(data)
	if err != nil {
		panic(err) // the JSON was just made
	}
	return canonical
}
