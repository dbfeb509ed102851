package govern

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// MatrixFile is the last matrix that was built.
const MatrixFile = planning.Dir + "/trace/TRACE_MATRIX.json"

func (p *Project) requirements(settings planning.Policy, names []string) (all []trace.Requirement, err error) {
	formats, err := trace.NewFormats(cmp.Or(settings.IDPattern, trace.DefaultIDPattern))
	if err != nil {
		return nil, fault.Failed("invalid_file", "%s: trace.id_pattern: %v", planning.ManifestFile, err).Then("correct trace.id_pattern")
	}
	if names == nil {
		names = p.documentsBelow(p.existing(append(layout.DocumentFolders(settings), trace.SpecFolders()...)))
	}
	for _, name := range names {
		lines, _ := p.ReadDocument(name) // zl docs sync reports what cannot be read
		all = append(all, formats.Read(name, lines)...)
	}
	return all, nil
}

func (p *Project) links(settings planning.Policy, requirements []trace.Requirement, files git.Tree) (links []trace.Link) {
	linker, _ := trace.NewLinker(requirements, cmp.Or(settings.IDPattern, trace.DefaultIDPattern))
	var content bytes.Buffer // one buffer for all, as the whole code base goes through it
	for _, f := range files {
		if len(requirements) == 0 || layout.Language(f.Path) == "" || f.Blob.Link() {
			continue
		}
		if file, err := os.Open(p.Store.Path(f.Path)); err == nil {
			content.Reset()
			_, _ = content.ReadFrom(file)
			_ = file.Close()
			links = append(links, linker.In(f.Path, content.Bytes(), layout.Test(settings, f.Path))...)
		}
	}
	return links
}

// passedIn returns what finds a linked test among those that passed in the checks' runs. homes may hold the runs' reports.
func passedIn(checks []gates.Check, homes ...string) func(trace.Link) (trace.Proof, bool) {
	type result struct {
		evidence.Passed
		run evidence.Run
	}
	byName := map[string][]result{}
	for _, check := range checks {
		run, ran := check.Latest()
		for _, home := range homes {
			for _, test := range (&evidence.Runner{Dir: home}).PassedIn(run) {
				for _, name := range test.Names {
					if ran && run.Problem == "" {
						byName[name] = append(byName[name], result{test, run})
					}
				}
			}
		}
	}
	interpolation := regexp.MustCompile(`\$\{[^}]*\}`)
	return func(link trace.Link) (trace.Proof, bool) {
		// Tests in different places may share a name.
		folder, stem := "/"+path.Dir(link.Path), strings.TrimSuffix(path.Base(link.Path), path.Ext(link.Path))
		candidates := byName[link.Test]
		if computed := interpolation.Split(link.Test, -1); len(computed) > 1 {
			candidates = nil
			for _, name := range slices.Sorted(maps.Keys(byName)) {
				if fits(name, computed) {
					candidates = append(candidates, byName[name][0])
					break
				}
			}
		}
		id := regexp.MustCompile(regexp.QuoteMeta(path.Base(link.Requirement)) + `(?:\D|$)`)
		if link.Test == link.Path && candidates == nil { // a script that declares no test may still report one under the requirement's id
			for _, name := range slices.Sorted(maps.Keys(byName)) {
				if r := byName[name][0]; regexp.MustCompile(`(?:^|[^\w-])` + id.String()).MatchString(name) {
					return trace.Proof{Test: r.ID, Check: r.run.Check, Run: r.run.ID}, true
				}
			}
		}
		for _, r := range candidates {
			if slices.ContainsFunc(r.SkippedCases, id.MatchString) {
				continue
			}
			inPackage := strings.HasSuffix(r.ID, strings.TrimSuffix(folder, "/.")+"."+link.Test) || strings.HasSuffix(r.ID, "/"+path.Base(folder)+"."+link.Test)
			if path.Ext(link.Path) == ".go" && inPackage || path.Ext(link.Path) != ".go" && (strings.Contains(r.ID, stem) || len(candidates) == 1 && !strings.Contains(r.ID, "::")) {
				return trace.Proof{Test: r.ID, Check: r.run.Check, Run: r.run.ID}, true
			}
		}
		return trace.Proof{}, false
	}
}

// fits reports whether name is these parts with anything between them.
func fits(name string, parts []string) bool {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = regexp.QuoteMeta(part)
	}
	return strings.Join(parts, "") != "" && strings.HasPrefix(name, parts[0]) && regexp.MustCompile("^"+strings.Join(quoted, ".*")+"$").MatchString(name)
}

// lastMatrix returns the matrix that was built last, which is empty if there is none.
func (p *Project) lastMatrix() (m trace.Matrix) {
	if data, err := p.Store.Read(MatrixFile); err != nil || json.Unmarshal(data, &m) != nil || m.Version != localVersion {
		return trace.Matrix{}
	}
	return m
}

