package design

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// describe fills in what follows from the mode.
func (d *Decision) describe(noTaste bool) {
	read := &d.DesignRead
	read.Audience, d.Preserve = "the product's users", []string{"behaviour", "accessibility"}
	d.Verification = []string{"narrow and wide screens", "keyboard and focus", "contrast", "empty, loading and error states"}
	if read.PageKind != "frontend surface" {
		read.Audience = "first-time visitors"
	}
	switch d.Mode {
	case create:
		d.TasteApplied, d.Dials, read.VisualLanguage = "full", dials{7, 4, 4}, "new, and chosen for this product"
		d.AllowedChanges = []string{"layout", "type", "colour", "imagery", "motion"}
	case evolve:
		d.TasteApplied, d.Dials, read.VisualLanguage = "constrained", dials{5, 3, 5}, "the existing one, made consistent"
		d.Preserve, d.AllowedChanges = append(d.Preserve, "brand", "navigation"), []string{"spacing", "hierarchy", "shared components"}
	case preserve:
		d.TasteApplied, d.Dials, read.VisualLanguage = "audit-only", dials{2, 2, 5}, "the established one"
		d.Preserve, d.AllowedChanges = append(d.Preserve, "tokens", "components", "brand"), []string{"new screens from existing parts"}
	case system:
		d.TasteApplied, d.Dials, read.VisualLanguage = "disabled", dials{2, 2, 8}, "plain and uniform"
		d.Preserve, d.AllowedChanges = append(d.Preserve, "tokens", "components", "task flows"), []string{"tables", "forms", "filters", "feedback"}
		read.PageKind, read.Audience = "product system", "people who work in it daily"
	}
	if noTaste {
		d.TasteApplied = "disabled"
	}
}

// Heading introduces the decision in a packet.
const Heading = "Frontend Design Decision"

// Markdown writes the decision with what an agent needs in order to apply it.
func (d Decision) Markdown() string {
	var b strings.Builder
	b.WriteString("```yaml\n")
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	_ = encoder.Encode(d) // strings and numbers, into memory
	b.WriteString("```\n\nWhere sources disagree, the earlier wins: the user, formal design documents, compliance and accessibility, existing code, ")
	if d.TasteApplied == "disabled" {
		b.WriteString("free choice.\n")
	} else {
		b.WriteString("the taste guidance below, free choice.\n\n" + map[string]string{
			"full": "Taste guidance:", "constrained": "Taste guidance, within the existing look:", "audit-only": "Taste guidance, only to report on and not to restyle by:"}[d.TasteApplied] + `

- Give each screen one job, and make its main action the easiest thing to find.
- Take sizes and gaps from one short scale. Group with space before reaching for a box.
- Use one accent colour, and let it mean "act here".
- Design with real words and real data, the longest and the emptiest included.
- Animate only to explain a change, and honour reduced motion.
`)
	}
	if d.NeedsClarification {
		b.WriteString("\nAsk the user first: " + d.Question + "\n")
	}
	return b.String()
}
