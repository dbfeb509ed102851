package briefing

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// PacketDir holds the context packets and handoffs.
const PacketDir = planning.Dir + "/context/"

// Request is the work that a packet is written for.
type Request struct {
	Kind workflow.Kind
	Text string
	// Design holds the user's flags for a ui-phase.
	Design planning.Design
	// Budget is the packet's, in tokens, if not the default.
	Budget int
}

// Written is what was written for a request.
type Written struct {
	Files []string
	// Packet is the one among them that an agent should read.
	Packet string
	// Design is set for a ui-phase.
	Design *design.Decision
}

// WriteForProposal writes the context packet, and the handoff if asked, for work that has not been started.
func WriteForProposal(ctx context.Context, p *project.Project, request Request, handoff bool) (Written, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return Written{}, err
	}
	if err := p.Store.Prepare(); err != nil {
		return Written{}, err
	}
	start := workflow.Started{Kind: request.Kind.Name, Request: secret.Excerpt(request.Text), Intent: request.Kind.DefaultIntent()}
	about := subject{work: &workflow.State{Started: start}, files: worktree.Files, request: start.Request}
	return writePacket(ctx, p, about, request, handoff)
}

// WriteForWorkflow writes the context packet and the handoff of a workflow that has just started.
func WriteForWorkflow(ctx context.Context, p *project.Project, j *judge.Judgement, request Request) (Written, error) {
	return writePacket(ctx, p, subjectOf(j), request, true)
}

func writePacket(ctx context.Context, p *project.Project, about subject, request Request, handoff bool) (Written, error) {
	w := about.work
	var written Written
	if w.Kind == "ui-phase" {
		decision := design.DecisionFor(p, about.files, w.Request, request.Design)
		files, err := design.Write(p, w, decision)
		if err != nil {
			return Written{}, err
		}
		about.design = decision.Markdown()
		written = Written{Files: files, Design: &decision}
	}

	sections := gatherSections(ctx, p, about)
	slug := cmp.Or(text.Slug(w.Request, 60), "request")
	packetFile := PacketDir + w.Spec().Packet + "-" + slug + ".md"
	packet := Assemble(sections, cmp.Or(request.Budget, DefaultBudget))
	if err := p.Store.Write(packetFile, []byte(packet.Text)); err != nil {
		return Written{}, err
	}
	written.Files = append(written.Files, packetFile)
	written.Packet = packetFile
	if !handoff {
		return written, nil
	}

	handoffFile := PacketDir + "handoffs/" + w.Kind + "-" + slug + "-HANDOFF.md"
	content := fmt.Sprintf(handoffFormat, text.Markdown(cmp.Or(w.Request, w.Kind)), packetFile, Summary(sections).Text)
	if err := p.Store.Write(handoffFile, []byte(content)); err != nil {
		return Written{}, err
	}
	written.Files = append(written.Files, handoffFile)
	return written, nil
}

const handoffFormat = "# Handoff: %s\n\n" +
	"Read `%s` first; `zl context` gives the same as it is now.\n" +
	"This handoff is no permission to do more than was asked.\n\n%s"
