package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

// ending is what is known, before a command runs, of how it would end if nothing stopped it.
// A failing test ends an && list, a recipe or a script, so it explains the exit code only if its runner came last.
type ending struct {
	// marker is a file that appears when the last member of an && list starts. It is empty for any other command.
	marker string
	last   string
	// steps lists the programs of the whole command that do some work, and lastSteps those of its last member.
	steps     []Step
	lastSteps []Step
	// loops says that a runner may be called more often than it is written.
	loops bool
	// driver is a step of the last member that starts runners in a way that cannot be read. It is empty if there is none.
	driver string
}

// watchEnding must see the command as it was written. The marker is added once the toolchains have changed it.
func (p *Plan) watchEnding(written string) {
	p.markLastMember(written)
	at := slices.IndexFunc(p.ending.lastSteps, func(step Step) bool { return isDriver(p.Project.Dir, step) })
	// A report that the check declares is the user's word for what the command runs.
	if at >= 0 && p.Check.Report.Format == "" {
		p.ending.driver = strings.Join(p.ending.lastSteps[at].Args, " ")
	}
}

func (p *Plan) markLastMember(written string) {
	p.ending = ending{steps: workingSteps(p.Project.Dir, ".", written)}
	p.ending.lastSteps = p.ending.steps
	p.ending.loops = slices.ContainsFunc(scriptTexts(p.Project.Dir, written), runsTestsInLoop)
	calls := shell.Plain(written)
	last := len(calls) - 1
	for last > 0 && isIncidental(Step{Args: calls[last].Args()}) {
		last--
	}
	planned := p.Calls()
	// A toolchain may have put calls of its own in front, so members are counted from the end.
	plannedLast := last + len(planned) - len(calls)
	if last <= 0 || plannedLast <= 0 {
		return
	}
	p.ending.last = shell.Join(calls[last].Args())
	p.ending.lastSteps = workingSteps(p.Project.Dir, workingDir(calls), p.ending.last)
	p.ending.marker = filepath.Join(p.TempDir, "last-member-started")
	before := planned[plannedLast-1]
	end := before[len(before)-1].End
	p.Command = p.Command[:end] + " && : >" + shell.Quote(p.ending.marker) + p.Command[end:]
}

// Unexplained says why failing tests may not be the whole reason for an exit code, or returns "".
// It must be called after Finish.
func (r *Results) Unexplained(exitCode int) string {
	const firstShellCode = 126
	switch {
	case exitCode == 0:
		return r.missing
	case exitCode < 0 || exitCode >= firstShellCode:
		return fmt.Sprintf("exit code %d does not come from a failing test", exitCode)
	}
	if reason := r.ending.unreached(r.reports); reason != "" {
		return reason
	}
	return r.missing
}

func (e ending) unreached(reports int) string {
	if e.marker != "" {
		if _, err := os.Stat(e.marker); err != nil {
			return "the command stopped before `" + e.last + "`"
		}
	}
	if e.driver != "" {
		return "`" + e.driver + "` may stop at a failure, before the rest of its work"
	}
	runners := countRunners(e.steps)
	if runners == 0 {
		return ""
	}
	last := e.steps[len(e.steps)-1]
	name := "`" + strings.Join(last.Args, " ") + "`"
	switch {
	case !isRunner(last):
		return name + " comes after the tests, and failed or was not reached"
	case countRunners(e.lastSteps) > 1 && reports < runners:
		return "the command stopped before " + name
	case e.loops || slices.ContainsFunc(e.lastSteps, stopsAtFailedPart):
		return "the command runs its tests in parts, and a failure may have kept some from running"
	}
	return ""
}

var shellLoopBody = text.Pattern(`(?s)\bdo\s(.*?)\bdone\b`)

func runsTestsInLoop(script string) bool {
	return slices.ContainsFunc(shellLoopBody().FindAllStringSubmatch(script, -1), func(loop []string) bool {
		calls, _ := shell.Calls(loop[1]) // text that is no shell has no calls
		return slices.ContainsFunc(calls, func(call shell.Call) bool { return isRunner(Step{Args: call.Args()}) })
	})
}
