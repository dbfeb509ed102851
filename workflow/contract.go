package workflow

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
)

// Actions lists what a grant can allow: the action of each kind, and moving on to the next milestone.
func Actions() []string {
	return []string{
		"milestone", "spec", "discuss", "ui", "plan", "execute", "debug_fix", "review", "verify",
		"complete_milestone", "advance",
	}
}

// Permissions are the acts that need to be allowed one by one.
type Permissions struct {
	Dependencies bool `json:"dependencies"`
	Commit       bool `json:"commit"`
	Push         bool `json:"push"`
	Merge        bool `json:"merge"`
	Release      bool `json:"release"`
}

// PermissionNames lists the five permissions.
func PermissionNames() []string {
	return []string{"dependencies", "commit", "push", "merge", "release"}
}

// Names lists the permissions that are given.
func (p Permissions) Names() []string {
	var names []string
	for i, given := range []bool{p.Dependencies, p.Commit, p.Push, p.Merge, p.Release} {
		if given {
			names = append(names, PermissionNames()[i])
		}
	}
	return names
}

func (p Permissions) gives(name string) bool { return slices.Contains(p.Names(), name) }

// and returns the permissions that both give.
func (p Permissions) and(q Permissions) Permissions {
	return Permissions{
		Dependencies: p.Dependencies && q.Dependencies,
		Commit:       p.Commit && q.Commit,
		Push:         p.Push && q.Push,
		Merge:        p.Merge && q.Merge,
		Release:      p.Release && q.Release,
	}
}

// Contract bounds the work on one milestone. The order of its fields is part of its digest.
type Contract struct {
	ID           string      `json:"id"`
	Objective    string      `json:"objective"`
	Actions      []string    `json:"actions"`
	AllowedPaths []string    `json:"allowedPaths"`
	Acceptance   []string    `json:"acceptance"`
	Permissions  Permissions `json:"permissions"`
	// Needs lists the earlier milestones without which this one cannot be begun.
	Needs []string `json:"needs,omitempty"`
}

// Digest is the SHA-256 of the contract as compact JSON, written as JavaScript writes it.
func (c Contract) Digest() string {
	c.Actions = cleanList(c.Actions)
	c.AllowedPaths = cleanList(c.AllowedPaths)
	c.Acceptance = cleanList(c.Acceptance)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(c) // strings and booleans always encode
	// Go escapes two separators that JavaScript leaves raw. A doubled backslash is matched first so that it stays.
	unescape := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")
	compact := strings.TrimSuffix(out.String(), "\n")
	return text.Digest(unescape.Replace(compact))
}

// cleanList trims the items, and drops the empty and the repeated ones. It never returns nil.
func cleanList(items []string) []string {
	cleaned := []string{}
	for _, item := range items {
		item = strings.TrimSpace(item)
		if item != "" && !slices.Contains(cleaned, item) {
			cleaned = append(cleaned, item)
		}
	}
	return cleaned
}

func normalObjective(objective string) string {
	return strings.Join(strings.Fields(norm.NFKC.String(objective)), " ")
}

var (
	mvpPrefix  = text.Pattern(`(?i)^mvp\d`)
	mvpMention = text.Pattern(`MVP\d+(\.\d+)?`)
)

// MilestoneID trims an id, and writes the MVP prefix in capitals. Ids match in any letter case.
func MilestoneID(id string) string {
	id = strings.TrimSpace(id)
	if mvpPrefix().MatchString(id) {
		return strings.ToUpper(id)
	}
	return id
}

// MilestoneIn returns the one MVP milestone that a request mentions, or "".
func MilestoneIn(request string) string {
	found := cleanList(mvpMention().FindAllString(strings.ToUpper(request), -1))
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// writtenContract is a contract as a file holds it, where the paths have two spellings.
type writtenContract struct {
	Contract
	SnakePaths []string `json:"allowed_paths"`
}

// within tidies the contract. It has the grant's actions if it names none, and never more than the grant's permissions.
func (w writtenContract) within(actions []string, permissions Permissions) Contract {
	if w.Actions != nil {
		actions = w.Actions
	}
	return Contract{
		ID:           MilestoneID(w.ID),
		Objective:    secret.Mask(normalObjective(w.Objective)),
		Actions:      cleanList(actions),
		AllowedPaths: cleanList(slices.Concat(w.AllowedPaths, w.SnakePaths)),
		Acceptance:   cleanList(w.Acceptance),
		Permissions:  w.Permissions.and(permissions),
		Needs:        w.Needs,
	}
}

// ParseContracts reads a contract file, and cuts each contract down to the grant's actions and permissions.
func ParseContracts(name string, data []byte, actions []string, permissions Permissions) ([]Contract, error) {
	file, err := datafile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	file.WrapList("milestones")
	var written struct{ Milestones []writtenContract }
	if err := file.Decode("contracts", &written); err != nil {
		return nil, err
	}
	var contracts []Contract
	for i, entry := range written.Milestones {
		at := func(key string) []string { return []string{"milestones", strconv.Itoa(i), key} }
		c := entry.within(actions, permissions)
		if action, lacks := firstLacking(c.Actions, actions); lacks {
			return nil, file.Invalid(at("actions"), "%s is beyond the grant's actions", action)
		}
		for _, pattern := range c.AllowedPaths {
			if !glob.Valid(pattern) {
				return nil, file.Invalid(at("allowedPaths"), "%q is not a valid pattern inside the project", pattern)
			}
		}
		if slices.ContainsFunc(contracts, func(other Contract) bool { return strings.EqualFold(other.ID, c.ID) }) {
			return nil, file.Invalid(at("id"), "%s has two contracts", c.ID)
		}
		for _, need := range c.Needs {
			if !slices.ContainsFunc(contracts, func(earlier Contract) bool { return strings.EqualFold(earlier.ID, need) }) {
				return nil, file.Invalid(at("needs"), "%s is no earlier milestone", need)
			}
		}
		contracts = append(contracts, c)
	}
	return contracts, nil
}
