package govern

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const contextDir = planning.Dir + "/context/"

// Brief writes the context packet, and the handoff if asked, for work that has not been started.
func (p *Project) Brief(ctx context.Context, request Request, handoff bool) ([]string, error) {
	worktree, err := p.Scan(ctx)
	if err = cmp.Or(err, p.Store.Prepare()); err != nil {
		return nil, err
	}
	w := &workflow.State{Started: workflow.Started{Kind: request.Kind.Name, Request: stored(request.Text), Intent: request.Kind.DefaultIntent()}}
	return p.writePacket(ctx, situation{work: w, files: worktree.Files, request: w.Request}, request, handoff)
}

// writePacket writes what an agent needs to know before it starts, and returns the files' paths.
func (p *Project) writePacket(ctx context.Context, s situation, request Request, handoff bool) (written []string, err error) {
	w := s.work
	if w.Kind == "ui-phase" {
		decision := p.designDecision(s.files, w.Request, request.Design)
		if s.design = decision.Markdown(); request.Decided != nil {
			request.Decided(decision)
		}
		if written, err = p.writeDesign(w, &decision); err != nil {
			return nil, err
		}
	}
	slug, sections := cmp.Or(text.Slug(w.Request, 60), "request"), p.sections(ctx, s)
	packet := contextDir + w.Spec().Packet + "-" + slug + ".md"
	written = append(written, packet)
	if err := p.Store.Write(packet, []byte(briefing.Assemble(sections, cmp.Or(request.Budget, briefing.DefaultBudget)).Text)); err != nil || !handoff {
		return written, err
	}
	name := contextDir + "handoffs/" + w.Kind + "-" + slug + "-HANDOFF.md"
	content := fmt.Sprintf("# Handoff: %s\n\nRead `%s` first; `zl context` gives the same as it is now.\nThis handoff is no permission to do more than was asked.\n\n%s",
		text.Markdown(cmp.Or(w.Request, w.Kind)), packet, briefing.Summary(sections).Text)
	return append(written, name), p.Store.Write(name, []byte(content))
}
