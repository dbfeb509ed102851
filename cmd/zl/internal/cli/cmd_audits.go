package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/project"
)

// auditGroup puts an audit under the name of its subject.
func auditGroup(subject string, auditCommand command) command {
	auditCommand.name = "audit"
	return command{name: subject, summary: auditCommand.summary, sub: []command{auditCommand}}
}

func answerCommands() command {
	var opts audit.AnswerOptions
	return auditGroup("answer", command{
		summary: "Check an answer's numbers against the text that it cites",
		example: `zl answer audit --answer "The limit is 30,000 (docs/refunds.md:3)"`,
		flags: []cli.Flag{
			stringFlag(&opts.Text, "answer", "the answer's `TEXT`"),
			stringFlag(&opts.File, "from", "the `FILE` that holds it; by default the provider's last answer"),
			strictFlag(&opts.Strict),
		},
		run: inProjectWith(&opts, runAnswerAudit),
	})
}

func runAnswerAudit(_ context.Context, in *invocation, p *project.Project, opts audit.AnswerOptions) error {
	verdict, err := audit.Answer(p, opts)
	if err != nil {
		return err
	}
	in.data = verdict
	in.say("answer audit %s", verdict.Status)
	in.say("source %s", cmp.Or(verdict.File, "--answer"))
	in.say("citations %d", len(verdict.Citations))
	for _, issue := range verdict.Issues {
		in.say("%s %s %s", verdict.Status, issue.Citation, issue.Detail)
	}
	in.wrote(p, audit.AnswerFile)
	in.say(noHeavyRefresh)
	return in.failed(verdict.Failure())
}

func ambiguityCommands() command {
	var opts strictOptions
	return auditGroup("ambiguity", command{
		summary: "Find wording that no test can check",
		example: "zl ambiguity audit",
		flags:   []cli.Flag{strictFlag(&opts.strict)},
		run:     inProjectWith(&opts, runAmbiguityAudit),
	})
}

func runAmbiguityAudit(_ context.Context, in *invocation, p *project.Project, opts strictOptions) error {
	verdict, err := audit.Wording(p, opts.strict)
	if err != nil {
		return err
	}
	in.data = verdict
	in.say("ambiguity audit %s", verdict.Status)
	in.say("files %d", verdict.Files)
	in.say("ambiguity hits %d", verdict.Hits)
	in.say("ambiguity density %.6f", verdict.Density)
	for _, found := range firstN(verdict.Records, 50) {
		in.say("- %s:%d %s (%s): %s", found.Path, found.Line, found.Term, found.Category, found.Excerpt)
	}
	in.wrote(p, audit.AmbiguityFile)
	in.say(noHeavyRefresh)
	if verdict.Status == gates.Fail {
		return audit.VagueWording(verdict.Hits)
	}
	return nil
}

func structureCommands() command {
	var opts strictOptions
	return auditGroup("structure", command{
		summary: "Check that the document reports exist and are whole",
		example: "zl structure audit",
		flags:   []cli.Flag{strictFlag(&opts.strict)},
		run:     inProjectWith(&opts, runStructureAudit),
	})
}

func runStructureAudit(_ context.Context, in *invocation, p *project.Project, opts strictOptions) error {
	verdict := audit.Structure(p, opts.strict)
	in.data = verdict
	in.say("structure audit %s", verdict.Status)
	in.say("structure compliance rate %.2f", float64(verdict.Passed)/float64(verdict.Total))
	in.say("passed %d/%d", verdict.Passed, verdict.Total)
	for _, problem := range verdict.Problems {
		in.say("FAIL %s", problem)
	}
	in.say(noHeavyRefresh)
	return in.failed(verdict.Failure())
}
