// Package migrate moves a project over from Zhulong. It reads everything before it writes anything,
// and each step can be done again after a crash.
package migrate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// Originals is where a migration keeps each file that it changes or takes away.
const Originals = planning.Dir + "/zhulong"

// Step is one part of a migration. It is not planned once it is done.
type Step struct {
	// Subject is settings, lock, goldens, grant or workflow.
	Subject string `json:"subject"`
	ID      string `json:"id,omitempty"`
	Detail  string `json:"detail"`

	// originals lists the files that run changes or removes.
	originals []string
	// run gets the project with the settings that the earlier steps have left. It is nil for a mere notice.
	run func(context.Context, *project.Project) error
}

// Run migrates a project, or with dryRun only says what that would do.
func Run(ctx context.Context, p *project.Project, dryRun bool) ([]Step, error) {
	steps, err := plan(ctx, p)
	if err != nil {
		return nil, err
	}
	if dryRun || len(steps) == 0 {
		return steps, nil
	}
	err = p.Locked(ctx, func() error {
		present, err := p.Reopen() // another process may have been first
		if err != nil {
			return err
		}
		steps, err = plan(ctx, present)
		if err != nil {
			return err
		}
		for _, step := range steps {
			if err := step.carryOut(ctx, p); err != nil {
				return err
			}
		}
		return nil
	})
	return steps, err
}

func plan(ctx context.Context, p *project.Project) ([]Step, error) {
	// The last planner stays last, since other commands know by its files that the migration is not over.
	planners := []func(context.Context, *project.Project) ([]Step, error){
		planSettings, planLock, planGoldens, planGrants, planWorkflows, planHandover,
	}
	all := []Step{}
	for _, planner := range planners {
		steps, err := planner(ctx, p)
		if err != nil {
			return nil, err
		}
		all = append(all, steps...)
	}
	return all, nil
}

func (s Step) carryOut(ctx context.Context, p *project.Project) error {
	if s.run == nil {
		return nil
	}
	for _, name := range s.originals {
		if err := keepOriginal(p, name); err != nil {
			return err
		}
	}
	present, err := p.Reopen()
	if err != nil {
		return err
	}
	return s.run(ctx, present)
}

// keepOriginal never replaces an earlier copy, which is the older one.
func keepOriginal(p *project.Project, name string) error {
	copyName := Originals + "/" + strings.TrimPrefix(name, planning.Dir+"/")
	data, err := p.Store.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if p.Store.Exists(copyName) {
		return nil
	}
	return p.Store.Write(copyName, data)
}

func remove(p *project.Project, name string) error {
	inside, err := p.Store.Inside(p.Store.Path(name))
	if err != nil {
		return err
	}
	if !p.Store.Exists(inside) {
		return nil
	}
	return os.Remove(p.Store.Path(inside))
}

// HiddenRecords lists the ignore rules that keep zl's records and settings out of git.
func HiddenRecords(ctx context.Context, p *project.Project) []string {
	return p.Repo.Ignores().Rules(ctx,
		planning.Dir+"/workflows/x/events.jsonl",
		planning.Dir+"/goals/x/events.jsonl",
		planning.ConfigFile,
		planning.ManifestFile,
		"AGENTS.md",
	)
}
