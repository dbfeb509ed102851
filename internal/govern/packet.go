package govern

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/search"
	"github.com/zl/zl/internal/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const contextDir = planning.Dir + "/context/"

// Brief writes the context packet, and the handoff if asked, for work that has not been started.
func (p *Project) Brief(ctx context.Context, kind workflow.Kind, request string, handoff bool) ([]string, error) {
	if err := p.Store.Prepare(); err != nil {
		return nil, err
	}
	return p.WritePacket(ctx, &workflow.State{Started: workflow.Started{Kind: kind.Name, Request: stored(request), Intent: kind.DefaultIntent()}}, nil, handoff)
}

// WritePacket writes what an agent needs to know before it starts, and returns the files' paths.
func (p *Project) WritePacket(ctx context.Context, w *workflow.State, grant *workflow.Grant, handoff bool) ([]string, error) {
	slug := cmp.Or(text.Slug(w.Request, 60), "request")
	packet := contextDir + w.Spec().Packet + "-" + slug + ".md"
	if err := p.Store.Write(packet, []byte(p.packet(ctx, w, grant))); err != nil || !handoff {
		return []string{packet}, err
	}
	name := contextDir + "handoffs/" + w.Kind + "-" + slug + "-HANDOFF.md"
	var b strings.Builder
	fmt.Fprintf(&b, "# Handoff: %s\n\nRead `%s` first.\n\n", text.Markdown(cmp.Or(w.Request, w.Kind)), packet)
	if w.ID == "" {
		fmt.Fprintf(&b, "No workflow has been started. If the user asks for this work: `zl workflow run %s`.\n", w.Kind)
	} else {
		fmt.Fprintf(&b, "The workflow is `%s`. `zl workflow status` shows what is open, and `zl next` what to do.\n", w.ID)
	}
	b.WriteString("This handoff is no permission to do more than was asked.\n")
	return []string{packet, name}, p.Store.Write(name, []byte(b.String()))
}

func (p *Project) packet(ctx context.Context, w *workflow.State, grant *workflow.Grant) string {
	var b strings.Builder
	section := func(title string, items []string) {
		if len(items) > 0 {
			b.WriteString("\n## " + title + "\n\n- " + strings.Join(items, "\n- ") + "\n")
		}
	}
	kind, bounds := w.Spec(), w.Bounds(grant)
	fmt.Fprintf(&b, "# %s: %s\n\n%s.\n", kind.Name, text.Markdown(cmp.Or(w.Request, "no request given")), kind.Summary)

	limits := []string{"Intent: " + w.Intent + ". It may change " + string(w.Effect()) + "."}
	for _, list := range []struct {
		label string
		items []string
	}{{"Allowed paths", bounds.Allow}, {"The contract's allowed paths", bounds.Contract}, {"Requirements", w.Requirements}} {
		if len(list.items) > 0 {
			limits = append(limits, list.label+": "+text.Markdown(strings.Join(list.items, ", ")))
		}
	}
	if grant != nil && grant.Contract(w.Milestone) != nil {
		contract := grant.Contract(w.Milestone)
		limits = append(limits, "Permissions: "+cmp.Or(strings.Join(contract.Permissions.Names(), ", "), "none"))
		for _, criterion := range contract.Acceptance {
			limits = append(limits, "Acceptance: "+text.Markdown(criterion))
		}
	}
	section("Limits", limits)

	var rules, checks []string
	for _, rule := range p.Rules {
		line := fmt.Sprintf("%s (%s): %s", text.Markdown(rule.Name), rule.Action, text.Line(rule.Description+" "+rule.Text))
		if len(rule.Paths) > 0 {
			line += " Paths: " + text.Markdown(strings.Join(rule.Paths, ", "))
		}
		rules = append(rules, line)
	}
	section("Project rules", rules)
	settings := w.Policy.Settings.With(p.Settings.Policy)
	for _, name := range settings.CheckNames() {
		checks = append(checks, text.Markdown(name+": "+secret.Mask(settings.Checks[name].Run)))
	}
	section("Checks", checks)
	section("Passages", p.passages(ctx, w.Request))

	steps := slices.Clone(kind.Steps)
	if kind.Decisions {
		steps = append(steps, "Record the decisions: `zl workflow decisions --confirmed TEXT`.")
	}
	section("Steps", append(steps, "Run `zl check`. Each gate that does not pass names the next command.", "Ask the user to accept the result, then run `zl workflow complete`."))
	if added := planning.Dir + "/skills/zl-" + kind.Name + ".md"; p.Store.Exists(added) {
		b.WriteString("\n## This project's instructions\n\n" + strings.TrimSpace(p.ReadText(added)) + "\n")
	}
	section("Background", slices.DeleteFunc([]string{planning.Dir + "/PROJECT.md", planning.Dir + "/STATE.md", planning.Dir + "/codebase/STRUCTURE.md"},
		func(name string) bool { return !p.Store.Exists(name) }))
	return b.String()
}

// passages quotes the documents that fit a request best. Starting work never waits for a long indexing.
func (p *Project) passages(ctx context.Context, request string) (quoted []string) {
	if request == "" || len(p.DocumentRoots()) == 0 {
		return nil
	}
	err := p.Indexed(ctx, true, func(index *search.Index, _ []search.Document) error {
		matches, err := index.Query(ctx, request, 3)
		for _, match := range matches {
			match.Text = match.Passage
			quoted = append(quoted, text.Markdown(text.Clip(Cite(match), 400)))
		}
		return err
	})
	if err != nil {
		return []string{"The documents were not searched (" + text.Markdown(err.Error()) + "). Run `zl docs sync`, then `zl docs query WORDS`."}
	}
	return quoted
}
