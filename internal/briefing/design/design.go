// Package design decides how much freedom work on a user interface has.
package design

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The modes.
const (
	create   = "create"
	evolve   = "evolve"
	preserve = "preserve"
	system   = "system"
)

// Auto leaves a choice to the evidence.
const Auto = "auto"

// Strategies lists what the user or the manifest may ask for.
func Strategies() []string { return []string{Auto, create, evolve, preserve, system} }

// Tastes lists the settings of the taste guidance.
func Tastes() []string { return []string{Auto, "enabled", "disabled"} }

// Facts is what a decision rests on.
type Facts struct {
	Request string
	// Asked is the user's flag, and Configured the manifest's setting.
	Asked, Configured string
	NoTaste           bool
	// NewProject says that whatever front-end code there is, is scaffolding.
	NewProject   bool
	Dependencies []string
	Paths        []string
}

// Decision is the Frontend Design Decision.
type Decision struct {
	Mode           string   `json:"mode" yaml:"mode"`
	Confidence     string   `json:"confidence" yaml:"confidence"`
	TasteApplied   string   `json:"taste_applied" yaml:"taste_applied"`
	Source         string   `json:"source" yaml:"source"`
	Reason         string   `json:"reason" yaml:"reason"`
	Evidence       []string `json:"evidence" yaml:"evidence"`
	Preserve       []string `json:"preserve" yaml:"preserve,flow"`
	AllowedChanges []string `json:"allowed_changes" yaml:"allowed_changes,flow"`
	DesignRead     struct {
		PageKind       string `json:"page_kind" yaml:"page_kind"`
		Audience       string `json:"audience" yaml:"audience"`
		VisualLanguage string `json:"visual_language" yaml:"visual_language"`
	} `json:"design_read" yaml:"design_read"`
	Dials              dials    `json:"dials" yaml:"dials"`
	Verification       []string `json:"verification" yaml:"verification,flow"`
	NeedsClarification bool     `json:"needs_clarification" yaml:"needs_clarification"`
	Question           string   `json:"question,omitempty" yaml:"question,omitempty"`
}

// dials run from 1 to 10.
type dials struct {
	Variance int `json:"design_variance" yaml:"design_variance"`
	Motion   int `json:"motion_intensity" yaml:"motion_intensity"`
	Density  int `json:"visual_density" yaml:"visual_density"`
}

// mention returns the first phrase that the request holds. Latin phrases count only as whole words, and not after a "not".
func mention(request, latin, other string) string {
	pattern := regexp.MustCompile(`(\b(?:not|no|never|don't|without)(?: an?| the)? |不要|不是|别|不)?(\b(?:` + latin + `)s?\b|` + other + `)`)
	for _, match := range pattern.FindAllStringSubmatch(strings.ToLower(norm.NFKC.String(request)), -1) {
		if match[1] == "" {
			return match[2]
		}
	}
	return ""
}

