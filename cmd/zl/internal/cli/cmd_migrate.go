package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/migrate"
	"github.com/zl/zl/internal/migrate/zhulong"
)

type migrateOptions struct {
	dryRun bool
}

func migrateCommand() command {
	var opts migrateOptions
	return command{
		name:    "migrate",
		summary: "Move a project over from Zhulong",
		about:   "It keeps each file that it changes in " + migrate.Originals + ", and can be run again.",
		example: "zl migrate --dry-run",
		flags:   []cli.Flag{boolFlag(&opts.dryRun, "dry-run", "list the steps, and write nothing")},
		run:     with(&opts, runMigrate),
	}
}

type migrateData struct {
	Steps    []migrate.Step `json:"steps"`
	HiddenBy []string       `json:"hiddenBy"`
}

func runMigrate(ctx context.Context, in *invocation, opts migrateOptions) error {
	p, err := in.openProject(ctx)
	if err != nil {
		return err
	}
	defer p.Close()
	steps, err := migrate.Run(ctx, p, opts.dryRun)
	if err != nil {
		return err
	}
	hiddenBy := migrate.HiddenRecords(ctx, p)
	in.data = migrateData{Steps: steps, HiddenBy: orEmpty(hiddenBy)}
	for _, step := range steps {
		in.say("%s: %s", strings.TrimSpace(step.Subject+" "+step.ID), step.Detail)
	}
	var next string
	switch {
	case len(steps) == 0:
		in.say("nothing to migrate")
	case opts.dryRun:
		in.say("dry run: nothing was written")
		next = "zl migrate"
	default:
		in.say("migrated; the originals are in %s", migrate.Originals)
		next = "commit what changed, then: zl next"
	}
	if len(hiddenBy) > 0 {
		in.say("These lines hide the records from git, and so from CI. Remove them, unless the records are to stay on this machine:")
		in.bullets(hiddenBy)
	}
	if skills := zhulong.Skills(p.Root()); len(skills) > 0 {
		in.say("These skills are Zhulong's, and would have an agent call it. Delete them, and run zl runtime install:")
		in.bullets(skills)
	}
	if next != "" {
		in.say("next: %s", next)
	}
	return nil
}
