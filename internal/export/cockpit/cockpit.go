// Package cockpit renders the record as one HTML page that makes no request.
package cockpit

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// File is where the page is written.
const File = planning.Dir + "/cockpit/index.html"

// These bound the page's size. What they leave out is still named.
const (
	workflowsWithDiffs = 25
	filesWithDiffs     = 40
	linesPerDiff       = 300
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

type page struct {
	Name, Branch, Base string
	Built              time.Time
	// Verdict is nil if there is nothing to judge.
	Verdict   *govern.Judgement
	Workflows []entry
	Grants    []workflow.GrantView
	Lock      string
	Drift     []policy.Difference
	Matrix    matrix.Matrix
	Sketch    *sketch
	Documents int
	Memories  memory.Set
	Disputed  []string
	// Passages are those that the search finds for the request of the newest workflow.
	Passages []search.Match
	Goldens  []golden.Result

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type entry struct {
	*govern.Judgement
	Files []file
	Open  bool
	// Answered says that the verdict at the top of the page is this workflow's.
	Answered bool
}

type file struct {
	gates.Changed
	Diff string
}

// Build renders the page, for the range since base if one is given. It runs no
// check. It also reports whether the work can be merged.
func Build(ctx context.Context, p *govern.Project, base string) (html []byte, eligible bool, err error) {
	hash := sha256.Sum256([]byte(script))
	data := page{Name: p.Settings.Name, Branch: p.Repo.Branch, Base: base, Built: time.Now(), Lock: "not locked",
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])}
	all, err := p.All(ctx)
	if err != nil {
		return nil, false, err
	}
	if err := data.addPolicy(ctx, p); err != nil {
		return nil, false, err
	}
	if err := data.addDocuments(ctx, p, all); err != nil {
		return nil, false, err
	}
	if data.Memories, err = p.Memories(); err == nil {
		data.Disputed, err = data.Memories.Contradictions(), p.MarkOutdated(ctx, data.Memories...)
	}
	if err != nil {
		return nil, false, err
	}
	data.Sketch = newSketch(ctx, p, all)
	switch reviewed, err := p.Review(ctx, govern.ReviewOptions{Base: base}); {
	case err == nil:
		data.Verdict, eligible = reviewed.Judgement, reviewed.Verdict.Eligible()
	case !fault.Is(err, "no_workflow"):
		return nil, false, err
	}
	for i, j := range all {
		e := entry{Judgement: j, Open: i == 0}
		if top := data.Verdict; top != nil && top.Workflow != nil {
			e.Answered = top.Workflow.ID == j.Workflow.ID && !top.Facts.Superseded
		}
		for n, c := range j.Facts.Change {
			e.Files = append(e.Files, file{Changed: c})
			if i < workflowsWithDiffs && n < filesWithDiffs {
				edits, _ := p.Repo.CompareRecorded(ctx, c.Change, !j.Workflow.Ended())
				e.Files[n].Diff = secret.Mask(edits.Unified())
			}
		}
		data.Workflows = append(data.Workflows, e)
	}
	var out bytes.Buffer
	err = template.Must(template.New("page").Funcs(functions()).Parse(pageTemplate)).Execute(&out, data)
	return out.Bytes(), eligible, err
}

func (data *page) addPolicy(ctx context.Context, p *govern.Project) error {
	grants, err := workflow.Grants(p.Store)
	if err != nil {
		return err
	}
	for _, grant := range grants {
		data.Grants = append(data.Grants, grant.View(data.Built))
	}
	snapshot, lock, err := p.PolicyAndLock(ctx)
	if lock != nil {
		data.Lock, data.Drift = "locked as "+lock.SnapshotHash[:12], policy.Diff(lock.Snapshot, snapshot)
	}
	return err
}

func (data *page) addDocuments(ctx context.Context, p *govern.Project, workflows []*govern.Judgement) (err error) {
	if data.Documents = len(p.Documents()); data.Documents > 0 && len(workflows) > 0 {
		if data.Passages, err = p.Search(ctx, workflows[0].Workflow.Request, 3); err != nil {
			return err
		}
	}
	if data.Goldens, err = p.RunGoldens(ctx); err == nil {
		data.Matrix, err = p.Trace(ctx, nil)
	}
	return err
}

type diffLine struct{ Class, Text string }

func functions() template.FuncMap {
	return template.FuncMap{
		"describe": workflow.Describe, "cite": govern.Cite, "purpose": gates.Purpose, "count": text.Count, "join": strings.Join, "contains": strings.Contains, "forUser": gates.ForUser,
		"when": func(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") },
		"tone": func(state gates.State) string {
			return map[gates.State]string{gates.Pass: "pass", gates.Fail: "fail", gates.Risk: "risk", gates.Stale: "stale"}[state]
		},
		"only": func(state gates.State, verdict gates.Verdict) (matching gates.Verdict) {
			for _, gate := range verdict {
				if gate.State == state && !gate.Blocking {
					matching = append(matching, gate)
				}
			}
			return matching
		},
		"lines": func(diff string) (lines []diffLine) {
			all := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
			for _, line := range all[:min(len(all), linesPerDiff)] {
				class := map[string]string{"+": "add", "-": "del", "@": "dim"}[line[:min(len(line), 1)]]
				if strings.HasPrefix(line, "--- ") {
					class = "dim"
				}
				lines = append(lines, diffLine{class, text.Clip(line, 400)})
			}
			if len(all) > linesPerDiff {
				lines = append(lines, diffLine{"dim", text.Count(len(all)-linesPerDiff, "more line")})
			}
			return lines
		},
	}
}
