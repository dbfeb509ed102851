package policy

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// judgeWrites judges an act on each of the project's paths that target stands for.
func (d *decider) judgeWrites(target string, act Act) {
	for _, name := range d.Locate(target) {
		d.judgeWrite(name, act)
	}
}

func (d *decider) judgeWrite(name string, act Act) {
	if isRecord(name) {
		d.refuse(name+" is one of zl's records, which only zl writes", "use zl's commands; zl next names the one that is due")
		return
	}
	for _, ruleName := range slices.Sorted(maps.Keys(d.Rules)) {
		if d.Rules[ruleName].brokenByWrite(name, act) {
			d.breakRule(ruleName)
		}
	}
	isArtefact := layout.Artefact(name) || layout.Artefact(name+"/*")
	if !layout.Content(name) || name == planning.ManifestFile || isArtefact {
		return
	}
	d.judgeBounds(name, act)
	if act.Whole && deps.Changed(name, []byte(act.Before), []byte(act.After)) {
		d.needPermission("dependencies")
	}
}

func (r Rule) brokenByWrite(name string, act Act) bool {
	if !r.Covers(name) {
		return false
	}
	if r.Pattern == "" {
		return true
	}
	return layout.Content(name) && len(r.Lines(text.Compare(act.Before+"\n", act.After+"\n"))) > 0
}

func (d *decider) judgeBounds(name string, act Act) {
	why := d.Bounds.Refusal(d.Settings, name)
	if why == "" {
		return
	}
	// The path of a shell command may be a folder, which is in bounds if its files would be.
	isAllowedFolder := act.Path == "" && d.Bounds.Refusal(d.Settings, name+"/*") == ""
	if isAllowedFolder || d.Exempt(name) {
		return
	}
	origin := d.Origin(name)
	if origin == Absent && act.removes {
		return // removing what the work added undoes a change
	}
	if d.servesDiagnosis(name, act, origin) {
		return
	}
	next := d.Widen
	if origin == Committed {
		next = "to undo a change to it: git restore " + shell.Quote(name) + "; otherwise, " + d.Widen
	}
	d.refuse(name+" may not change: "+why, next)
}

// servesDiagnosis recognises what work that changes nothing may write all the same: scratch output, and a test that reproduces the fault.
func (d *decider) servesDiagnosis(name string, act Act, origin Origin) bool {
	switch {
	case !d.Bounds.NoChange || act.removes:
		return false
	case origin == Absent && layout.Scratch(name):
		return true
	case d.Bounds.Work != "diagnose-only":
		return false
	case origin == Absent:
		return layout.Test(d.Settings, name) && !layout.Harness(d.Settings, name)
	}
	return act.After != "" && layout.AddsOnlyTests(d.Settings, name, text.Compare(act.Before+"\n", act.After+"\n"))
}

// isRecord also holds for the folders that records are in, since removing one removes them.
func isRecord(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	if parts[0] != planning.Dir {
		return false
	}
	if len(parts) == 1 {
		return true
	}
	below := parts[2:]
	switch parts[1] {
	case "local", "evidence":
		return true
	case "policies":
		return len(below) == 0 || below[0] == "policy_lock.json" || below[0] == "allowed_signers"
	case "workflows":
		return isLedgerPath(below)
	case "goals":
		isContractFile := len(below) == 1 && slices.Contains([]string{".json", ".yml", ".yaml", ".md"}, path.Ext(name))
		return !isContractFile && isLedgerPath(below)
	}
	return false
}

// isLedgerPath reports whether a path below the workflows or the goals is a ledger, its view, or a folder around them.
func isLedgerPath(parts []string) bool {
	return len(parts) < 2 || slices.Contains([]string{"events.jsonl", "workflow_state.json", "authorization.json"}, parts[1])
}
