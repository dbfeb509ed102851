package runtimepacks

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/workflow"
)

var (
	//go:embed skills/SKILL.md.tmpl
	skillTemplate string
	//go:embed skills/reference.md
	skillReference string
)

type skill struct {
	Name        string
	Description string
	Kind        workflow.Kind
	// Prompt asks for a Copilot prompt file, which stands alone.
	Prompt bool
}

func skills() []skill {
	var all []skill
	for _, kind := range workflow.Kinds() {
		all = append(all, skill{Name: "zl-" + kind.Name, Kind: kind, Description: kind.Summary + ", checked by zl. Use when the user " + kind.Occasion + "."})
	}
	return append(all, skill{Name: "zl-cockpit-build", Description: "Build zl's one-page report. Use when the user asks whether the work can be merged, or for its status."})
}

func (s skill) render() string {
	var b strings.Builder
	if err := template.Must(template.New("skill").Parse(skillTemplate)).Execute(&b, s); err != nil {
		panic(err) // the template is part of the program
	}
	return managed.Seal(b.String())
}

// skillParts returns the skills' files below dir.
func skillParts(dir string, promptFiles bool) []part {
	var parts []part
	for _, s := range skills() {
		if s.Prompt = promptFiles; promptFiles {
			parts = append(parts, part{s.Name, dir + "/" + s.Name + ".prompt.md", sealedFile(s.render)})
			continue
		}
		parts = append(parts, part{s.Name, dir + "/" + s.Name + "/SKILL.md", sealedFile(s.render)},
			part{s.Name, dir + "/" + s.Name + "/references/zl.md", sealedFile(func() string { return managed.Seal(skillReference) })})
	}
	return parts
}
