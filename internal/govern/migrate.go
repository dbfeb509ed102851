package govern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Originals is where a migration keeps each file that it changes or takes away.
const Originals = planning.Dir + "/zhulong"

// MigrationStep is one part of a migration. Each can be done again after a crash, and is not planned once it is done.
type MigrationStep struct {
	// Subject is settings, lock, goldens, grant or workflow.
	Subject string `json:"subject"`
	ID      string `json:"id,omitempty"`
	Detail  string `json:"detail"`

	originals []string
	run       func() error
}

type migration struct {
	*Project
	files git.Tree
	steps []MigrationStep
}

// Migrate moves a project over from Zhulong. It reads everything before it writes anything.
func (p *Project) Migrate(ctx context.Context, dryRun bool) ([]MigrationStep, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	m := &migration{Project: p, files: worktree.Files}
	if err := m.plan(ctx); err != nil || dryRun || len(m.steps) == 0 {
		return m.steps, err
	}
	err = p.locked(ctx, func() error {
		if err := cmp.Or(p.load(), m.plan(ctx)); err != nil { // another process may have been first
			return err
		}
		for _, step := range m.steps {
			if err := m.keep(step.originals); err != nil {
				return err
			}
			if err := step.run(); err != nil {
				return err
			}
			if err := p.load(); err != nil {
				return err
			}
		}
		return nil
	})
	return m.steps, err
}

// AwaitsMigration reports whether the project is still as Zhulong left it.
func (p *Project) AwaitsMigration() bool {
	return zhulong.Governs(p.Store) || zhulong.Configured(p.Store)
}

func (m *migration) plan(ctx context.Context) error {
	m.steps = []MigrationStep{}
	if err := cmp.Or(m.planSettings(), m.planLock(), m.planGoldens(), m.planGrants(), m.planWorkflows(ctx)); err != nil {
		return err
	}
	// This comes last, since other commands know by these files that the migration is not over.
	if m.AwaitsMigration() {
		active, err := zhulong.Active(m.Store, zhulong.ActiveWorkflow)
		grant, grantErr := zhulong.Active(m.Store, zhulong.ActiveGrant)
		if err = cmp.Or(err, grantErr); err != nil {
			return err
		}
		m.add("settings", "", "keep the active workflow and grant, and mark the project as zl's", func() error {
			if err := m.activate(ctx, active, grant); err != nil {
				return err
			}
			if err := setKey(m, planning.ConfigFile, 1, "version"); err != nil {
				return err
			}
			return cmp.Or(m.remove(zhulong.ActiveWorkflow), m.remove(zhulong.ActiveGrant))
		}, planning.ConfigFile, zhulong.ActiveWorkflow, zhulong.ActiveGrant)
	}
	return nil
}

// activate is needed even where a teammate's commit has brought the migrated records.
func (m *migration) activate(ctx context.Context, id, grant string) error {
	w, err := m.openIfThere(id)
	if w != nil && !w.Ended() {
		err = m.point(ctx, w)
	}
	if err != nil {
		return err
	}
	return m.editCheckout(func(c *Checkout) { c.Grant = cmp.Or(c.Grant, grant) })
}

func (m *migration) add(subject, id, detail string, run func() error, originals ...string) {
	m.steps = append(m.steps, MigrationStep{subject, id, detail, originals, run})
}

