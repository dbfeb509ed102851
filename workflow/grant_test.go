package workflow

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestContractDigestVector(t *testing.T) {
	contracts, err := ParseContracts("c.yml", []byte(`[{id: mvp4.0, objective: " Add　partial  refunds",
		actions: [spec, plan, execute, review, verify, spec],
		allowed_paths: [src/**, test/**], acceptance: [npm test passes],
			permissions: {commit: true, push: true}}]`), Actions(), Permissions{Commit: true})
	if err != nil || contracts[0].Digest() != "e03fa3bb00c448307970a5c76ab978fea6c865f8152329445395dc4fcb8ae772" {
		t.Errorf("%+v, %v", contracts, err)
	}
}

func someOf(t *rapid.T, all []string, label string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(string) bool { return rapid.IntRange(0, 5).Draw(t, label) == 5 })
}

// drawGrant returns a grant made from a contract file, and a workflow that names it.
func drawGrant(t *rapid.T) (*Grant, *State) {
	permissions := rapid.Make[Permissions]()
	g := &Grant{ID: "g", Granted: Granted{Actions: someOf(t, Actions(), "granted"), Permissions: permissions.Draw(t, "permissions")}}
	var written []Contract
	for i := range rapid.IntRange(1, 3).Draw(t, "milestones") {
		c := Contract{ID: fmt.Sprint("M", i), Objective: fmt.Sprint("do ", i), Permissions: permissions.Draw(t, "asked")}
		if rapid.Bool().Draw(t, "names actions") {
			c.Actions = someOf(t, rapid.SampledFrom([][]string{g.Actions, g.Actions, Actions()}).Draw(t, "pool"), "contracted")
		}
		written, g.Milestones = append(written, c), append(g.Milestones, c.ID)
	}
	data, _ := json.Marshal(written)
	contracts, _ := ParseContracts("c.json", data, g.Actions, g.Permissions) // a refused file leaves a grant without contracts
	for _, c := range contracts {
		g.Contracts = append(g.Contracts, PinnedContract{c, c.Digest()})
	}
	g.StopAfter = rapid.SampledFrom(g.Milestones).Draw(t, "stop")
	target := rapid.SampledFrom(written).Draw(t, "target")
	w := &State{ID: "w", Started: Started{Kind: rapid.SampledFrom(Kinds()).Draw(t, "kind").Name, Grant: "g", Milestone: target.ID,
		Request: target.Objective,
		Intent:  rapid.SampledFrom([]string{AsKind, Fix, DiagnoseOnly}).Draw(t, "intent")}}
	if contract := g.Contract(target.ID); contract != nil {
		w.ContractDigest = contract.Digest()
	}
	return g, w
}

func TestAContractNeverAllowsMoreThanItsGrant(t *testing.T) {
	coveredOnce := false
	rapid.Check(t, func(t *rapid.T) {
		g, w := drawGrant(t)
		if g.Refusal(w, nil, time.Now()) == "" {
			coveredOnce = true
			if !slices.Contains(g.Actions, w.Spec().Action) || w.Milestone > g.StopAfter || w.Effect() == ChangesCode && len(g.Contracts) == 0 {
				t.Fatalf("%+v covers %+v", g, w.Started)
			}
		}
		for _, permission := range PermissionNames() {
			if g.Denial(permission, w, time.Now()) == "" &&
				!slices.Contains(g.Permissions.and(g.Contract(w.Milestone).Permissions).Names(), permission) {
				t.Fatalf("%+v gives %s", g, permission)
			}
		}
	})
	if !coveredOnce {
		t.Error("no drawn grant covered its workflow")
	}
}

func TestRevokingNeverTurnsARefusalIntoAPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, w := drawGrant(t)
		revoked, at := *g, time.Unix(rapid.Int64Range(1, 9).Draw(t, "at"), 0)
		revoked.RevokedAt = time.Unix(5, 0)
		refusals := func(g *Grant) []string {
			all := []string{g.Refusal(w, nil, at)}
			for _, permission := range PermissionNames() {
				all = append(all, g.Denial(permission, w, at), g.Denial(permission, nil, at))
			}
			return all
		}
		for i, after := range refusals(&revoked) {
			if after == "" && (refusals(g)[i] != "" || at.Unix() >= 5) {
				t.Fatalf("answer %d passes after revoking", i)
			}
		}
	})
}
