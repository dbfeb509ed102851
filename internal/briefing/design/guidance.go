package design

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// How far the taste guidance applies.
const (
	tasteFull        = "full"
	tasteConstrained = "constrained"
	tasteAuditOnly   = "audit-only"
	tasteDisabled    = "disabled"
)

// describe fills in what follows from the mode, and from the kind of public page if the request names one.
func (d *Decision) describe(publicPageKind string) {
	d.DesignRead = reading{PageKind: "frontend surface", Audience: "the product's users"}
	if publicPageKind != "" {
		d.DesignRead = reading{PageKind: publicPageKind, Audience: "first-time visitors"}
	}
	d.Preserve = []string{"behaviour", "accessibility"}
	d.Verification = []string{"narrow and wide screens", "keyboard and focus", "contrast", "empty, loading and error states"}

	switch d.Mode {
	case create:
		d.TasteApplied = tasteFull
		d.Dials = dials{Variance: 7, Motion: 4, Density: 4}
		d.DesignRead.VisualLanguage = "new, and chosen for this product"
		d.AllowedChanges = []string{"layout", "type", "colour", "imagery", "motion"}
	case evolve:
		d.TasteApplied = tasteConstrained
		d.Dials = dials{Variance: 5, Motion: 3, Density: 5}
		d.DesignRead.VisualLanguage = "the existing one, made consistent"
		d.Preserve = append(d.Preserve, "brand", "navigation")
		d.AllowedChanges = []string{"spacing", "hierarchy", "shared components"}
	case preserve:
		d.TasteApplied = tasteAuditOnly
		d.Dials = dials{Variance: 2, Motion: 2, Density: 5}
		d.DesignRead.VisualLanguage = "the established one"
		d.Preserve = append(d.Preserve, "tokens", "components", "brand")
		d.AllowedChanges = []string{"new screens from existing parts"}
	case system:
		d.TasteApplied = tasteDisabled
		d.Dials = dials{Variance: 2, Motion: 2, Density: 8}
		d.DesignRead = reading{PageKind: "product system", Audience: "people who work in it daily", VisualLanguage: "plain and uniform"}
		d.Preserve = append(d.Preserve, "tokens", "components", "task flows")
		d.AllowedChanges = []string{"tables", "forms", "filters", "feedback"}
	}
}

// Heading introduces the decision in a packet.
const Heading = "Frontend Design Decision"

const tasteGuidance = `- Give each screen one job, and make its main action the easiest thing to find.
- Take sizes and gaps from one short scale. Group with space before reaching for a box.
- Use one accent colour, and let it mean "act here".
- Design with real words and real data, the longest and the emptiest included.
- Animate only to explain a change, and honour reduced motion.
`

// Markdown writes the decision with what an agent needs in order to apply it.
func (d Decision) Markdown() string {
	var b strings.Builder
	b.WriteString("```yaml\n")
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	_ = encoder.Encode(d) // strings and numbers, into memory
	b.WriteString("```\n\n")

	b.WriteString("Where sources disagree, the earlier wins: ")
	b.WriteString("the user, formal design documents, compliance and accessibility, existing code, ")
	if d.TasteApplied == tasteDisabled {
		b.WriteString("free choice.\n")
	} else {
		b.WriteString("the taste guidance below, free choice.\n\n")
		b.WriteString(tasteIntroduction(d.TasteApplied) + "\n\n")
		b.WriteString(tasteGuidance)
	}
	if d.NeedsClarification {
		b.WriteString("\nAsk the user first: " + d.Question + "\n")
	}
	return b.String()
}

func tasteIntroduction(applied string) string {
	switch applied {
	case tasteConstrained:
		return "Taste guidance, within the existing look:"
	case tasteAuditOnly:
		return "Taste guidance, only to report on and not to restyle by:"
	}
	return "Taste guidance:"
}
