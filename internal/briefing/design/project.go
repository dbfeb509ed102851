package design

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// File is the name under which a decision is written.
const File = "FRONTEND_DESIGN_DECISION.md"

// DecisionFor works out the decision for a request in a project. Asked holds the user's flags.
func DecisionFor(p *project.Project, files git.Tree, request string, asked planning.Design) Decision {
	taste := strings.ToLower(p.Settings.Design.Taste)
	if asked.Taste != "" && asked.Taste != Auto {
		taste = asked.Taste
	}
	return Decide(Facts{
		Request:      request,
		Asked:        asked.Strategy,
		Configured:   strings.ToLower(p.Settings.Design.Strategy),
		NoTaste:      taste == tasteDisabled,
		NewProject:   p.Settings.NewProject,
		Dependencies: npmDependencies(p, files),
		Paths:        files.Paths(),
	})
}

// npmDependencies lists what the package.json files near the root depend on.
func npmDependencies(p *project.Project, files git.Tree) []string {
	const maxDepth = 2 // reaches apps/web/package.json, and no test fixture
	var names []string
	for _, file := range files {
		if path.Base(file.Path) != "package.json" || strings.Count(file.Path, "/") > maxDepth {
			continue
		}
		var manifest struct{ Dependencies, DevDependencies map[string]string }
		_ = json.Unmarshal([]byte(p.ReadText(file.Path)), &manifest) // a broken one is no evidence
		names = slices.AppendSeq(names, maps.Keys(manifest.Dependencies))
		names = slices.AppendSeq(names, maps.Keys(manifest.DevDependencies))
	}
	return names
}

// Write puts a decision beside the workflow, unless that is only proposed, and into the current phase's folder, as Zhulong does.
// It returns the files that it wrote.
func Write(p *project.Project, w *workflow.State, decision Decision) ([]string, error) {
	var files []string
	if w.ID != "" {
		files = append(files, w.Dir()+"/"+File)
	}
	// Beside GSD, the phases' folders are GSD's.
	if phase := currentPhase(p.ReadText(planning.Dir + "/STATE.md")); phase != "" && !p.Store.Shared() {
		files = append(files, planning.Dir+"/phases/"+phase+"/"+File)
	}
	content := []byte("# " + Heading + "\n\n" + decision.Markdown())
	for _, name := range files {
		if err := p.Store.Write(name, content); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Written returns the decision that Write put beside a workflow, without its heading, or "".
func Written(p *project.Project, w *workflow.State) string {
	_, markdown, _ := strings.Cut(p.ReadText(w.Dir()+"/"+File), "\n\n")
	return markdown
}

var phaseLine = text.Pattern(`(?im)^\W*current_phase\W*:[ \t"'*]*([^"'\n]*)`)

// currentPhase returns the folder name of the phase that STATE.md names, or "".
func currentPhase(state string) string {
	match := phaseLine().FindStringSubmatch(state)
	if match == nil {
		return ""
	}
	phase := text.Slug(match[1], 60)
	if phase == "none" || phase == "null" {
		return ""
	}
	return phase
}