// Decide takes the first of these that speaks: the user, the manifest, the kind of screen, a design system, existing code, the kind of page.
func Decide(f Facts) Decision {
	keep := mention(f.Request, `(?:keep|preserve|match|follow) (?:the |our )?(?:existing|current|approved) (?:\w+ )?(?:design|look|style)|(?:don't|do not|never) (?:change|touch) (?:the |our )?(?:\w+ )?(?:design|look|style)`, `(?:保持|沿用|保留)(?:现有|原有)的?(?:设计|风格)|既存の?デザインを(?:維持|踏襲)`)
	anew := mention(f.Request, `(?:redesign (?:\w+ ){0,4}|start )from scratch|brand[- ]new (?:design|look)`, `全新的?(?:设计|风格)|デザインを一新`)
	rework := mention(f.Request, `redesign|restyle`, `重新设计|改版|リデザイン|リニューアル`)
	dense := mention(f.Request, `dashboard|admin|back[- ]?office|data[- ]dense|table[- ]heavy|multi[- ]step`, `仪表盘|管理后台|后台界面|数据密集|表格密集|多步骤|工作流界面|管理画面|ダッシュボード`)
	drift := mention(f.Request, `inconsistent design|style drift`, `设计不统一|风格不统一|デザインが不統一`)
	page, pageKind := publicPage(f.Request)
	formal, existing := f.look()
	d := Decision{Confidence: "high", Source: "evidence", Evidence: []string{}}
	if said := cmp.Or(keep, anew, rework, dense, drift, page); said != "" {
		d.Evidence = append(d.Evidence, "request: "+said)
	}
	d.Evidence = slices.Concat(d.Evidence, formal[:min(len(formal), 4)], existing[:min(len(existing), 3)])
	switch {
	case slices.Contains(Strategies()[1:], f.Asked):
		d.Mode, d.Source, d.Reason, d.Evidence = f.Asked, "user", "The user chose it.", append(d.Evidence, "flag: --design-strategy "+f.Asked)
	case keep != "":
		d.Mode, d.Source, d.Reason = preserve, "user", "The request says to keep the design."
	case anew != "":
		d.Mode, d.Source, d.Reason = create, "user", "The request asks for a new design."
	case slices.Contains(Strategies()[1:], f.Configured):
		d.Mode, d.Source, d.Reason, d.Evidence = f.Configured, "manifest", "The manifest sets it.", append(d.Evidence, "manifest: frontend_design.strategy")
	case dense != "":
		d.Mode, d.Reason = system, "This is a working screen, where consistency and density matter most."
	case len(formal) > 0 && rework != "":
		d.Mode, d.Confidence, d.Reason, d.NeedsClarification = evolve, "low", "The request asks for a redesign, and the project has a design system.", true
		d.Question = "Should the redesign stay within the design system, or replace it?"
	case len(formal) > 0:
		d.Mode, d.Reason = preserve, "The project has a design system or formal design documents."
	case len(existing) > 0 && !f.NewProject || drift != "":
		d.Mode, d.Reason = evolve, "There is an interface already, and no formal design."
	case page != "":
		d.Mode, d.Reason = create, "This is a public page, and no design binds it."
	default:
		d.Mode, d.Confidence, d.Reason, d.NeedsClarification = evolve, "low", "Nothing shows which design applies.", true
		d.Question = "Is there a design that this should follow, or should it get a new one?"
	}
	d.DesignRead.PageKind = pageKind
	d.describe(f.NoTaste)
	return d
}

func publicPage(request string) (said, kind string) {
	for _, page := range [][3]string{
		{"landing page", `landing|marketing`, `落地页|营销页|ランディング`},
		{"portfolio", `portfolio`, `作品集|ポートフォリオ`},
		{"public website", `(?:public|corporate) website`, `官网|公式サイト|コーポレートサイト`},
	} {
		if said := mention(request, page[1], page[2]); said != "" {
			return said, page[0]
		}
	}
	return "", "frontend surface"
}

// look finds signs of a formal design, and existing front-end code. It goes by the names of at most 400 files.
func (f Facts) look() (formal, existing []string) {
	for _, name := range []string{"@adobe/react-spectrum", "@carbon/react", "@chakra-ui/react", "@fluentui/react-components", "@mantine/core",
		"@mui/material", "@primer/react", "@shopify/polaris", "antd", "element-plus", "vuetify", "@angular/material"} {
		if slices.Contains(f.Dependencies, name) {
			formal = append(formal, "dependency: "+name)
		}
	}
	named := regexp.MustCompile(`design[-_](system|tokens)|brand-guidelines|approved-design|figma-approved`)
	tokens := regexp.MustCompile(`(/tokens/.*|tokens)\.(css|scss|less|json|ya?ml|[jt]s|md)$`)
	otherTokens := regexp.MustCompile(`auth|api/|server/|lexer|parser|session|jwt`)
	left := 400
	// The design folders come first, so that a large src cannot crowd them out.
	for _, folder := range []string{"design/", "docs/design/", "styles/", "components/", "pages/", "app/", "src/", "web/", "frontend/", "client/", "apps/", "packages/"} {
		for _, name := range f.Paths {
			lower := strings.ToLower(name)
			if !strings.HasPrefix(lower, folder) || left == 0 {
				continue
			}
			if left--; named.MatchString(lower) || tokens.MatchString(lower) && !otherTokens.MatchString(lower) {
				formal = append(formal, "path: "+name)
			} else if slices.Contains([]string{".css", ".scss", ".sass", ".less", ".jsx", ".tsx", ".vue", ".svelte"}, path.Ext(lower)) {
				existing = append(existing, "path: "+name)
			}
		}
	}
	return formal, existing
}