// Trace works the matrix out from the documents, the code, and the runs on the present content. It runs nothing.
func (p *Project) Trace(ctx context.Context, confirmed []string) (trace.Matrix, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return trace.Matrix{}, err
	}
	temp, tempErr := p.temp()
	home, homeErr := planning.At(temp)
	requirements, err := p.requirements(p.Settings.Policy, nil)
	if err = cmp.Or(tempErr, homeErr, err); err != nil {
		return trace.Matrix{}, err
	}
	for _, id := range confirmed {
		if !slices.ContainsFunc(requirements, func(r trace.Requirement) bool { return r.ID == id }) {
			return trace.Matrix{}, fault.Failed("unknown_requirement", "there is no requirement %s", id).Then("zl trace audit")
		}
	}
	// The runs of zl check count whether a workflow made them or not.
	journal := &bareJournal{project: p, home: home, state: workflow.State{Status: workflow.Running,
		Started: workflow.Started{Base: workflow.Base{Commit: p.Repo.Head, Head: p.Repo.Head}}}}
	if journal.state.Policy, err = p.baseline(p.PresentSettings(worktree.Files)); err != nil {
		return trace.Matrix{}, err
	}
	journal.load(worktree)
	if w, _ := p.Select(""); w != nil {
		s := &journal.state
		s.Runs, s.Leftovers, s.Writebacks = append(s.Runs, w.Runs...), append(s.Leftovers, w.Leftovers...), w.Writebacks
		slices.SortStableFunc(s.Runs, func(a, b evidence.Run) int { return strings.Compare(a.ID, b.ID) }) // an id begins with its time
	}
	j, err := journal.add(ctx, worktree)
	if err != nil {
		return trace.Matrix{}, err
	}
	return trace.Build(trace.Sources{Requirements: requirements, Links: p.links(p.Settings.Policy, requirements, j.view.files), Previous: p.lastMatrix(), Confirmed: confirmed,
		Passed: passedIn(j.Facts.Checks, p.Store.Path(planning.LocalDir), filepath.Join(temp, planning.LocalDir)), Digest: testsDigest(j.view.files)}), nil
}

func testsDigest(files git.Tree) func([]trace.Link) string {
	return func(links []trace.Link) string {
		var blobs []string
		for _, link := range links {
			blobs = append(blobs, string(files.Get(link.Path)))
		}
		return text.Digest(slices.Compact(blobs)...)[:16]
	}
}

// traced returns the events that put on record how the requirements that a workflow names stand now.
func (p *Project) traced(j *Judgement) (events []workflow.Event, err error) {
	w, settings := j.Workflow, j.Facts.Policy.Policy
	if len(w.Requirements) == 0 {
		return nil, nil
	}
	requirements, err := p.requirements(settings, nil)
	if err != nil {
		return nil, err
	}
	var previous trace.Matrix
	for _, old := range w.Traces {
		previous.Rows = append(previous.Rows, trace.Row{Requirement: trace.Requirement{ID: old.ID}, Reviewed: old.Reviewed, TestFiles: old.TestFiles})
	}
	matrix := trace.Build(trace.Sources{Requirements: requirements, Links: p.links(settings, requirements, j.view.files), Previous: previous,
		Passed: passedIn(j.Facts.Checks, p.Store.Path(planning.LocalDir)), Digest: testsDigest(j.view.files)})
	for _, name := range w.Requirements {
		event := &workflow.Traced{Name: name, State: "unknown", Fingerprint: j.view.fingerprint}
		if meant := trace.Find(requirements, name); len(meant) > 1 {
			event.State = "ambiguous"
		} else if len(meant) == 1 {
			row := matrix.Rows[slices.IndexFunc(matrix.Rows, func(r trace.Row) bool { return r.ID == meant[0].ID })]
			event.ID, event.Path, event.Line, event.State = row.ID, row.Path, row.Line, row.State
			event.Digest, event.Reviewed, event.TestFiles, event.Proofs = row.Digest, row.Reviewed, row.TestFiles, row.Proofs[:min(len(row.Proofs), 5)]
		}
		// A report that this machine never had cannot take back a proof on the same content.
		old := w.Traces[name]
		if unchanged := old.Fingerprint == event.Fingerprint && old.Digest == event.Digest; !unchanged || old.State != event.State && old.State != trace.Verified ||
			event.State == trace.Verified && !slices.Equal(old.Proofs, event.Proofs) {
			events = append(events, event)
		}
	}
	return events, nil
}

// gatherDocuments collects the facts about what a workflow cites and the requirements that it names.
func (p *Project) gatherDocuments(ctx context.Context, j *Judgement) error {
	f, w := j.Facts, j.Workflow
	f.HasDocuments = slices.ContainsFunc(j.view.files, func(file git.File) bool {
		return layout.Language(file.Path) == "" && layout.InDocumentFolder(f.Policy.Policy, file.Path) && layout.Prose(f.Policy.Policy, file.Path)
	}) || len(p.Documents()) > 0
	var added []string
	for _, c := range f.Change {
		if c.Old == "" {
			added = append(added, c.Path)
		}
	}
	settled := w.Ended() && p.asRecorded
	if !settled {
		f.Citations = p.standings(ctx, w.Citations(), added, w.Base.Commit)
	}
	f.Rewritten = map[string]bool{}
	for name, traced := range w.Traces {
		if traced.ID != "" && !settled {
			present, err := p.requirements(f.Policy.Policy, []string{traced.Path})
			if err != nil {
				return err
			}
			f.Rewritten[name] = !slices.ContainsFunc(present, func(r trace.Requirement) bool { return r.ID == traced.ID && r.Digest == traced.Digest })
		}
	}
	return nil
}
