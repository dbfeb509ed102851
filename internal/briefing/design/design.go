// Package design decides how much freedom work on a user interface has, and writes that decision for an agent.
package design

import "slices"

// The modes.
const (
	create   = "create"   // a new design
	evolve   = "evolve"   // the existing look, improved
	preserve = "preserve" // the established design, unchanged
	system   = "system"   // a working screen, plain and uniform
)

// Auto leaves a choice to the evidence.
const Auto = "auto"

// Strategies lists what the user or the manifest may ask for.
func Strategies() []string { return []string{Auto, create, evolve, preserve, system} }

// Tastes lists the settings of the taste guidance.
func Tastes() []string { return []string{Auto, "enabled", tasteDisabled} }

func isMode(strategy string) bool { return strategy != Auto && slices.Contains(Strategies(), strategy) }

// Facts is what a decision rests on.
type Facts struct {
	Request string
	// Asked is the strategy of the user's flag, and Configured that of the manifest.
	Asked      string
	Configured string
	NoTaste    bool
	// NewProject says that whatever front-end code there is, is scaffolding.
	NewProject   bool
	Dependencies []string
	Paths        []string
}

// Decision is the Frontend Design Decision.
type Decision struct {
	Mode               string   `json:"mode" yaml:"mode"`
	Confidence         string   `json:"confidence" yaml:"confidence"`
	TasteApplied       string   `json:"taste_applied" yaml:"taste_applied"`
	Source             string   `json:"source" yaml:"source"`
	Reason             string   `json:"reason" yaml:"reason"`
	Evidence           []string `json:"evidence" yaml:"evidence"`
	Preserve           []string `json:"preserve" yaml:"preserve,flow"`
	AllowedChanges     []string `json:"allowed_changes" yaml:"allowed_changes,flow"`
	DesignRead         reading  `json:"design_read" yaml:"design_read"`
	Dials              dials    `json:"dials" yaml:"dials"`
	Verification       []string `json:"verification" yaml:"verification,flow"`
	NeedsClarification bool     `json:"needs_clarification" yaml:"needs_clarification"`
	Question           string   `json:"question,omitempty" yaml:"question,omitempty"`
}

// reading says what is being designed, and for whom.
type reading struct {
	PageKind       string `json:"page_kind" yaml:"page_kind"`
	Audience       string `json:"audience" yaml:"audience"`
	VisualLanguage string `json:"visual_language" yaml:"visual_language"`
}

// dials run from 1 to 10.
type dials struct {
	Variance int `json:"design_variance" yaml:"design_variance"`
	Motion   int `json:"motion_intensity" yaml:"motion_intensity"`
	Density  int `json:"visual_density" yaml:"visual_density"`
}

// Decide chooses a mode, and fills in what follows from it.
func Decide(f Facts) Decision {
	said := readRequest(f.Request)
	found := findInProject(f.Dependencies, f.Paths)

	d := chooseMode(f, said, found)
	d.Evidence = append(evidenceOf(said, found), d.Evidence...)
	d.describe(said.pageKind)
	if f.NoTaste {
		d.TasteApplied = tasteDisabled
	}
	return d
}

// chooseMode goes by the first of these that says anything: the user, the manifest, the kind of screen, a design system,
// existing code, the kind of page.
func chooseMode(f Facts, said requestSigns, found projectSigns) Decision {
	hasDesignSystem := len(found.formalDesign) > 0
	hasInterface := len(found.frontEndCode) > 0 && !f.NewProject
	switch {
	case isMode(f.Asked):
		return certain(f.Asked, "user", "The user chose it.", "flag: --design-strategy "+f.Asked)
	case said.keepDesign != "":
		return certain(preserve, "user", "The request says to keep the design.")
	case said.newDesign != "":
		return certain(create, "user", "The request asks for a new design.")
	case isMode(f.Configured):
		return certain(f.Configured, "manifest", "The manifest sets it.", "manifest: frontend_design.strategy")
	case said.workingScreen != "":
		return certain(system, "evidence", "This is a working screen, where consistency and density matter most.")
	case hasDesignSystem && said.redesign != "":
		return uncertain(
			"The request asks for a redesign, and the project has a design system.",
			"Should the redesign stay within the design system, or replace it?",
		)
	case hasDesignSystem:
		return certain(preserve, "evidence", "The project has a design system or formal design documents.")
	case hasInterface || said.inconsistency != "":
		return certain(evolve, "evidence", "There is an interface already, and no formal design.")
	case said.publicPage != "":
		return certain(create, "evidence", "This is a public page, and no design binds it.")
	}
	return uncertain("Nothing shows which design applies.", "Is there a design that this should follow, or should it get a new one?")
}

func certain(mode, source, reason string, evidence ...string) Decision {
	return Decision{Mode: mode, Confidence: "high", Source: source, Reason: reason, Evidence: evidence}
}

// uncertain takes the middle course until the user has answered.
func uncertain(reason, question string) Decision {
	return Decision{
		Mode:               evolve,
		Confidence:         "low",
		Source:             "evidence",
		Reason:             reason,
		NeedsClarification: true,
		Question:           question,
	}
}

// evidenceOf lists the first few signs of each kind.
func evidenceOf(said requestSigns, found projectSigns) []string {
	evidence := []string{}
	if phrase := said.strongest(); phrase != "" {
		evidence = append(evidence, "request: "+phrase)
	}
	evidence = append(evidence, found.formalDesign[:min(len(found.formalDesign), 4)]...)
	return append(evidence, found.frontEndCode[:min(len(found.frontEndCode), 3)]...)
}
