package workflow

import (
	"cmp"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
)

func (w *Workflow) writeEvidence() error {
	if err := w.store.Write(w.EvidenceFile(), []byte(w.evidence())); err != nil {
		return err
	}
	for _, target := range w.Targets() {
		if err := w.writeBack(target); err != nil {
			return err
		}
	}
	return nil
}

// title is the workflow's request, or its id, as Markdown.
func (w *Workflow) title() string { return text.Markdown(cmp.Or(w.Request, w.ID)) }

// page is a Markdown page that is being written.
type page struct{ strings.Builder }

func (p *page) heading(title string) { p.WriteString("\n## " + title + "\n\n") }

// item writes a bullet, or nothing for an empty value.
func (p *page) item(label, value string) {
	if value != "" {
		p.WriteString("- " + text.Markdown(label) + ": " + text.Markdown(value) + "\n")
	}
}

// subitem is item, one level further in.
func (p *page) subitem(label, value string) {
	if value != "" {
		p.WriteString("  ")
		p.item(label, value)
	}
}

func (p *page) record(record Recorded) {
	p.item("Summary", record.Summary)
	p.subitem("Evidence type", record.Type)
	p.subitem("Command", record.Command)
	p.subitem("Result", record.outcome())
	p.subitem("Sources", strings.Join(record.Sources, ", "))
	p.subitem("Risk", record.Risk)
	p.subitem("Rollback", record.Rollback)
	p.subitem("Follow-up", record.Followup)
}

func (w *Workflow) evidence() string {
	var p page
	p.WriteString("# Evidence: " + w.title() + "\n\n")
	p.WriteString("A view of the workflow's events. Editing it changes no verdict.\n\n")
	p.item("Workflow", w.ID)
	p.item("Kind", w.Kind+" ("+w.Intent+")")
	p.item("Status", string(w.Status))
	if w.Seen != nil && len(w.Seen.Change) > 0 {
		p.heading("Change")
		p.item("Fingerprint", w.Seen.Fingerprint)
		for _, c := range w.Seen.Change {
			p.item(c.Verb(), c.Path)
		}
	}
	if len(w.Runs) > 0 {
		p.heading("Runs that zl observed")
		for _, run := range w.Runs {
			p.item(run.Command, run.Summary())
		}
	}
	p.heading("Records")
	for _, record := range w.Records {
		p.record(record)
	}
	w.writeConsent(&p)
	if w.Completion != nil && len(w.Completion.Risks) > 0 {
		p.heading("Risks at completion")
		for _, risk := range w.Completion.Risks {
			gate, detail, _ := strings.Cut(risk, " ")
			p.item(gate, detail)
		}
	}
	return p.String()
}

func (w *Workflow) writeConsent(p *page) {
	var consent page
	for _, given := range w.Consents() {
		consent.item(given.What, strings.TrimSpace(given.Text+" ("+string(given.Strength)+")"+given.source()))
	}
	if consent.Len() > 0 {
		p.heading("Consent")
		p.WriteString(consent.String())
	}
}

func (r Recorded) outcome() string {
	if r.Result != "" && len(r.Runs) == 0 {
		return r.Result + " (claimed, not observed)"
	}
	return r.Result
}

func summarise(run evidence.Run) string { return run.Command + " " + run.Summary() }
