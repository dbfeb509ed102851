package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Marking names the authored file that answers for a gate.
type Marking struct {
	Gate string
	// File defaults to the one marked before, or else to the gate's usual one.
	File string
	// Note, if given, is added to the gate's usual file first.
	Note string
}

// Mark pins an authored file for a gate.
func Mark(ctx context.Context, p *project.Project, options judge.Options, marking Marking) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		w := j.Workflow
		if w.Ended() {
			return nil, w.ErrEnded()
		}
		file, content, err := authoredContent(p, w, marking)
		if err != nil {
			return nil, err
		}
		if !belongsTo(w, marking.Gate, file, content) {
			return nil, fault.Failed("evidence_foreign", "%s is not this workflow's %s", file, marking.Gate).
				Then("put it at %s, or name the workflow's id in it", w.AuthoredFile(marking.Gate))
		}
		if !workflow.Substantial(content, w.ID) {
			return nil, fault.Failed("evidence_empty", "%s says no more than the template, so the %s gate cannot take it", file, marking.Gate).
				Then("%s", howToWrite(marking.Gate))
		}
		if marking.Note != "" && w.Break() == nil {
			if err := p.Store.Write(file, []byte(content)); err != nil {
				return nil, err
			}
		}
		marked := &workflow.Marked{Gate: marking.Gate, Path: file, Digest: workflow.TextDigest(content), Citations: docs.PinProse(p, content)}
		return []workflow.Event{marked}, nil
	})
}

// authoredContent returns the file to mark and its text, with the note added if there is one.
func authoredContent(p *project.Project, w *workflow.Workflow, marking Marking) (file, content string, err error) {
	file = w.AuthoredFile(marking.Gate)
	if marking.Note == "" {
		file = cmp.Or(marking.File, w.Marks[marking.Gate].Path, file)
	}
	data, err := p.Store.Read(file)
	noteStartsFile := marking.Note != "" && errors.Is(err, fs.ErrNotExist)
	if err != nil && !noteStartsFile {
		return "", "", fault.Failed("evidence_missing", "%s cannot be read", file).Then("%s", howToWrite(marking.Gate))
	}
	content = text.Decode(data)
	if marking.Note == "" {
		return file, content, nil
	}

	if !workflow.Substantial(content, w.ID) {
		content = w.Title(marking.Gate)
	}
	paragraph := "\n" + strings.TrimSpace(secret.Mask(marking.Note)) + "\n"
	if !strings.HasSuffix(content, paragraph) {
		content += paragraph
	}
	return file, content, nil
}

func howToWrite(gate string) string {
	return `write it, or: zl workflow continue --gate ` + gate + ` --note "TEXT"`
}

// belongsTo accepts the workflow's own files, and elsewhere a file that names the workflow or is named for the gate.
func belongsTo(w *workflow.Workflow, gate, file, content string) bool {
	name := strings.ToLower(path.Base(file))
	amongRecords := strings.HasPrefix(file, path.Dir(w.Dir())+"/") || strings.HasPrefix(file, path.Dir(w.EvidenceFile())+"/")
	if amongRecords {
		writtenByZl := strings.HasPrefix(name, "workflow_") || name == "events.jsonl"
		return path.Dir(file) == w.Dir() && !writtenByZl
	}
	if slices.Contains(w.Targets(), file) || strings.HasPrefix(file, briefing.PacketDir) {
		return false
	}
	return strings.Contains(content, w.ID) || strings.Contains(name, gate)
}
