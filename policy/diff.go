package policy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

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
	before.Gates, after.Gates = comparableLevels(before, after)
	differences := diffValues(nil, before.canonical(), after.canonical())
	aids := addedAids(before, after)
	for i, d := range differences {
		if slices.Contains(aids, d.Path) {
			differences[i].Loosens = false
		}
	}
	return differences
}

// comparableLevels fills in the default wherever only one side has a level for a gate.
//
// Setting block on a gate whose failures block anyway is therefore no difference. It can only demand more,
// and the earlier side may come from a record that does not hold such levels. Taking it away is a difference.
func comparableLevels(before, after Snapshot) (from, to map[string]string) {
	from = map[string]string{}
	to = map[string]string{}
	for _, gate := range keysOfBoth(before.Gates, after.Gates) {
		from[gate] = before.Level(gate)
		_, stillSet := after.Gates[gate]
		blockRemoved := !stillSet && from[gate] == block && blocksByDefault(gate)
		if !blockRemoved {
			to[gate] = after.Level(gate)
		}
	}
	return from, to
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Drift is Diff without the checks that were added, which can only prove more.
func Drift(before, after Snapshot) []Difference {
	return slices.DeleteFunc(Diff(before, after), func(d Difference) bool { return d.addedCheck })
}

func diffValues(keys []string, before, after json.RawMessage) []Difference {
	if string(before) == string(after) {
		return nil
	}
	from := asObject(before)
	to := asObject(after)
	isPlainValue := from == nil && to == nil
	isWholeEntry := isEntry(keys) && (from == nil || to == nil)
	if isPlainValue || isWholeEntry {
		return []Difference{{
			Path:       strings.Join(keys, "."),
			Before:     string(before),
			After:      string(after),
			Loosens:    loosens(keys, string(before), string(after)),
			addedCheck: isWholeEntry && from == nil && keys[0] == "checks",
		}}
	}
	var differences []Difference
	for _, name := range keysOfBoth(from, to) {
		differences = append(differences, diffValues(append(slices.Clip(keys), name), from[name], to[name])...)
	}
	return differences
}

// asObject returns nil for anything but a JSON object.
func asObject(value json.RawMessage) map[string]json.RawMessage {
	var object map[string]json.RawMessage
	_ = json.Unmarshal(value, &object)
	return object
}

// isEntry reports whether keys lead to one check or one rule.
func isEntry(keys []string) bool {
	return len(keys) == 2 && (keys[0] == "checks" || keys[0] == "rules")
}

// loosens errs towards yes: zl cannot know that a changed command proves as much as the old one.
func loosens(keys []string, before, after string) bool {
	section := keys[0]
	field := keys[len(keys)-1]
	for _, scale := range scales() {
		from := slices.Index(scale, before)
		to := slices.Index(scale, after)
		if from >= 0 && to >= 0 {
			return to > from
		}
	}
	// A rule without paths covers every file, so its paths compare as patterns only if both sides have some.
	isPatterns := slices.Contains([]string{"files", "harness", "paths", "forbidden_env_keys"}, field) &&
		(section != "rules" || before != "" && after != "")
	switch {
	case isEntry(keys) || section == "gates":
		return after == ""
	case section == "coverage" || section == "mutation":
		return provesLess(field, before, after)
	case section == "checks" && field == "coverage":
		return before != "" // a report where there was none only adds to what is known
	case slices.Contains([]string{"strict", "offline_lock", "require_explicit_user_intent", "tests"}, field):
		return after == "false"
	case after == "true" || after == "false":
		return after == "true"
	case field == "small_change_lines":
		from, _ := strconv.Atoi(before) // a snapshot always holds this number
		to, _ := strconv.Atoi(after)
		return to > from
	case slices.Contains([]string{"known_failing", "allowed_hosts", "allow", "documents", "signers"}, field):
		// Without signers nothing can be required to be signed, and without an allow list the usual licences pass.
		limitRemoved := after == "" && (field == "signers" || field == "allow")
		return limitRemoved || len(added(before, after)) > 0
	case isPatterns:
		return coversLess(before, after)
	case field == "timeout":
		return false
	}
	return after != "" || section == "checks"
}

// provesLess compares a setting of the coverage or the mutation gate. Each is absent at its default.
func provesLess(field, before, after string) bool {
	switch field {
	case "threshold":
		const everyLine = "100"
		from, _ := strconv.Atoi(cmp.Or(before, everyLine)) // the schema allows only whole numbers
		to, _ := strconv.Atoi(cmp.Or(after, everyLine))
		return to < from
	case "budget":
		limit := func(value string) time.Duration { return planning.Mutation{Budget: strings.Trim(value, `"`)}.Limit() }
		return limit(after) < limit(before)
	}
	return after == ""
}

// scales lists the settings' ordered choices as JSON, each from strict to loose.
func scales() [][]string {
	return [][]string{
		{`"block"`, `"warn"`, `"off"`},
		{`"signed"`, `"observed"`, `"quoted"`, `"asserted"`},
		{`"interactive"`, `"bounded_autonomous"`, `"autonomous"`},
		{`"local_only"`, `"external_rag_opt_in"`},
		{`"none"`, `"local"`, `"external"`},
	}
}

// coversLess reports whether the JSON list of patterns after may miss something that before matched.
func coversLess(before, after string) bool {
	excludes := func(pattern string) bool { return strings.HasPrefix(pattern, "!") }
	includes := func(pattern string) bool { return !excludes(pattern) }
	lostInclusion := slices.ContainsFunc(added(after, before), includes) && !slices.Contains(asList(after), "**")
	gainedExclusion := slices.ContainsFunc(added(before, after), excludes)
	return lostInclusion || gainedExclusion
}

// added returns the items of the JSON list after that the list before lacks.
func added(before, after string) []string {
	old := asList(before)
	return slices.DeleteFunc(asList(after), func(item string) bool { return slices.Contains(old, item) })
}

// asList returns nil for an absent list.
func asList(value string) []string {
	var items []string
	_ = json.Unmarshal([]byte(value), &items)
	return items
}
