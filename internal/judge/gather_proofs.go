package judge

import (
	"context"
	"maps"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/proof/shortcuts"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Proofs ties the records of coverage and mutants to the present change.
type Proofs struct {
	// Source is the change to the product's code.
	Source []git.Change
	// Keys holds the key of each check that is to be measured, and Measures what is on record under it.
	Keys        map[string]string
	Measures    map[string]proof.Measure
	MutationKey string
}

// gatherProofs finds what is known of the new code. Only the shortcuts are searched for here; the rest takes a run.
func (g *gatherer) gatherProofs(ctx context.Context) {
	f := g.Facts
	if g.Workflow != nil && g.state.Effect() != workflow.ChangesCode {
		return
	}
	source := newcode.Source(f.Policy.Policy, g.View.Seen.TestSupport, g.View.Work())
	g.Proofs = Proofs{Source: source, Keys: map[string]string{}, Measures: map[string]proof.Measure{}}
	f.HasNewCode = slices.ContainsFunc(source, func(c git.Change) bool { return c.New != "" })
	level := f.Policy.Gates["mutation"]
	f.WantsMutants = g.options.Mutate || level == "block" || f.Policy.Mutation.Enabled && level != "off"

	records := g.state
	if rerun := g.options.Rerun; rerun != nil && rerun.Replayed {
		records = rerun.State
	}
	g.gatherCoverage(records)
	for _, mutation := range records.Mutations {
		if mutation.Key == g.Proofs.MutationKey {
			f.Mutation = &mutation
		}
	}
	if g.isWorkingTree() {
		f.Shortcuts = new(g.findShortcuts(ctx))
	}
}

// isWorkingTree reports whether the change that is judged is the one on disk.
func (g *gatherer) isWorkingTree() bool {
	if !g.state.Ended() {
		return true
	}
	return g.options.reviewedUnder == nil && !g.options.asRecorded && g.View.Fingerprint == g.View.Seen.Fingerprint
}

func (g *gatherer) gatherCoverage(records *workflow.State) {
	f := g.Facts
	var sides []string
	for _, c := range g.Proofs.Source {
		sides = append(sides, c.Path, string(c.Old), string(c.New))
	}
	changeKey := text.Digest(sides...)
	keys := []string{changeKey}
	var measured []proof.MeasuredFile
	for _, c := range f.Checks {
		declared := f.Policy.Checks[c.Name]
		key := text.Digest(changeKey, g.contentOf(c.Name), evidence.Terms(f.Policy.Policy, c.Name), declared.Coverage)[:32]
		keys = append(keys, key)
		canMeasure := func(change git.Change) bool { return change.New != "" && newcode.CanMeasure(declared, change.Path) }
		if f.Policy.Gates["coverage"] == "off" && !f.WantsMutants || !slices.ContainsFunc(g.Proofs.Source, canMeasure) {
			continue
		}
		g.Proofs.Keys[c.Name] = key
		for _, measure := range records.Measures {
			if measure.Check == c.Name && measure.Key == key {
				g.Proofs.Measures[c.Name] = measure
			}
		}
		measure, isMeasured := g.Proofs.Measures[c.Name]
		measured = append(measured, measure.Files...)
		if !isMeasured {
			f.Coverage.Awaited = append(f.Coverage.Awaited, c.Name)
		}
	}
	g.Proofs.MutationKey = text.Digest(keys...)[:32]
	f.Coverage.Files = newcode.Merge(append(measured, g.unmeasurable()...))
	f.Coverage.Gaps = g.gapsIn(f.Coverage.Files)
}

// unmeasurable lists the changed files of which no check could tell anything.
func (g *gatherer) unmeasurable() []proof.MeasuredFile {
	checks := slices.Collect(maps.Values(g.Facts.Policy.Checks))
	var files []proof.MeasuredFile
	for _, c := range g.Proofs.Source {
		measures := func(check planning.Check) bool { return newcode.CanMeasure(check, c.Path) }
		if c.New == "" || slices.ContainsFunc(checks, measures) {
			continue
		}
		reason := "no check with tests covers it"
		if !toolchain.Measures(c.Path) {
			reason = "for " + layout.Language(c.Path) + ", checks.<name>.coverage must name a report"
		}
		files = append(files, proof.MeasuredFile{Path: c.Path, Unmeasured: reason})
	}
	return files
}

func (g *gatherer) gapsIn(files []proof.MeasuredFile) []proof.Gap {
	const largestQuoted, mostQuoted = 1 << 20, 200
	var gaps []proof.Gap
	for _, file := range files {
		var content []byte
		if len(file.NotRun) > 0 && len(gaps) < mostQuoted && g.isWorkingTree() {
			present := git.File{Path: file.Path, Blob: g.View.Files.Get(file.Path)}
			content, _ = g.project.Repo.ReadWorkingWithin(present, largestQuoted) // the gap stands without its text
		}
		gaps = append(gaps, newcode.Gaps(file, text.Decode(content))...)
	}
	return gaps
}

func (g *gatherer) findShortcuts(ctx context.Context) proof.Shortcuts {
	if g.Facts.Policy.Gates["shortcuts"] == "off" {
		return proof.Shortcuts{}
	}
	repo := g.project.Repo
	return shortcuts.Find(shortcuts.Change{
		Changed:     g.View.Work(),
		Files:       g.View.Files,
		Policy:      g.Facts.Policy.Policy,
		TestSupport: g.View.Seen.TestSupport,
		ReadOld:     func(file git.File, limit int64) ([]byte, error) { return repo.ReadBlobWithin(ctx, file.Blob, limit) },
		ReadNew:     repo.ReadWorkingWithin,
	})
}
