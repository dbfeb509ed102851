package zhulong

import (
	"time"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Grant is one of Zhulong's. It has no expiry and no budget.
type Grant struct {
	workflow.Granted
	ID           string
	Status       string
	CreatedAt    time.Time
	RevokedAt    time.Time
	RevokeReason string
	// File is where it was read from.
	File string `json:"-"`
}

// storedGrant is an AUTHORIZATION.json.
type storedGrant struct {
	Grant
	Source struct{ Excerpt, MessageID string }
}

// Grants reads those that have no ledger yet.
func Grants(store *planning.Store) ([]Grant, error) {
	files, err := unmigrated(store, planning.Dir+"/goals", "AUTHORIZATION.json")
	if err != nil {
		return nil, err
	}
	var grants []Grant
	for _, file := range files {
		var stored storedGrant
		found, err := read(store, file, &stored)
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		if !stored.complete() {
			return nil, incomplete(file, "an id, milestones, actions or its time of creation")
		}
		grants = append(grants, stored.convert(file))
	}
	return grants, nil
}

func (s storedGrant) complete() bool {
	return s.ID != "" && len(s.Milestones) > 0 && len(s.Actions) > 0 && !s.CreatedAt.IsZero()
}

func (s storedGrant) convert(file string) Grant {
	g := s.Grant
	g.ID = idFor(g.ID)
	g.File = file
	g.Contracts = append([]workflow.PinnedContract{}, g.Contracts...)
	g.Consent = workflow.Consent{Strength: workflow.Asserted, Text: secret.Mask(s.Source.Excerpt), MessageID: s.Source.MessageID}
	if g.Status != "active" && g.RevokedAt.IsZero() {
		g.RevokedAt = g.CreatedAt
	}
	return g
}
