package zhulong

import (
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Grant is one of Zhulong's. It has no expiry and no budget.
type Grant struct {
	workflow.Granted
	ID, Status, RevokeReason string
	CreatedAt, RevokedAt     time.Time
	File                     string `json:"-"`
}

// Grants reads those that have no ledger yet.
func Grants(store *planning.Store) (grants []Grant, err error) {
	for _, file := range unmigrated(store, planning.Dir+"/goals", "AUTHORIZATION.json") {
		var stored struct {
			Grant
			Source struct{ Excerpt, MessageID string }
		}
		if found, err := read(store, file, &stored); err != nil {
			return nil, err
		} else if !found {
			continue
		}
		g := stored.Grant
		if g.ID == "" || len(g.Milestones) == 0 || len(g.Actions) == 0 || g.CreatedAt.IsZero() {
			return nil, fault.Failed("invalid_file", "%s:1: it lacks an id, milestones, actions or its time of creation", file).Then("correct it, or move its folder away")
		}
		if g.Status != "active" && g.RevokedAt.IsZero() {
			g.RevokedAt = g.CreatedAt
		}
		g.ID, g.File, g.Contracts = idFor(g.ID), file, append([]workflow.PinnedContract{}, g.Contracts...)
		g.Consent = workflow.Consent{Strength: workflow.Asserted, Text: secret.Mask(stored.Source.Excerpt), MessageID: stored.Source.MessageID}
		grants = append(grants, g)
	}
	return grants, nil
}
