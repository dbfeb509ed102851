package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

func doctorCommand() command {
	return command{name: "doctor", summary: "Check that this machine and project have what zl needs", example: "zl doctor", run: runDoctor}
}

type diagnosis struct {
	ID     string `json:"id"`
	State  string `json:"state"`
	Detail string `json:"detail"`
}

type doctor struct {
	Checks []diagnosis `json:"checks"`
	first  *fault.Error
}

func (d *doctor) report(id string, fine bool, format string, args ...any) {
	d.Checks = append(d.Checks, diagnosis{id, map[bool]string{true: "PASS", false: "WARN"}[fine], fmt.Sprintf(format, args...)})
}

func (d *doctor) fail(id string, err error) {
	d.Checks, d.first = append(d.Checks, diagnosis{id, "FAIL", err.Error()}), cmp.Or(d.first, explain(err))
}

func runDoctor(in *invocation) error {
	d := &doctor{}
	var major, minor int
	found, err := git.Version(in.ctx)
	if _, _ = fmt.Sscanf(found, "%d.%d", &major, &minor); err != nil || major*1000+minor < 2031 {
		d.fail("git", fault.Environment("git_missing", "zl needs git 2.31 or later, and found %s", cmp.Or(found, "none")).Then("install git"))
	} else {
		d.report("git", true, "%s", found)
	}
	if sh, err := process.Shell(); err != nil {
		d.fail("sh", process.ErrNoShell())
	} else {
		d.report("sh", true, "%s", sh)
	}
	switch p, err := govern.Open(in.ctx, in.dir()); {
	case err == nil:
		d.examine(in, p)
	case fault.Is(err, "not_a_repository"):
		d.report("project", false, "%s", err)
	case !fault.Is(err, "git_missing"):
		d.fail("project", err)
	}
	in.data = d
	in.say("zl doctor")
	for _, c := range d.Checks {
		in.say("%s %s: %s", c.State, c.ID, c.Detail)
	}
	if d.first != nil {
		return in.failed(d.first)
	}
	return nil
}

func (d *doctor) examine(in *invocation, p *govern.Project) {
	policy := p.Settings.Policy
	if !p.Settings.HasManifest {
		d.report("project", false, "%s is not set up; run zl init", p.Store.Root())
		return
	}
	if p.AwaitsMigration() {
		d.report("project", false, "Zhulong set %s up; run zl migrate", p.Store.Root())
		return
	}
	d.report("project", true, "%s", p.Store.Root())
	if len(policy.Checks) == 0 {
		d.report("checks", false, "none is declared in %s, so no change of code can be proven", planning.ManifestFile)
	}
	for _, name := range policy.CheckNames() {
		problem := unrunnable(policy.Checks[name].Run)
		d.report("check "+name, problem == "", "%s", cmp.Or(problem, policy.Checks[name].Run))
	}
	if p.Repo.Ignored(in.ctx, planning.Dir+"/workflows/x/events.jsonl") {
		d.report("records", false, "git ignores them, so CI cannot read them")
	}
	if _, err := p.Active(); err != nil {
		d.fail("records", err)
	}
	home, _ := os.UserHomeDir()
	for _, r := range runtimepacks.Runtimes() {
		if (runtimepacks.Site{Project: p.Store}).Installed(r)["hooks"] || home != "" && (runtimepacks.Site{Home: home}).Installed(r)["hooks"] {
			running, detail := hookState(p, r)
			if _, err := exec.LookPath("zl"); err != nil {
				running, detail = false, "hooks installed, but zl is not on PATH, so they do nothing"
			}
			d.report(r.Name, running, "%s", detail)
		}
	}
	if d.report("rag", true, "%s", policy.Providers.RAGBackend); policy.Providers.RAGBackend == "local" {
		for _, program := range []string{"ollama", "graphrag"} {
			found, err := exec.LookPath(program)
			d.report(program, err == nil, "%s", cmp.Or(found, "not on PATH"))
		}
	}
}

// unrunnable says what is plainly wrong with a check's command, or returns "".
func unrunnable(command string) string {
	calls, err := shell.Calls(command)
	if err != nil {
		return "the shell cannot read it: " + err.Error()
	}
	idle := true
	for _, call := range calls {
		program := call[0].Text
		idle = idle && slices.Contains([]string{"true", ":", "echo"}, program)
		builtin := slices.Contains([]string{"cd", "export", "set", "exit", ".", ":", "source", "exec", "command", "eval", "unset", "trap", "wait"}, program)
		if _, err := exec.LookPath(program); err != nil && !builtin && !strings.ContainsAny(program, "/$") {
			return program + " is not on PATH"
		}
	}
	if idle {
		return "it cannot fail, so it proves nothing"
	}
	return ""
}
