package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/skilllint"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

func skillsCommands() command {
	var opts strictOptions
	return command{
		name:    "skills",
		summary: "Check the skills that the project has written for its agents",
		sub: []command{{
			name:    "lint",
			summary: "Hold skills to the Agent Skills limits, and find their dead references",
			about:   "Without a folder it reads every runtime's skills in the project.",
			args:    "[FOLDER...]",
			example: "zl skills lint",
			flags:   []cli.Flag{strictFlag(&opts.strict)},
			run:     inProjectWith(&opts, runSkillsLint),
		}},
	}
}

func runSkillsLint(_ context.Context, in *invocation, p *project.Project, opts strictOptions) error {
	folders, err := p.ResolveAll(in.args)
	if err != nil {
		return err
	}
	report := skilllint.Lint(p, folders)
	if len(report.Skills) == 0 && len(folders) > 0 {
		return fault.Failed("no_skills", "there is no SKILL.md in %s", text.Some(in.args)).Then("name a skill's folder, or the one above it")
	}
	in.data = report
	failures := 0
	for _, problem := range report.Problems {
		word := "WARN"
		if !problem.Advice || opts.strict {
			word = "FAIL"
			failures++
		}
		in.say("%s %s:%d %s", word, problem.Path, problem.Line, problem.Message)
	}
	in.say("skills lint %s: %s", passOrFail(failures == 0), text.Count(len(report.Skills), "skill"))
	if failures > 0 {
		return in.failed(fault.Failed("invalid_skill", "the skills have %s", text.Count(failures, "problem")).Then("correct them"))
	}
	return nil
}
