package govern

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// designDecision works out the Frontend Design Decision for a request. Asked holds the user's flags.
func (p *Project) designDecision(files git.Tree, request string, asked planning.Design) design.Decision {
	taste := strings.ToLower(p.Settings.Design.Taste)
	if asked.Taste != "" && asked.Taste != design.Auto {
		taste = asked.Taste
	}
	facts := design.Facts{Request: request, Asked: asked.Strategy, Configured: strings.ToLower(p.Settings.Design.Strategy), NoTaste: taste == "disabled",
		NewProject: p.Settings.NewProject, Paths: files.Paths()}
	const deepest = 2 // apps/web/package.json, and no fixture
	manifests := files.Filter(func(f git.File) bool {
		return path.Base(f.Path) == "package.json" && strings.Count(f.Path, "/") <= deepest
	})
	for _, file := range manifests {
		var lists struct{ Dependencies, DevDependencies map[string]string }
		_ = json.Unmarshal([]byte(p.ReadText(file.Path)), &lists) // a broken one is no evidence
		facts.Dependencies = slices.AppendSeq(slices.AppendSeq(facts.Dependencies, maps.Keys(lists.Dependencies)), maps.Keys(lists.DevDependencies))
	}
	return design.Decide(facts)
}

const designFile = "FRONTEND_DESIGN_DECISION.md"

// writeDesign puts the decision beside the workflow, if there is one, and into the current phase's folder, as Zhulong does.
func (p *Project) writeDesign(w *workflow.State, decision *design.Decision) (written []string, err error) {
	if w.ID != "" {
		written = append(written, w.Dir()+"/"+designFile)
	}
	phase := regexp.MustCompile(`(?im)^\W*current_phase\W*:[ \t"'*]*([^"'\n]*)`).FindStringSubmatch(p.ReadText(planning.Dir + "/STATE.md"))
	if phase != nil && !slices.Contains([]string{"", "none", "null"}, text.Slug(phase[1], 60)) && !p.Store.Shared() {
		written = append(written, planning.Dir+"/phases/"+text.Slug(phase[1], 60)+"/"+designFile)
	}
	for _, name := range written {
		err = cmp.Or(err, p.Store.Write(name, []byte("# "+design.Heading+"\n\n"+decision.Markdown())))
	}
	return written, err
}
