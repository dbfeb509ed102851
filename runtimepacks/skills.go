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
	// Prompt asks for a prompt file, which stands alone.
	Prompt bool
}

func skills() []skill {
	var all []skill
	for _, kind := range workflow.Kinds() {
		all = append(all, skill{
			Name:        "zl-" + kind.Name,
			Description: kind.Summary + ", checked by zl. Use when the user " + kind.Occasion + ".",
			Kind:        kind,
		})
	}
	return append(all, skill{
		Name:        "zl-cockpit-build",
		Description: "Build zl's one-page report. Use when the user asks whether the work can be merged, or for its status.",
	})
}

func (s skill) render() string {
	var b strings.Builder
	parsed := template.Must(template.New("skill").Parse(skillTemplate))
	if err := parsed.Execute(&b, s); err != nil {
		panic(err) // the template is part of the program
	}
	return managed.Seal(b.String())
}

func renderReference() string { return managed.Seal(skillReference) }

// skillParts returns the skills' files below dir.
func skillParts(dir string) []part {
	var parts []part
	for _, s := range skills() {
		folder := dir + "/" + s.Name
		parts = append(parts,
			part{name: s.Name, path: folder + "/SKILL.md", editor: sealedFile(s.render)},
			part{name: s.Name, path: dir + "/zl-reference.md", editor: sealedFile(renderReference)},
			part{name: s.Name, path: folder + "/references/zl.md", editor: retiredFile{}},
		)
	}
	return parts
}

// promptParts returns the skills as prompt files in dir.
func promptParts(dir string) []part {
	var parts []part
	for _, s := range skills() {
		s.Prompt = true
		parts = append(parts, part{name: s.Name, path: dir + "/" + s.Name + ".prompt.md", editor: sealedFile(s.render)})
	}
	return parts
}
