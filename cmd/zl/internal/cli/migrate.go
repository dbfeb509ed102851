package cli

import (
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/migrate/zhulong"
)

func migrateCommand() command {
	return command{name: "migrate", summary: "Move a project over from Zhulong", example: "zl migrate --dry-run",
		about: "It keeps each file that it changes in " + govern.Originals + ", and can be run again.",
		flags: []cli.Flag{toggle("dry-run", "list the steps, and write nothing")}, run: with(migrate)}
}

func migrate(in *invocation, p *govern.Project) error {
	dryRun := in.flags.Bool("dry-run")
	steps, err := p.Migrate(in.ctx, dryRun)
	if err != nil {
		return err
	}
	hidden := append([]string{}, p.HiddenRecords(in.ctx)...)
	in.data = struct {
		Steps    []govern.MigrationStep `json:"steps"`
		HiddenBy []string               `json:"hiddenBy"`
	}{steps, hidden}
	for _, step := range steps {
		in.say("%s: %s", strings.TrimSpace(step.Subject+" "+step.ID), step.Detail)
	}
	switch {
	case len(steps) == 0:
		in.say("nothing to migrate")
	case dryRun:
		in.say("dry run: nothing was written")
	default:
		in.say("migrated; the originals are in %s", govern.Originals)
	}
	if len(hidden) > 0 {
		in.say("These lines hide the records from git, and so from CI. Remove them, unless the records are to stay on this machine:")
		in.bullets(hidden)
	}
	if skills := zhulong.Skills(p.Store.Root()); len(skills) > 0 {
		in.say("These skills are Zhulong's, and would have an agent call it. Delete them, and run zl runtime install:")
		in.bullets(skills)
	}
	if len(steps) > 0 {
		in.say("next: %s", map[bool]string{true: "zl migrate", false: "commit what changed, then: zl next"}[dryRun])
	}
	return nil
}
