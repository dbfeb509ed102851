package workflow

import (
	"bytes"
	"encoding/json"
	"regexp"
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
	return []string{"milestone", "spec", "discuss", "ui", "plan", "execute", "debug_fix", "review", "verify", "complete_milestone", "advance"}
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

func (p Permissions) and(q Permissions) Permissions {
	return Permissions{p.Dependencies && q.Dependencies, p.Commit && q.Commit, p.Push && q.Push, p.Merge && q.Merge, p.Release && q.Release}
}

// Contract bounds the work on one milestone. The order of its fields is part of its digest.
type Contract struct {
	ID           string      `json:"id"`
	Objective    string      `json:"objective"`
	Actions      []string    `json:"actions"`
	AllowedPaths []string    `json:"allowedPaths"`
	Acceptance   []string    `json:"acceptance"`
	Permissions  Permissions `json:"permissions"`
}

// Digest is the SHA-256 of the contract as compact JSON, written as JavaScript writes it.
func (c Contract) Digest() string {
	c.Actions, c.AllowedPaths, c.Acceptance = cleanList(c.Actions), cleanList(c.AllowedPaths), cleanList(c.Acceptance)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(c) // strings and booleans always encode
	// Go escapes two separators that JavaScript leaves raw. A doubled backslash is matched first so that it stays.
	return text.Digest(strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(strings.TrimSuffix(out.String(), "\n")))
}

func cleanList(items []string) []string {
	cleaned := []string{}
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(cleaned, item) {
			cleaned = append(cleaned, item)
		}
	}
	return cleaned
}

func normalObjective(objective string) string {
	return strings.Join(strings.Fields(norm.NFKC.String(objective)), " ")
}

// MilestoneID trims an id, and writes the MVP prefix in capitals. Ids match in any letter case.
func MilestoneID(id string) string {
	if id = strings.TrimSpace(id); regexp.MustCompile(`(?i)^mvp\d`).MatchString(id) {
		return strings.ToUpper(id)
	}
	return id
}

// MilestoneIn returns the one MVP milestone that a request mentions, or "".
func MilestoneIn(request string) string {
	if found := cleanList(regexp.MustCompile(`MVP\d+(\.\d+)?`).FindAllString(strings.ToUpper(request), -1)); len(found) == 1 {
		return found[0]
	}
	return ""
}

// ParseContracts reads a contract file, and cuts each contract down to the grant's actions and permissions.
func ParseContracts(name string, data []byte, actions []string, permissions Permissions) ([]Contract, error) {
	file, err := datafile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	file.WrapList("milestones")
	var written struct {
		Milestones []struct {
			Contract
			SnakePaths []string `json:"allowed_paths"`
		}
	}
	if err := file.Decode("contracts", &written); err != nil {
		return nil, err
	}
	var contracts []Contract
	for i, entry := range written.Milestones {
		at := func(key string) []string { return []string{"milestones", strconv.Itoa(i), key} }
		c := Contract{MilestoneID(entry.ID), secret.Mask(normalObjective(entry.Objective)), cleanList(entry.Actions),
			cleanList(append(entry.AllowedPaths, entry.SnakePaths...)), cleanList(entry.Acceptance), entry.Permissions.and(permissions)}
		if entry.Actions == nil {
			c.Actions = cleanList(actions)
		}
		if beyond := slices.IndexFunc(c.Actions, func(action string) bool { return !slices.Contains(actions, action) }); beyond >= 0 {
			return nil, file.Invalid(at("actions"), "%s is beyond the grant's actions", c.Actions[beyond])
		}
		if bad := slices.IndexFunc(c.AllowedPaths, func(pattern string) bool { return !glob.Valid(pattern) }); bad >= 0 {
			return nil, file.Invalid(at("allowedPaths"), "%q is not a valid pattern inside the project", c.AllowedPaths[bad])
		}
		if slices.ContainsFunc(contracts, func(other Contract) bool { return strings.EqualFold(other.ID, c.ID) }) {
			return nil, file.Invalid(at("id"), "%s has two contracts", c.ID)
		}
		contracts = append(contracts, c)
	}
	return contracts, nil
}
