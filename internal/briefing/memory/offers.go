package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Offers lists the commands that would keep a completed workflow's confirmed decisions and its diagnosis.
// What a memory already says is not offered again.
func Offers(p *project.Project, w *workflow.State) []string {
	known, _ := readAll(p) // a file that cannot be read at worst causes one offer too many
	var commands []string
	offer := func(kind, content string) {
		if content == "" || slices.ContainsFunc(known, func(m *Memory) bool { return m.Text == content }) {
			return
		}
		commands = append(commands, shell.Join([]string{"zl", "memory", "add", "--kind", kind, "--workflow", w.ID, "--", content}))
	}
	if w.Decisions != nil {
		for _, decision := range w.Decisions.Confirmed {
			offer("decision", text.Line(decision))
		}
	}
	// The plan of a debug workflow is its diagnosis.
	if plan, marked := w.Marks["plan"]; marked && w.Kind == "debug" {
		offer("lesson", summaryOf(p.ReadText(plan.Path)))
	}
	return commands
}

var templateParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)` + strings.Join([]string{
		`\A---\n(?s:.*?)\n---`, // front matter
		`<!--(?s:.*?)-->`,
		`^\s*#.*$`,
		`^status:.*$`,
		`^- TBD$`,
	}, "|"))
})

// summaryOf puts what was written into a note on one line, without the parts of its template.
func summaryOf(note string) string {
	written := templateParts().ReplaceAllString(note, "")
	return text.Clip(text.Line(secret.Mask(written)), 500)
}
