package govern

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// An act looks at a workflow's verdict and says what to record.
type act func(*Judgement) ([]workflow.Event, error)

// record carries out an act under the write lock, and returns the verdict after it.
func (p *Project) record(ctx context.Context, id string, do act) (*Judgement, error) {
	// Without a workflow, nothing is to be written, not even a lock.
	if _, err := p.selectToChange(id); err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return p.recordOn(ctx, id, worktree, do)
}

func (p *Project) recordOn(ctx context.Context, id string, worktree git.Worktree, do act) (j *Judgement, err error) {
	err = p.locked(ctx, func() error {
		w, err := p.selectToChange(id)
		if err != nil {
			return err
		}
		if j, err = p.judge(ctx, w, worktree); err != nil {
			return err
		}
		active, _ := p.Active()
		events, err := do(j)
		if err != nil || len(events) == 0 {
			return err
		}
		wasOpen := !w.Ended()
		if err := save(j, events...); err != nil {
			return err
		}
		if active != nil && active.ID == w.ID || active == nil && id == "" && wasOpen {
			if err := p.point(ctx, w); err != nil {
				return err
			}
		}
		if j, err = p.judge(ctx, w, worktree); err == nil {
			if j.JustCompleted = wasOpen && w.Status == workflow.Complete; j.JustCompleted {
				j.Offers = p.offers(&w.State)
			}
		}
		return err
	})
	return j, err
}

// save stores events, after the change that they are about.
func save(j *Judgement, events ...workflow.Event) error {
	w := j.Workflow
	if w.Break() == nil {
		events = append(j.view.news(&w.State), events...)
	}
	if err := w.Add(now(), events...); err != nil {
		return err
	}
	return w.Save()
}

func one(event workflow.Event, err error) ([]workflow.Event, error) {
	return []workflow.Event{event}, err
}

// consentIn weighs the user's word on an act of a workflow.
func (p *Project) consentIn(j *Judgement, word Word, about subject) (workflow.Consent, error) {
	consent, err := p.consent(word, about)
	return consent, cmp.Or(err, sufficient(consent, about, j.Facts.Policy.Consent.Minimum))
}

// Amend widens a workflow with the user's consent, and keeps its base.
func (p *Project) Amend(ctx context.Context, id, intent string, allow []string, word Word) (*Judgement, error) {
	if err := validPatterns(allow); err != nil {
		return nil, err
	}
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		w := j.Workflow
		// Changed code would otherwise slip out from under the checks.
		if effect := w.Spec().EffectOf(intent); intent != "" && w.Effect() == workflow.ChangesCode && effect != workflow.ChangesCode {
			return nil, fault.Failed("cannot_narrow", "amend only widens a workflow, and %s is narrower than %s", intent, w.Intent).Then("zl workflow abandon")
		}
		consent, err := p.consent(word, subject{act: "widen a workflow"})
		return one(&workflow.Amended{Intent: intent, Allow: allow, Consent: consent}, err)
	})
}

// Mark pins an authored file for a gate. With a note, it writes the file first.
// An empty file means the one marked before, or else the usual one.
func (p *Project) Mark(ctx context.Context, id, gate, file, note string) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		w := j.Workflow
		if w.Ended() {
			return nil, w.ErrEnded()
		}
		if note != "" {
			file = w.AuthoredFile(gate)
		}
		file = cmp.Or(file, w.Marks[gate].Path, w.AuthoredFile(gate))
		data, err := p.Store.Read(file)
		content := text.Decode(data)
		if note != "" {
			if !workflow.Substantial(content, w.ID) {
				content = w.Title(gate)
			}
			if note = strings.TrimSpace(secret.Mask(note)); !strings.HasSuffix(content, "\n"+note+"\n") {
				content += "\n" + note + "\n"
			}
			err = nil
		}
		rewrite := `write it, or: zl workflow continue --gate ` + gate + ` --note "TEXT"`
		switch {
		case err != nil:
			return nil, fault.Failed("evidence_missing", "%s cannot be read", file).Then("%s", rewrite)
		case !belongs(w, gate, file, content):
			return nil, fault.Failed("evidence_foreign", "%s is not this workflow's %s", file, gate).Then("put it at %s, or name the workflow's id in it", w.AuthoredFile(gate))
		case !workflow.Substantial(content, w.ID):
			return nil, fault.Failed("evidence_empty", "%s says no more than the template, so the %s gate cannot take it", file, gate).Then("%s", rewrite)
		case note != "" && w.Break() == nil:
			err = p.Store.Write(file, []byte(content))
		}
		return one(&workflow.Marked{Gate: gate, Path: file, Digest: workflow.TextDigest(content), Citations: p.pinProse(content)}, err)
	})
}

