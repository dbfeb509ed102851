package workflow

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/planning"
)

const (
	goalsDir  = planning.Dir + "/goals"
	grantView = "AUTHORIZATION.json"
)

// The statuses of a grant.
const (
	grantActive  = "active"
	grantRevoked = "revoked"
	grantExpired = "expired"
)

// Granted is the user's leave for an agent to work through milestones unattended.
type Granted struct {
	Goal           string           `json:"goal"`
	Scope          string           `json:"scope"`
	Milestones     []string         `json:"milestones"`
	Actions        []string         `json:"actions"`
	Permissions    Permissions      `json:"permissions"`
	Contracts      []PinnedContract `json:"milestoneContracts"`
	ContractSource string           `json:"contractSource,omitempty"`
	StopAfter      string           `json:"stopAfter"`
	// ExpiresAt, MaxWorkflows and MaxFailures are budgets. Zero means none.
	ExpiresAt       time.Time `json:"expiresAt,omitzero"`
	MaxWorkflows    int       `json:"maxWorkflows,omitempty"`
	MaxFailures     int       `json:"maxFailures,omitempty"`
	DeferTestReview bool      `json:"deferTestReview,omitempty"`
	Consent         Consent   `json:"consent"`
}

// PinnedContract is a contract with the digest that it had when it was granted.
type PinnedContract struct {
	Contract
	Pinned string `json:"digest"`
}

// Revoked ends a grant.
type Revoked struct {
	Reason string `json:"reason,omitempty"`
}

// Grant is what a grant's events add up to.
type Grant struct {
	Granted
	ID           string
	CreatedAt    time.Time
	RevokedAt    time.Time
	RevokeReason string
	Allowed      []Allowed

	ledger *planning.Ledger
}

// GrantView is AUTHORIZATION.json. zl reads only LastEvent back from it.
type GrantView struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Mode    string `json:"mode"`
	Status  string `json:"status"`
	Granted
	ScopeEnforcement string        `json:"scopeEnforcement"`
	CreatedAt        time.Time     `json:"createdAt"`
	RevokedAt        time.Time     `json:"revokedAt,omitzero"`
	RevokeReason     string        `json:"revokeReason,omitempty"`
	LastEvent        planning.Head `json:"lastEvent"`
}

// CreateGrant stores a grant. The caller holds the write lock.
func CreateGrant(store *planning.Store, id string, granted Granted, at time.Time) (*Grant, error) {
	g := &Grant{ID: id}
	if err := CheckID(id); err != nil {
		return nil, err
	}
	if store.Exists(g.Dir()) {
		return nil, idTaken(id).Then("leave --id out")
	}
	g.ledger = store.NewLedger(g.Dir(), grantView)
	if err := g.record("granted", &granted, at); err != nil {
		return nil, err
	}
	return g, nil
}

// AdoptGrant stores a grant of Zhulong's in one write, so that a revoked one is never live.
// The caller holds the write lock.
func AdoptGrant(store *planning.Store, id string, granted Granted, at, revokedAt time.Time, reason string) error {
	g := &Grant{ID: id}
	g.ledger = store.NewLedger(g.Dir(), grantView)
	if revokedAt.IsZero() {
		return g.record("granted", &granted, at)
	}
	if _, err := g.ledger.Add("granted", at, &granted); err != nil {
		return err
	}
	g.apply(&granted, at)
	return g.Revoke(reason, revokedAt)
}

