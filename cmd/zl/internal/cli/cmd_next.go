package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/guide"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
)

func nextCommand() command {
	return command{
		name:    "next",
		summary: "Say what to do now",
		about:   "A suggestion is no permission.",
		example: "zl next",
		run:     inProject(runNext),
	}
}

type nextData struct {
	Steps []judge.Step `json:"steps"`
}

func runNext(ctx context.Context, in *invocation, p *project.Project) error {
	steps, err := briefing.Next(ctx, p)
	if err != nil {
		return err
	}
	in.data = nextData{Steps: steps}
	in.say("zl next")
	for i, step := range steps {
		in.say("%d. %s - %s", i+1, in.stepForReader(step), step.Reason)
	}
	in.say(noHeavyRefresh)
	return nil
}

func helpCommands() command {
	return command{
		name:    "help",
		summary: "Show a command's help, or recommend commands for a situation",
		sub:     []command{helpSkillsCommand()},
	}
}

type helpSkillsOptions struct {
	question string
	language string
}

func helpSkillsCommand() command {
	var opts helpSkillsOptions
	return command{
		name:    "skills",
		summary: "Recommend commands for a situation, in English, Chinese or Japanese",
		args:    "[SITUATION]",
		example: `zl help-skills "the tests are failing"`,
		flags: []cli.Flag{
			stringFlag(&opts.question, "question", "the `SITUATION`"),
			stringFlag(&opts.language, "lang", "answer in `LANGUAGE`: en, zh or ja (default: the question's)"),
		},
		run: with(&opts, runHelpSkills),
	}
}

type adviceData struct {
	Advice []guide.Advice `json:"advice"`
}

func runHelpSkills(ctx context.Context, in *invocation, opts helpSkillsOptions) error {
	language, err := choose("--lang", opts.language, guide.Languages()...)
	if err != nil {
		return err
	}
	standing := overview.StandingAt(ctx, in.dir(), in.host())
	state := guide.State{Initialised: standing.Initialised}
	for _, step := range standing.Steps {
		state.Steps = append(state.Steps, in.stepForReader(step))
	}
	question := cmp.Or(opts.question, in.words())
	recommended := guide.Recommend(question, cmp.Or(language, guide.Language(question)), state)
	in.data = adviceData{Advice: recommended}
	for _, advice := range recommended {
		in.say("%s: %s", advice.Scenario, advice.Reason)
		for _, line := range advice.Commands {
			in.print("  " + line)
		}
	}
	return nil
}