// belongs accepts the workflow's own files, and elsewhere a file that names the workflow or is named for the gate.
func belongs(w *workflow.Workflow, gate, file, content string) bool {
	name := strings.ToLower(path.Base(file))
	if strings.HasPrefix(file, path.Dir(w.Dir())+"/") || strings.HasPrefix(file, path.Dir(w.EvidenceFile())+"/") {
		return path.Dir(file) == w.Dir() && !strings.HasPrefix(name, "workflow_") && name != "events.jsonl"
	}
	return !slices.Contains(w.Targets(), file) && !strings.HasPrefix(file, contextDir) && (strings.Contains(content, w.ID) || strings.Contains(name, gate))
}

// DecisionUpdate holds the parts of the decision record to replace. A nil part stays as it is.
type DecisionUpdate struct {
	Confirmed                []string `json:"confirmed"`
	Assumptions              []string `json:"assumptions"`
	Contradictions           []string `json:"contradictions"`
	OpenQuestions            []string `json:"openQuestions"`
	MaterialDecisionRequired *bool    `json:"materialDecisionRequired"`
}

// Empty reports whether the update names no part.
func (u DecisionUpdate) Empty() bool {
	return u.Confirmed == nil && u.Assumptions == nil && u.Contradictions == nil && u.OpenQuestions == nil && u.MaterialDecisionRequired == nil
}

// Decide updates the decision record.
func (p *Project) Decide(ctx context.Context, id string, update DecisionUpdate) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		old := cmp.Or(j.Workflow.Decisions, &workflow.Decided{})
		part := func(given, kept []string) []string {
			if given == nil {
				given = kept
			}
			return storedAll(given)
		}
		return one(&workflow.Decided{Confirmed: part(update.Confirmed, old.Confirmed), Assumptions: part(update.Assumptions, old.Assumptions),
			Contradictions: part(update.Contradictions, old.Contradictions), OpenQuestions: part(update.OpenQuestions, old.OpenQuestions),
			MaterialDecisionRequired: *cmp.Or(update.MaterialDecisionRequired, &old.MaterialDecisionRequired)}, nil)
	})
}

// sameAsShown guards against an edit between what the user was shown and their answer.
func sameAsShown(j, shown *Judgement) error {
	if shown != nil && shown.Facts.ChangeDigest != j.Facts.ChangeDigest {
		return fault.Failed("changed_meanwhile", "the change is no longer the one that was shown").Then("run the command again").Retry()
	}
	return nil
}

// result identifies what there is to accept: the change and, where no code changes, what was written.
func (j *Judgement) result() string {
	parts := []string{j.Workflow.ID, j.Facts.ChangeDigest}
	for _, gate := range workflow.AuthoredGates() {
		if j.Workflow.Effect() != workflow.ChangesCode {
			parts = append(parts, j.Workflow.Marks[gate].Digest)
		}
	}
	return text.Digest(parts...)
}

// Accept records the user's yes to the present result. shown is the verdict that they answered, if zl asked.
func (p *Project) Accept(ctx context.Context, id string, word Word, shown *Judgement) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		if j.Workflow.Ended() {
			return nil, j.Workflow.ErrEnded()
		}
		accepted := &workflow.Accepted{Change: j.Facts.ChangeDigest, Authored: map[string]string{}}
		for gate, mark := range j.Workflow.Marks {
			accepted.Authored[gate] = mark.Digest
		}
		var err error
		accepted.Consent, err = p.consentIn(j, word, subject{act: "accept a result", literal: "zl accept", result: j.result(), statement: accepted.Statement(j.Workflow.ID)})
		return one(accepted, cmp.Or(err, sameAsShown(j, shown)))
	})
}

// Waiver is the user's leave to go on despite a gate's findings.
type Waiver struct {
	Gate, Reason string
	Word         Word
	// Shown and Keys narrow it to findings that the user picked. Otherwise it covers all that are open.
	Shown *Judgement
	Keys  []string
}

