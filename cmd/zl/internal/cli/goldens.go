package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	trace "github.com/zl/zl/internal/govern/oldtrace"
	"github.com/zl/zl/internal/text"
)

func ragCommands() command {
	return command{name: "rag", summary: "Test the search with known questions, and set a provider up", sub: []command{
		{name: "golden-add", summary: "Store a question with its known answer", args: "[QUESTION]", run: with(addGolden),
			example: `zl rag golden-add "What is the refund limit?" --expect "30,000" --citation docs/refunds.md:3`,
			flags: []cli.Flag{str("question", "the `QUESTION`"), list("expect", "a `VALUE` that the passage must state", "expected", "answer"),
				str("citation", "the `PATH:LINE` that must be found"), str("id", "the golden's `ID`; one with the same id is replaced")}},
		{name: "golden-run", summary: "Ask the stored questions, and print the hit rates", example: "zl rag golden-run", run: runGoldens("rag golden run", false)},
		{name: "eval", summary: "Ask the stored questions, and audit the citations", example: "zl rag eval", run: runGoldens("rag eval", true)},
		initLocalCommand(),
	}}
}

func addGolden(in *invocation, p *govern.Project) error {
	golden := trace.Golden{Question: cmp.Or(in.flags.String("question"), in.words()), Citation: in.flags.String("citation")}
	for _, value := range in.flags.StringSlice("expect") {
		for _, term := range splitProse(value) {
			if term = strings.TrimSpace(term); term != "" {
				golden.Expected = append(golden.Expected, term)
			}
		}
	}
	if golden.Question == "" || len(golden.Expected) == 0 {
		return fault.Usage("give a question and --expect")
	}
	golden.ID = cmp.Or(in.id(), "golden-"+text.Digest(golden.Question)[:8])
	if err := p.AddGolden(in.ctx, golden); err != nil {
		return err
	}
	in.data = golden
	in.say("golden %s", golden.ID)
	return nil
}

func runGoldens(title string, withCitations bool) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		results, err := p.RunGoldens(in.ctx)
		var standings []trace.Standing
		if err == nil && withCitations {
			standings, err = p.AuditCitations(in.ctx, false)
		}
		if err != nil {
			return err
		}
		missed := slices.DeleteFunc(slices.Clone(results), func(r trace.GoldenResult) bool { return r.Rank > 0 })
		later := slices.DeleteFunc(slices.Clone(results), func(r trace.GoldenResult) bool { return r.Rank <= 1 })
		share := func(n int) float64 { return float64(n) / float64(max(len(results), 1)) }
		first, found := share(len(results)-len(missed)-len(later)), share(len(results)-len(missed))
		in.data = struct {
			Cases     []trace.GoldenResult `json:"cases"`
			First     float64              `json:"hitAt1"`
			Found     float64              `json:"hitRate"`
			Citations []trace.Standing     `json:"citations,omitempty"`
		}{append([]trace.GoldenResult{}, results...), first, found, standings}
		in.say("%s %s", title, passOrFail(len(results) > 0 && len(missed) == 0 && holds(standings)))
		in.say("cases %d", len(results))
		in.say("hit@1 %.3f, hit@%d %.3f", first, govern.GoldenHits, found)
		for _, r := range missed {
			in.say("FAIL %s %s", r.ID, r.Problem)
		}
		_, stale := in.showCitations(standings)
		switch {
		case len(results) == 0:
			return in.failed(fault.Failed("no_goldens", "no question is stored").Then(`zl rag golden-add "QUESTION" --expect VALUE`))
		case len(missed) > 0:
			return in.failed(fault.Failed("golden_failed", "%s: %s", missed[0].ID, missed[0].Problem).Then("correct the document, or add the golden again"))
		}
		return stale
	})
}
