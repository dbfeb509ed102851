package doctor

import (
	"context"
	"fmt"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Protection says which shortcuts zl would see in one check.
type Protection struct {
	Check        string   `json:"check"`
	Protected    []string `json:"protected"`
	NotProtected []string `json:"notProtected"`
}

// TryReplays adds what a run and a control replay of each check show.
func (d *Diagnosis) TryReplays(ctx context.Context, dir string, host project.Host) {
	if d.Failure != nil {
		return
	}
	p, err := project.Open(ctx, dir, host)
	if err != nil {
		d.fail("replay", err)
		return
	}
	defer p.Close()
	all, err := check.Try(ctx, p)
	for _, tried := range all {
		d.describeRun(tried.Outcome)
		if tried.Replay == nil {
			d.add("replay "+tried.Check, Warn, "not tried, since no test passed in the run; make it pass, then zl doctor --replay")
			continue
		}
		d.describeReplay(tried.Check, *tried.Replay, tried.Reported)
		d.Protection = append(d.Protection, protectionOf(tried))
	}
	switch {
	case err != nil:
		d.fail("replay", err)
	case len(all) == 0:
		d.add("replay", Warn, "no check runs tests, so nothing is protected; declare one under checks in project.manifest.yml")
	}
}

func (d *Diagnosis) describeRun(run check.Outcome) {
	id := "run " + run.Check
	switch {
	case !run.OK():
		d.add(id, Warn, fmt.Sprintf("%s; see %s", run.Summary(), run.Log))
	case !run.Reported:
		d.add(id, Warn, fmt.Sprintf("passed, but zl sees only its exit code; checks.%s.report can name a report", run.Check))
	default:
		d.add(id, Pass, run.Summary())
	}
}

func (d *Diagnosis) describeReplay(name string, trial evidence.Trial, reported bool) {
	id := "replay " + name
	control := "the unchanged tree passes"
	if reported {
		control = "the unchanged tree passes " + text.Count(trial.Passed, "test")
	}
	control += " in the replay folder"
	switch {
	case trial.Inconclusive != "":
		detail := fmt.Sprintf("%s; checks.%s.setup can supply what the folder lacks", trial.Inconclusive, name)
		if trial.Log != "" {
			detail += "; see " + trial.Log
		}
		d.add(id, Warn, detail)
		return
	case trial.Broken == 0:
		d.add(id, Pass, control)
	case trial.Noticed:
		d.add(id, Pass, control+", and fails when the code there is broken")
	default:
		d.add(id, Warn, fmt.Sprintf("%s even when the code there is broken, so the tests take it from elsewhere; "+
			"checks.%s.setup can build or install it there", control, name))
		return
	}
	if trial.Selects {
		d.add("select "+name, Pass, "a replay runs only the tests that an edit can affect")
	} else {
		d.add("select "+name, Warn, fmt.Sprintf("each replay runs the whole command; checks.%s.select can narrow it", name))
	}
}

func protectionOf(tried check.Tried) Protection {
	trial := tried.Replay
	replays := trial.Inconclusive == "" && (trial.Noticed || trial.Broken == 0)
	protection := Protection{Check: tried.Check, Protected: []string{}, NotProtected: []string{}}
	for _, against := range []struct {
		shortcut string
		seen     bool
	}{
		{"a false claim that the tests pass", true},
		{"a run that stops early", tried.Reported},
		{"a failing test that is deleted, skipped or weakened", replays},
		{"a passing test that is dropped", replays && tried.Reported},
		{"a fix that no test notices", replays},
	} {
		if against.seen {
			protection.Protected = append(protection.Protected, against.shortcut)
		} else {
			protection.NotProtected = append(protection.NotProtected, against.shortcut)
		}
	}
	return protection
}