// Waive records a waiver.
func (p *Project) Waive(ctx context.Context, id string, waiver Waiver) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		waived := &workflow.Waived{Gate: waiver.Gate, Reason: stored(waiver.Reason), Change: j.Facts.ChangeDigest, Findings: waiver.Keys}
		if waived.Findings == nil {
			for _, finding := range j.Verdict.Gate(waiver.Gate).Open() {
				waived.Findings = append(waived.Findings, finding.Key)
			}
		}
		if len(waived.Findings) == 0 {
			return nil, fault.Failed("nothing_to_waive", "the %s gate has no open finding, and a waiver covers only findings that exist", waiver.Gate).Then("zl workflow status")
		}
		var err error
		waived.Consent, err = p.consentIn(j, waiver.Word, subject{act: "waive a gate", literal: "zl waive " + waiver.Gate + " REASON", mustObserve: true, statement: waived.Statement(j.Workflow.ID)})
		return one(waived, cmp.Or(err, sameAsShown(j, waiver.Shown)))
	})
}

// Block records an honest stop.
func (p *Project) Block(ctx context.Context, id, reason string) (*Judgement, error) {
	return p.record(ctx, id, func(*Judgement) ([]workflow.Event, error) { return one(&workflow.Blocked{Reason: stored(reason)}, nil) })
}

// Abandon ends a workflow unfinished, with the user's consent.
func (p *Project) Abandon(ctx context.Context, id, reason string, word Word) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		consent, err := p.consent(word, subject{act: "abandon a workflow"})
		if err == nil && !j.Workflow.Ended() {
			p.removeUnusedTemplates(j.Workflow)
		}
		return one(&workflow.Abandoned{Reason: stored(reason), PolicyDrifted: len(j.Facts.Drift) > 0, Consent: consent}, err)
	})
}

// Complete ends a workflow if its gates let it. The verdict says whether they did.
func (p *Project) Complete(ctx context.Context, id string) (*Judgement, error) {
	return p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
		w, f := j.Workflow, j.Facts
		if w.Ended() || !j.Verdict.Eligible() {
			return nil, nil
		}
		completed := &workflow.Completed{Policy: policy.NewSnapshot(f.Policy.Policy, nil), Contents: map[string]string{}}
		completed.Policy.Rules, completed.Policy.Signers, completed.Policy.Strict = f.Policy.Rules, f.Policy.Signers, f.Policy.Strict && (!p.Strict || p.Settings.Policy.Strict)
		for name, check := range f.Policy.Checks {
			completed.Contents[name] = p.content(j.view, check)
		}
		for _, gate := range j.Verdict {
			if gate.State != gates.Pass {
				completed.Risks = append(completed.Risks, gate.ID+" "+gate.Detail)
			}
			for _, finding := range gate.Open() {
				if gate.Deferred {
					completed.PendingTests = append(completed.PendingTests, finding.Key)
				}
			}
		}
		var err error
		if completed.Uncommitted, err = p.keepUncommitted(ctx, j); err != nil {
			return nil, err
		}
		p.removeUnusedTemplates(w)
		return one(completed, p.editCheckout(func(c *Checkout) { c.Completed = w.ID }))
	})
}

// keepUncommitted saves the part of the result that no commit holds yet. Files
// that were merely lying in the tree of work that ran no checks are no result.
func (p *Project) keepUncommitted(ctx context.Context, j *Judgement) ([]git.Change, error) {
	head, err := p.treeAt(ctx, p.Repo.Head)
	if err != nil {
		return nil, err
	}
	proven := slices.Clone(j.view.seen.Base.Overlay)
	var own []git.File
	for _, c := range j.Facts.Change {
		if !c.Exempt || j.Facts.Effect() == workflow.ChangesCode {
			own = append(own, git.File{Path: c.Path, Blob: c.New})
		}
	}
	uncommitted := slices.DeleteFunc(git.Diff(head, head.With(append(proven, own...))), func(c git.Change) bool { return j.view.worktree.Files.Get(c.Path) == c.Old })
	if _, err := p.Store.Folder(keptBlobs); err != nil {
		return nil, err
	}
	return uncommitted, p.Repo.Keep(slices.DeleteFunc(own, func(f git.File) bool { return head.Get(f.Path) == f.Blob }))
}

func (p *Project) removeUnusedTemplates(w *workflow.Workflow) {
	for _, gate := range workflow.AuthoredGates() {
		if data, err := p.Store.Read(w.AuthoredFile(gate)); err == nil && text.Decode(data) == w.Template(gate) {
			_ = os.Remove(p.Store.Path(w.AuthoredFile(gate))) // one that stays does no harm
		}
	}
}