// OpenGrant reads a grant and recomputes its contracts' digests.
func OpenGrant(store *planning.Store, id string) (*Grant, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	g := &Grant{ID: id}
	ledger, err := store.ReadLedger(g.Dir(), grantView)
	if errors.Is(err, fs.ErrNotExist) {
		known, _ := folders(store, goalsDir) // they serve only for a hint
		return nil, missing("grant", id, known).Then("zl workflow grants")
	}
	if err != nil {
		return nil, err
	}
	g.ledger = ledger
	for i, line := range ledger.Events {
		event, err := decode(ledger, line, grantEventTypes())
		if err != nil {
			return nil, err
		}
		isFirst := i == 0
		if gives := line.Type == "granted"; gives != isFirst {
			g.ledger.BreakAt(line, "a grant is given once, with its first event")
			continue
		}
		g.apply(event, line.At)
	}
	for _, contract := range g.Contracts {
		if contract.Digest() != contract.Pinned {
			g.ledger.BreakAt(g.ledger.Events[0], "the contract for "+contract.ID+" does not match its digest")
		}
	}
	return g, nil
}

// grantEventTypes returns an empty event of each type that a grant's ledger holds, by its name there.
func grantEventTypes() map[string]any {
	return map[string]any{"granted": &Granted{}, "revoked": &Revoked{}, "allowed": &Allowed{}}
}

// Grants reads all grants, oldest first.
func Grants(store *planning.Store) ([]*Grant, error) {
	ids, err := folders(store, goalsDir)
	if err != nil {
		return nil, err
	}
	var grants []*Grant
	for _, id := range ids {
		grant, err := OpenGrant(store, id)
		if fault.Is(err, "grant_missing") {
			continue // a folder without a ledger is another tool's
		}
		if err != nil {
			return nil, err
		}
		grants = append(grants, grant)
	}
	slices.SortStableFunc(grants, func(a, b *Grant) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return grants, nil
}

func (g *Grant) apply(event any, at time.Time) {
	switch event := event.(type) {
	case *Granted:
		g.Granted = *event
		g.CreatedAt = at
	case *Allowed:
		g.Allowed = append(g.Allowed, *event)
	case *Revoked:
		if g.RevokedAt.IsZero() {
			g.RevokedAt = at
			g.RevokeReason = event.Reason
		}
	}
}

func (g *Grant) record(eventType string, event any, at time.Time) error {
	line, err := g.ledger.Add(eventType, at, event)
	if err != nil {
		return err
	}
	g.apply(event, line.At)
	return g.ledger.Save(g.View(at))
}

// Revoke ends the grant, even one whose chain is broken. The caller holds the write lock.
func (g *Grant) Revoke(reason string, at time.Time) error {
	if !g.RevokedAt.IsZero() {
		return nil
	}
	return g.record("revoked", &Revoked{Reason: reason}, at)
}

// Allow adds a permission. The caller holds the write lock.
func (g *Grant) Allow(allowed Allowed, at time.Time) error {
	if g.Break() != nil {
		return broken(g.Break(), g.Dir())
	}
	return g.record("allowed", &allowed, at)
}

// Dir is the grant's folder.
func (g *Grant) Dir() string { return goalsDir + "/" + g.ID }

// Break returns where the chain stops being whole, or nil.
func (g *Grant) Break() *planning.Break {
	if g.ledger == nil {
		return nil
	}
	return g.ledger.Break
}

// Status is active, revoked or expired, as of a moment.
func (g *Grant) Status(at time.Time) string {
	switch {
	case !g.RevokedAt.IsZero() && !g.RevokedAt.After(at):
		return grantRevoked
	case !g.ExpiresAt.IsZero() && !g.ExpiresAt.After(at):
		return grantExpired
	}
	return grantActive
}

// View describes the grant as of a moment.
func (g *Grant) View(at time.Time) GrantView {
	enforcement := "milestone_contract"
	if len(g.Contracts) == 0 {
		enforcement = "legacy_milestone_only"
	}
	return GrantView{
		Version:          viewVersion,
		ID:               g.ID,
		Mode:             "bounded_autonomous",
		Status:           g.Status(at),
		Granted:          g.Granted,
		ScopeEnforcement: enforcement,
		CreatedAt:        g.CreatedAt,
		RevokedAt:        g.RevokedAt,
		RevokeReason:     g.RevokeReason,
		LastEvent:        g.ledger.Head(),
	}
}
