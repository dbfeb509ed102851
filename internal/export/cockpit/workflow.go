package cockpit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// entry is one workflow on the page.
type entry struct {
	*judge.Judgement
	Open bool
	// Answered says that the verdict at the top of the page is this workflow's.
	Answered bool
	Badges   []badge
	Files    []changedFile
	Notes    []note
	// Replays and EarlierReplays hold sentences. The first are about the content that was judged.
	Replays, EarlierReplays []string
	Consents                []agreement
}

// badge marks what a reviewer looks for among many workflows.
type badge struct {
	Name, Reason string
}

type changedFile struct {
	gates.Changed
	Diff []diffLine
	// Omitted says why there is no diff.
	Omitted string
}

// note is a plan or another file that was written for a gate.
type note struct {
	Gate, Path string
	Lines      []diffLine
}

// agreement is a consent with who gave it.
type agreement struct {
	workflow.Given
	Who string
}

func newEntry(ctx context.Context, p *project.Project, j *judge.Judgement, withDiffs bool) entry {
	e := entry{Judgement: j, Badges: badgesOf(j), Files: changedFiles(ctx, p, j, withDiffs)}
	for _, gate := range workflow.AuthoredGates() {
		if mark, marked := j.Workflow.Marks[gate]; marked {
			written := cmp.Or(p.ReadText(mark.Path), "(the file is gone)")
			e.Notes = append(e.Notes, note{Gate: gate, Path: mark.Path, Lines: textLines(written)})
		}
	}
	for _, replay := range j.Workflow.Replays {
		isCurrent := slices.ContainsFunc(j.Facts.Checks, func(c gates.Check) bool {
			return c.Name == replay.Check && c.Replays[replay.Kind].Key == replay.Key
		})
		if isCurrent {
			e.Replays = appendNew(e.Replays, sentencesOf(replay))
		} else {
			e.EarlierReplays = appendNew(e.EarlierReplays, sentencesOf(replay))
		}
	}
	for _, given := range j.Facts.Workflow.Consents() {
		e.Consents = append(e.Consents, agreement{Given: given, Who: whoGave(given.Consent, j.Facts.Policy.Signers)})
	}
	return e
}

func appendNew(have, more []string) []string {
	for _, sentence := range more {
		if !slices.Contains(have, sentence) {
			have = append(have, sentence)
		}
	}
	return have
}

func badgesOf(j *judge.Judgement) []badge {
	w := j.Workflow
	var badges []badge
	add := func(name string, reasons []string) {
		if len(reasons) > 0 {
			badges = append(badges, badge{Name: name, Reason: strings.Join(reasons, "; ")})
		}
	}
	var waivers, changedTests []string
	for _, waiver := range w.Waivers {
		waivers = append(waivers, waiver.Gate+": "+waiver.Reason)
	}
	for _, finding := range j.Verdict.Gate("tests").Findings {
		if finding.Kind != "" {
			changedTests = append(changedTests, finding.Test+" ("+string(finding.Kind)+")")
		}
	}
	add("waived", waivers)
	if w.Grant != "" {
		add("granted", []string{strings.TrimSpace(w.Grant + " " + w.Milestone)})
	}
	add("changed tests", changedTests)
	return badges
}

func changedFiles(ctx context.Context, p *project.Project, j *judge.Judgement, withDiffs bool) []changedFile {
	var files []changedFile
	for i, changed := range j.Facts.Change {
		file := changedFile{Changed: changed}
		switch {
		case !withDiffs:
			file.Omitted = fmt.Sprintf("diffs are shown for the newest %d workflows", workflowsWithDiffs)
		case i >= filesWithDiffs:
			file.Omitted = fmt.Sprintf("diffs are shown for the first %d files", filesWithDiffs)
		default:
			edits, compared := p.Repo.CompareRecorded(ctx, changed.Change, !j.Workflow.Ended())
			file.Diff = markedDiff(edits, marksOf(j.Facts, changed.Path))
			if !compared {
				file.Omitted = "no diff, since it is binary, very large, or not in this clone"
			}
		}
		files = append(files, file)
	}
	return files
}

// sentencesOf says what a replay showed, test by test.
func sentencesOf(replay evidence.Replay) []string {
	wording := map[evidence.ReplayKind]struct{ failure, none string }{
		evidence.OldTests: {"The old version of %s fails on the new code.", "The old tests of %s pass on the new code."},
		evidence.NewTests: {"%s fails on the old code.", "No test of %s fails on the old code."},
		evidence.Base:     {"%s already failed before this work.", "No failing test of %s had failed before this work."},
	}[replay.Kind]
	if wording.none == "" {
		return []string{replay.Summary()}
	}
	var sentences []string
	for _, failure := range replay.Failures {
		name := failure.ID
		if name == replay.Check {
			name = "the check " + name
		}
		sentences = append(sentences, fmt.Sprintf(wording.failure, name))
	}
	for _, dropped := range replay.Dropped {
		sentences = append(sentences, dropped.ID+" ran before, and no longer does.")
	}
	switch {
	case replay.Inconclusive != "":
		sentences = append(sentences, "The replay of the check "+replay.Check+" is inconclusive: "+replay.Inconclusive+".")
	case len(replay.Failures) == 0:
		sentences = append(sentences, fmt.Sprintf(wording.none, "the check "+replay.Check))
	}
	return sentences
}

// whoGave claims no more than the record shows. Only a signature proves a name.
func whoGave(given workflow.Consent, signers []string) string {
	user := cmp.Or(text.Line(given.By), "an unnamed user")
	switch given.Strength {
	case workflow.Signed:
		return cmp.Or(signing.Principal(given.Statement, given.Signature, signers), user+", with a key that is not among the signers")
	case workflow.Observed:
		return user
	case workflow.Quoted:
		return user + ", as quoted by their agent"
	}
	return user + ", according to the caller"
}

// meaningOf explains a strength.
func meaningOf(strength workflow.Strength) string {
	switch strength {
	case workflow.Signed:
		return "It carries an SSH signature, which any machine can verify."
	case workflow.Observed:
		return "zl saw the user type it, at a terminal or as a message of their own."
	case workflow.Quoted:
		return "An agent passed it on, and zl found the words in a message of the user's."
	case workflow.Asserted:
		return "The caller said that the user agreed, and nothing confirms it."
	}
	return "Its signature was refused, so it counts for nothing."
}