// keep never replaces an earlier copy, which is the older one.
func (m *migration) keep(names []string) error {
	for _, name := range names {
		kept := Originals + "/" + strings.TrimPrefix(name, planning.Dir+"/")
		data, err := m.Store.Read(name)
		if err == nil && !m.Store.Exists(kept) {
			err = m.Store.Write(kept, data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (m *migration) remove(name string) error {
	name, err := m.Store.Inside(m.Store.Path(name))
	if err != nil || !m.Store.Exists(name) {
		return err
	}
	return os.Remove(m.Store.Path(name))
}

func setKey[V string | bool | int](m *migration, name string, value V, keys ...string) error {
	data, err := m.Store.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		data, err = datafile.Set(name, data, keys, value)
	}
	if err != nil {
		return err
	}
	return m.Store.Write(name, data)
}

func (m *migration) planSettings() error {
	if !m.AwaitsMigration() {
		return nil
	}
	detected := m.Detect(m.files)
	m.add("settings", "", "add zl's block to AGENTS.md, and write the files of zl init that are missing", func() error {
		_, err := m.Store.Init(planning.Setup{Name: cmp.Or(m.Settings.Name, "project"), Template: "brownfield-monorepo", Mode: "existing", RAG: "none", Checks: detected})
		return err
	}, "AGENTS.md")
	declared := m.Settings.Policy.Checks
	tested := slices.ContainsFunc(slices.Collect(maps.Values(declared)), func(c planning.Check) bool { return c.Tests })
	for _, name := range slices.Sorted(maps.Keys(detected)) {
		if _, taken := declared[name]; !taken && !tested && detected[name].Tests {
			m.add("settings", "", "declare the check "+name+": "+detected[name].Run, func() error {
				err := setKey(m, planning.ManifestFile, detected[name].Run, "checks", name, "run")
				if err != nil || detected[name].Select == "" {
					return err
				}
				return setKey(m, planning.ManifestFile, detected[name].Select, "checks", name, "select")
			}, planning.ManifestFile)
		}
	}
	if len(declared)+len(detected) == 0 {
		m.add("settings", "", "no test command was detected; a running workflow can be proven only if checks.test.run is in the manifest before it is migrated", func() error { return nil })
	}
	if m.MapProvider() == Graphify && !m.hasImportedMap() {
		m.add("settings", "", "use the built-in code map, as Graphify has made none", func() error {
			return cmp.Or(setKey(m, planning.ConfigFile, Builtin, "code_map", "provider"), setKey(m, planning.ConfigFile, true, "code_map", "enabled"))
		}, planning.ConfigFile)
	}
	offline, err := zhulong.OfflineLocked(m.Store)
	if offline && !m.Settings.Policy.Privacy.OfflineLock {
		m.add("settings", "", "turn the offline lock on in config.json", func() error { return m.Store.SetOfflineLock(true) }, planning.ConfigFile)
	}
	return err
}

func (m *migration) planLock() error {
	old, err := zhulong.ReadLock(m.Store)
	if old == nil {
		return err
	}
	if old.Snapshot == nil {
		m.add("lock", "", "take it away, as it failed and locks nothing", func() error { return m.remove(policy.LockFile) }, policy.LockFile)
		return nil
	}
	locked := func() (policy.Snapshot, error) {
		settings, err := planning.ParseSettings(func(name string) ([]byte, error) {
			data, err := m.Read(name)
			if name == planning.ConfigFile {
				return old.Config(data)
			}
			return data, err
		})
		snapshot := policy.NewSnapshot(settings.Policy, m.Rules)
		snapshot.Signers = policy.ReadSigners(m.Read)
		return snapshot, err
	}
	snapshot, err := locked()
	if err != nil {
		return err
	}
	detail := "lock the same values, and with them the checks"
	present := policy.NewSnapshot(m.Settings.Policy, m.Rules)
	present.Signers = snapshot.Signers
	for _, d := range policy.Drift(snapshot, present) {
		detail += "; the settings have drifted from it: " + d.String()
	}
	m.add("lock", "", detail, func() error {
		snapshot, err := locked() // the settings have their checks by now
		if err != nil {
			return err
		}
		return m.Store.WriteJSON(policy.LockFile, policy.NewLock(snapshot, now()))
	}, policy.LockFile)
	return nil
}

func (m *migration) planGoldens() error {
	everyDocument := sync.OnceValue(func() string {
		var all strings.Builder
		for _, name := range m.Documents() {
			all.WriteString(m.ReadText(name))
		}
		return all.String()
	})
	cases, found, err := zhulong.Goldens(m.Store, goldensFile, func(citation string) string {
		name, _, _ := strings.Cut(citation, ":")
		if name != "" {
			return m.ReadText(name)
		}
		return everyDocument()
	})
	if found {
		var expected []string
		for _, golden := range cases {
			expected = append(expected, fmt.Sprintf("%s expects %q", golden.ID, golden.Expected))
		}
		m.add("goldens", "", cmp.Or(strings.Join(expected, "; "), "none"), func() error {
			return m.Store.WriteJSON(goldensFile, trace.Goldens{Version: 1, Cases: cases})
		}, goldensFile)
	}
	return err
}

func (m *migration) planGrants() error {
	grants, err := zhulong.Grants(m.Store)
	for _, old := range grants {
		if _, err := workflow.OpenGrant(m.Store, old.ID); !fault.Is(err, "grant_missing") {
			continue
		}
		detail := map[bool]string{true: "active, with no expiry", false: "revoked"}[old.RevokedAt.IsZero()]
		for _, contract := range old.Contracts {
			if contract.Digest() != contract.Pinned {
				detail += "; the contract for " + contract.ID + " does not match its digest, so the grant covers nothing"
			}
		}
		m.add("grant", old.ID, detail, func() error {
			if err := workflow.AdoptGrant(m.Store, old.ID, old.Granted, old.CreatedAt, old.RevokedAt, old.RevokeReason); err != nil {
				return err
			}
			return m.removeIfMoved(old.File, old.ID)
		}, old.File)
	}
	return err
}

func (m *migration) planWorkflows(ctx context.Context) error {
	workflows, err := zhulong.Workflows(m.Store)
	committedOnBranch, tips := m.Repo.DefaultBranch(ctx)
	if len(tips) == 0 || slices.ContainsFunc(tips, func(tip string) bool { return m.Repo.MergeBase(ctx, tip, m.Repo.Head) == m.Repo.Head }) {
		committedOnBranch = ""
	}
	for _, old := range workflows {
		if _, err := workflow.Open(m.Store, old.ID); !fault.Is(err, "workflow_missing") {
			continue
		}
		detail := map[bool]string{true: "complete", false: "running, with HEAD as its base"}[old.Complete]
		if !old.Complete && committedOnBranch != "" {
			detail += "; what this branch has committed lies before that, so to have it judged, start a workflow with --base " + committedOnBranch
		}
		if !old.Complete && len(old.Unmarked) > 0 {
			detail += "; changed since it was marked, so mark it again: " + text.Some(old.Unmarked)
		}
		if len(old.Claims) > 0 {
			detail += "; " + text.Count(len(old.Claims), "evidence record") + " kept as claimed, not observed"
		}
		m.add("workflow", old.ID, detail, func() error { return m.adopt(ctx, old) }, old.File)
	}
	return err
}

func (m *migration) adopt(ctx context.Context, old zhulong.Workflow) error {
	worktree, err := m.Scan(ctx)
	if err != nil {
		return err
	}
	start := old.Start
	start.Branch, start.Covered, start.Base = m.Repo.Branch, start.Grant != "", workflow.Base{Commit: m.Repo.Head, Head: m.Repo.Head}
	if start.Policy, err = m.baseline(m.PresentSettings(worktree.Files)); err != nil {
		return err
	}
	committed, err := m.treeAt(ctx, m.Repo.Head)
	if err != nil {
		return err
	}
	if !old.Complete {
		start.Exempt = slices.DeleteFunc(git.After(git.Diff(committed, worktree.Files)), func(f git.File) bool { return layout.Artefact(f.Path) })
	}
	w, err := workflow.Create(m.Store, old.ID, &start, old.CreatedAt)
	if err == nil {
		err = w.Add(old.UpdatedAt, m.eventsOf(old, &start)...)
	}
	if err == nil {
		err = w.Save()
	}
	if err != nil {
		return err
	}
	return m.removeIfMoved(old.File, old.ID)
}

// removeIfMoved takes a record away whose folder is not named by its id, as Zhulong's of a long goal is not.
func (m *migration) removeIfMoved(file, id string) error {
	if path.Base(path.Dir(file)) == id {
		return nil
	}
	return m.remove(file)
}

func (m *migration) eventsOf(old zhulong.Workflow, start *workflow.Started) (events []workflow.Event) {
	for _, gate := range workflow.AuthoredGates() {
		if name := old.Marks[gate]; name != "" {
			mark := &workflow.Marked{Gate: gate, Path: name, Digest: workflow.TextDigest(m.ReadText(name))}
			if events = append(events, mark); !old.Complete {
				mark.Citations = m.pinProse(m.ReadText(name))
			}
		}
	}
	if old.Decisions != nil {
		events = append(events, old.Decisions)
	}
	for _, claim := range old.Claims {
		events = append(events, claim)
	}
	// Zhulong did not record what a workflow changed. So a completed one accounts for no file, and no acceptance holds for a running one.
	if !old.Complete {
		return events
	}
	events = append(events, &workflow.Seen{Base: start.Base, Change: []git.Change{}})
	if old.Acceptance != nil {
		events = append(events, &workflow.Accepted{Change: changeDigest(nil), Consent: *old.Acceptance})
	}
	return append(events, &workflow.Completed{Policy: start.Policy.Settings})
}

// HiddenRecords lists the ignore rules that keep zl's records and settings out of git.
func (p *Project) HiddenRecords(ctx context.Context) []string {
	return p.Repo.IgnoreRules(ctx, planning.Dir+"/workflows/x/events.jsonl", planning.Dir+"/goals/x/events.jsonl", planning.ConfigFile, planning.ManifestFile, "AGENTS.md")
}
