// Package doctor checks that a machine and a project have what zl needs.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// State is how one check came out.
type State string

// The states.
const (
	Pass State = "PASS"
	Warn State = "WARN"
	Fail State = "FAIL"
)

// Finding is one check.
type Finding struct {
	ID     string `json:"id"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
}

// Diagnosis is every check, in order.
type Diagnosis struct {
	Checks []Finding `json:"checks"`
	// Protection is there only after TryReplays.
	Protection []Protection `json:"protection,omitempty"`
	// Failure is the cause of the first check that failed, or nil.
	Failure error `json:"-"`
}

func (d *Diagnosis) add(id string, state State, detail string) {
	d.Checks = append(d.Checks, Finding{ID: id, State: state, Detail: detail})
}

func (d *Diagnosis) fail(id string, err error) {
	d.add(id, Fail, err.Error())
	if d.Failure == nil {
		d.Failure = err
	}
}

// Examine checks the machine, and the project that holds dir if there is one.
func Examine(ctx context.Context, dir string, host project.Host) Diagnosis {
	var d Diagnosis
	d.checkGit(ctx)
	d.checkShell()
	p, err := project.Open(ctx, dir, host)
	switch {
	case fault.Is(err, "git_missing"): // checkGit has said so
	case fault.Is(err, "not_a_repository"):
		d.add("project", Warn, err.Error())
	case err != nil:
		d.fail("project", err)
	case !p.Settings.HasManifest:
		d.add("project", Warn, p.Root()+" is not set up; run zl init")
		d.checkHooks(ctx, p)
	case p.AwaitsMigration():
		d.add("project", Warn, "Zhulong set "+p.Root()+" up; run zl migrate")
	default:
		d.add("project", Pass, p.Root())
		d.checkCommands(p.Settings.Policy)
		d.checkRecords(ctx, p)
		d.checkHooks(ctx, p)
		d.checkRAG(p.Settings.Policy.Providers.RAGBackend)
	}
	return d
}

func (d *Diagnosis) checkGit(ctx context.Context) {
	version, err := git.Version(ctx)
	if err != nil || !isRecentGit(version) {
		d.fail("git", fault.Environment("git_missing", "zl needs git 2.31 or later, and found %s", cmp.Or(version, "none")).
			Then("install git"))
		return
	}
	d.add("git", Pass, version)
}

func isRecentGit(version string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return false
	}
	return major > 2 || major == 2 && minor >= 31
}

func (d *Diagnosis) checkShell() {
	sh, err := process.Shell()
	if err != nil {
		d.fail("sh", process.ErrNoShell())
		return
	}
	d.add("sh", Pass, sh)
}

func (d *Diagnosis) checkCommands(settings planning.Policy) {
	if len(settings.Checks) == 0 {
		d.add("checks", Warn, "none is declared in "+planning.ManifestFile+", so no change of code can be proven")
	}
	for _, name := range settings.CheckNames() {
		command := settings.Checks[name].Run
		if problem := commandProblem(command); problem != "" {
			d.add("check "+name, Warn, problem)
		} else {
			d.add("check "+name, Pass, command)
		}
	}
}

func (d *Diagnosis) checkRecords(ctx context.Context, p *project.Project) {
	if p.IgnoresRecords(ctx) {
		d.add("records", Warn, "git ignores them, so CI cannot read them")
	}
	if _, err := checkout.Active(p); err != nil {
		d.fail("records", err)
	}
}

func (d *Diagnosis) checkRAG(backend string) {
	d.add("rag", Pass, backend)
	if backend != "local" {
		return
	}
	for _, program := range []string{"ollama", "graphrag"} {
		if found, err := exec.LookPath(program); err == nil {
			d.add(program, Pass, found)
		} else {
			d.add(program, Warn, "not on PATH")
		}
	}
}
