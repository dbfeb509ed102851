package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

func (w *Workflow) writeEvidence() error {
	if err := w.store.Write(w.EvidenceFile(), []byte(w.evidence())); err != nil {
		return err
	}
	for _, target := range w.Targets() {
		old, err := w.store.Read(target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err != nil && strings.HasPrefix(target, planning.Dir+"/") { // elsewhere a title would be a change of the project
			old = []byte("# " + text.Markdown(cmp.Or(w.Request, w.ID)) + "\n")
		}
		if err := w.store.Write(target, []byte(w.withWriteback(string(old)))); err != nil {
			return err
		}
	}
	return nil
}

type page struct{ strings.Builder }

func (p *page) heading(title string) { p.WriteString("\n## " + title + "\n\n") }

// item writes a bullet, or nothing for an empty value.
func (p *page) item(label, value string) {
	if value != "" {
		p.WriteString("- " + text.Markdown(label) + ": " + text.Markdown(value) + "\n")
	}
}

func (w *Workflow) evidence() string {
	var p page
	p.WriteString("# Evidence: " + text.Markdown(cmp.Or(w.Request, w.ID)) + "\n\nA view of the workflow's events. Editing it changes no verdict.\n\n")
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
		p.item("Summary", record.Summary)
		for _, field := range [][2]string{{"Evidence type", record.Type}, {"Command", record.Command}, {"Result", record.outcome()},
			{"Sources", strings.Join(record.Sources, ", ")}, {"Risk", record.Risk}, {"Rollback", record.Rollback}, {"Follow-up", record.Followup}} {
			if field[1] != "" {
				p.WriteString("  ")
				p.item(field[0], field[1])
			}
		}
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
		consent.item(given.What, strings.TrimSpace(given.Text+" ("+string(given.Strength)+")"))
	}
	if consent.Len() > 0 {
		p.heading("Consent")
		p.WriteString(consent.String())
	}
}

// Given is one consent with what it was for.
type Given struct {
	What string
	Consent
}

// Consents lists what the user has agreed to in this workflow.
func (s *State) Consents() []Given {
	var given []Given
	for i, consent := range []*Consent{s.Authorization, s.Fresh, s.AcceptedInAdvance} {
		if consent != nil {
			given = append(given, Given{[]string{"Requested", "Started fresh", "Accepted in advance"}[i], *consent})
		}
	}
	for _, allowed := range s.Permissions {
		given = append(given, Given{"Allowed " + allowed.Permission, allowed.Consent})
	}
	for _, waiver := range s.Waivers {
		given = append(given, Given{fmt.Sprintf("Waived %s, because %q", waiver.Gate, waiver.Reason), waiver.Consent})
	}
	for _, acceptance := range s.Acceptances {
		given = append(given, Given{"Accepted", acceptance.Consent})
	}
	return given
}

func (r Recorded) outcome() string {
	if r.Result != "" && len(r.Runs) == 0 {
		return r.Result + " (claimed, not observed)"
	}
	return r.Result
}

// The heading is the one that existing issue files, and tools that read them, have.
const writebackHeading = "## Zhulong Evidence Writeback - "

// withWriteback puts the workflow's block into a file, in place of its earlier
// one. The block begins and ends with lines of its own, so that a union merge of
// two workflows' blocks keeps each whole.
func (w *Workflow) withWriteback(content string) string {
	var p page
	p.WriteString(writebackHeading + w.ID + "\n\n")
	p.item("Summary", w.Records[len(w.Records)-1].Summary)
	p.item("Result", w.result())
	p.item("Workflow", w.ID+" ("+string(w.Status)+")")
	p.WriteString("- Evidence: `" + w.EvidenceFile() + "`")
	eol := "\n"
	if strings.Contains(content, "\r\n") {
		eol = "\r\n"
	}
	block := strings.ReplaceAll(p.String(), "\n", eol)
	if start := strings.Index(content, writebackHeading+w.ID+eol); start >= 0 {
		old, after, found := strings.Cut(content[start:], "`"+w.EvidenceFile()+"`")
		if found && strings.Count(strings.ReplaceAll(old, eol+eol, eol), "\n") <= strings.Count(block, "\n")-1 { // nobody has written inside it
			return content[:start] + block + after
		}
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += eol
	}
	return content + eol + block + eol
}

// HasWriteback reports whether a file carries a workflow's result.
func HasWriteback(file []byte) bool { return strings.Contains(string(file), writebackHeading) }

// OutsideWritebacks returns the text of a file less the results that zl wrote into it.
func OutsideWritebacks(file []byte) string {
	block := regexp.MustCompile(`\n*` + writebackHeading + `.*\n\n(?:[-*] (?:Summary|Result|Workflow): .*\n){0,3}[-*] Evidence: .*`)
	return strings.TrimSpace(block.ReplaceAllString(text.Decode(file), ""))
}

func (w *Workflow) result() string {
	var results, seen []string
	for _, run := range slices.Backward(w.Runs) {
		if run.Check != "" && !slices.Contains(seen, run.Check) {
			seen, results = append(seen, run.Check), append(results, summarise(run))
		}
	}
	slices.Sort(results)
	return cmp.Or(strings.Join(results, "; "), w.Records[len(w.Records)-1].outcome(), "no check was run")
}

func summarise(run evidence.Run) string { return run.Command + " " + run.Summary() }

// Unwritten lists the files that should carry the workflow's result and do not.
func (w *Workflow) Unwritten() []string {
	return slices.DeleteFunc(slices.Clone(w.Targets()), func(target string) bool {
		data, _ := w.store.Read(target)
		return strings.Contains(text.Decode(data), w.EvidenceFile())
	})
}
