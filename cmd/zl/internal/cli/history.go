package cli

import (
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func listCommand() command {
	return command{name: "list", summary: "List the workflows, oldest first", example: "zl workflow list", run: with(func(in *invocation, p *govern.Project) error {
		all, err := workflow.Find(p.Store, "")
		if err != nil {
			return err
		}
		if left, _ := zhulong.Workflows(p.Store); len(left) > 0 { // zl migrate says what is wrong with one
			in.note("%s of Zhulong's not listed; zl migrate moves them over", text.Count(len(left), "workflow"))
		}
		active, err := p.Active()
		type row struct {
			govern.Summary
			Active bool `json:"active"`
		}
		rows := []row{}
		for _, w := range all {
			rows = append(rows, row{govern.Summarise(&w.State), active != nil && active.ID == w.ID})
			in.say("%s %s %s %s", w.ID, w.Status, map[bool]string{true: "(active)"}[rows[len(rows)-1].Active], text.Clip(w.Request, 80))
		}
		if len(rows) == 0 {
			in.say("no workflows")
		}
		in.data = struct {
			Workflows []row `json:"workflows"`
		}{rows}
		return err
	})}
}

func logCommand() command {
	return command{name: "log", summary: "Show the workflow's events", args: "[ID]", example: "zl workflow log", flags: []cli.Flag{idFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			w, err := p.Select(in.id() + in.words())
			if err != nil {
				return err
			}
			in.data = struct {
				Workflow govern.Summary   `json:"workflow"`
				Events   []workflow.Entry `json:"events"`
			}{govern.Summarise(&w.State), w.History}
			in.say("workflow %s", w.ID)
			for _, entry := range w.History {
				in.say("%d %s %s %s", entry.Seq, entry.At.Format(time.RFC3339), entry.Type, workflow.Describe(entry.Event))
			}
			if b := w.Break(); b != nil {
				in.say("FAIL integrity %s:%d: %s", b.Path, b.Line, b.Problem)
			}
			return nil
		})}
}
