// Package evidence runs a project's checks and says what they showed: on the
// working tree, and in replays that set old tests against new code and new tests
// against old code.
package evidence

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/evidence/internal/report"
	"github.com/zl/zl/evidence/internal/runners"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// maxListed bounds how many tests a record names.
const maxListed = 200

// Run is one execution of a command by zl.
type Run struct {
	ID      string `json:"id"`              // names the log, which stays on this machine
	Check   string `json:"check,omitempty"` // empty for an extra command
	Command string `json:"command"`
	// Terms is a digest of the settings that the run was judged by.
	Terms string `json:"terms"`
	// Content is the fingerprint of the check's paths.
	Content      string `json:"content"`
	ExitCode     int    `json:"exitCode"`
	DurationMS   int64  `json:"durationMs"`
	OutputDigest string `json:"outputDigest"`
	Reported     bool   `json:"reported"`
	Passed       int    `json:"passed"`
	Failed       int    `json:"failed"`
	Skipped      int    `json:"skipped"`
	// Failures lists the failing tests, less the known ones.
	Failures []Failure `json:"failures,omitempty"`
	// MoreFailures counts those that are too many to list.
	MoreFailures int      `json:"moreFailures,omitempty"`
	Known        []string `json:"known,omitempty"`
	// Problem says why the run did not pass, if failing tests are not the whole reason.
	Problem string `json:"problem,omitempty"`
	// Leftovers are the untracked files that the run left behind.
	Leftovers []git.File `json:"leftovers,omitempty"`
}

// Failure is a test that a finding is about.
type Failure struct {
	ID   string `json:"id"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Diff string `json:"diff,omitempty"`
}

// OK reports whether the run passed.
func (r Run) OK() bool { return r.Problem == "" && len(r.Failures) == 0 }

// Summary says in a few words how the run ended.
func (r Run) Summary() string {
	counts := fmt.Sprintf("%d passed, %d failed, %d skipped", r.Passed, r.Failed, r.Skipped)
	switch {
	case r.Problem != "":
		return "failed: " + r.Problem
	case !r.OK():
		return "failed (" + counts + ")"
	case r.Reported:
		return "passed (" + counts + ")"
	}
	return "passed"
}

// Terms digests the settings that decide whether a run of the named check passes.
func Terms(policy planning.Policy, name string) string {
	check := policy.Checks[name]
	return text.Digest(secret.Mask(check.Run), check.Report.Format, check.Report.Path, fmt.Sprint(check.Tests), strings.Join(policy.Tests.KnownFailing, "\x00"))[:16]
}

// Runner runs the checks of one project.
type Runner struct {
	Repo   *git.Repo
	Policy planning.Policy
	// Files is the working tree, against which the paths in reports are resolved.
	Files git.Tree
	Dir   string // for logs and caches
	Temp  string // for the replay folder
	Force bool   // ignore cached replays
	// Watch is told of each command, gets its output, and is told when it has ended.
	Watch func(label, command string) (output io.Writer, done func())

	env runners.Env
}

// Run executes a check in the working tree. The caller fills in Content and Leftovers.
func (r *Runner) Run(ctx context.Context, name string, check planning.Check) (Run, error) {
	result, err := r.execute(ctx, execution{label: cmp.Or(name, "command"), check: check, command: check.Run, dir: r.Repo.Dir, env: r.environment(ctx)})
	if err != nil {
		return Run{}, err
	}
	run := Run{ID: result.ID, Check: name, Command: secret.Mask(check.Run), Terms: Terms(r.Policy, name),
		ExitCode: result.ExitCode, DurationMS: result.DurationMS, OutputDigest: result.Digest, Problem: result.Stopped}
	if tests := result.Report; tests != nil {
		run.Reported = true
		run.Passed, run.Failed, run.Skipped = tests.Count(report.Passed), tests.Count(report.Failed), tests.Count(report.Skipped)
		run.Problem = cmp.Or(run.Problem, secret.Mask(text.Clip(text.Line(tests.Flaw()), 200)))
		failing := result.failing()
		for _, test := range failing {
			if r.known(test) && len(run.Known) < maxListed {
				run.Known = append(run.Known, secret.Mask(test.ID))
			}
		}
		failing = slices.DeleteFunc(failing, r.known)
		run.Failures, run.MoreFailures = r.failures(failing), max(len(failing)-maxListed, 0)
	}
	if run.ExitCode != 0 && result.Stopped == "" && (run.Failed == 0 && (result.Report == nil || len(result.Report.Unbuilt) == 0)) {
		run.Problem = strings.TrimSuffix(fmt.Sprintf("exit code %d; %s", run.ExitCode, run.Problem), "; ")
	}
	return run, result.save(r.details(run.ID))
}

func (r *Runner) failures(tests []report.Test) []Failure {
	var failures []Failure
	for _, test := range tests[:min(len(tests), maxListed)] {
		failure := Failure{ID: secret.Mask(text.Clip(test.ID, 300)), File: resolve(r.Files, test.File)}
		if failure.File != "" {
			failure.Line = test.Line
		}
		failures = append(failures, failure)
	}
	return failures
}

// known reports whether tests.known_failing names a test, or the test it is part of.
func (r *Runner) known(test report.Test) bool {
	return slices.ContainsFunc(r.Policy.Tests.KnownFailing, func(entry string) bool {
		if strings.Contains(entry, "*") && glob.Match([]string{entry}, test.ID) {
			return true
		}
		id, entry := dotted(test.ID), dotted(entry)
		parent, _, _ := strings.Cut(test.Name, "/")
		return strings.HasSuffix(id, entry) || strings.HasSuffix(dotted(strings.TrimSuffix(test.ID, test.Name)+parent), entry)
	})
}

// dotted lets pkg.TestX, file.py::test_x and module.test_x name the same test.
func dotted(id string) string {
	return "." + strings.NewReplacer(".py::", ".", "::", ".", " > ", ".", "/", ".", "#", ".").Replace(id)
}

// resolve finds the project's file for a path as a report gives it: absolute,
// relative to a subfolder, below an import path, or just a name.
func resolve(files git.Tree, reported string) string {
	reported = filepath.ToSlash(reported)
	if reported == "" || files.Get(reported) != "" {
		return reported
	}
	var best string
	var namesakes []string
	for _, file := range files {
		if path.Base(file.Path) != path.Base(reported) {
			continue
		}
		namesakes = append(namesakes, file.Path)
		if (strings.HasSuffix(reported, "/"+file.Path) || strings.HasSuffix(file.Path, "/"+reported)) && len(file.Path) > len(best) {
			best = file.Path
		}
	}
	if best == "" && len(namesakes) == 1 {
		return namesakes[0]
	}
	return best
}

// Excerpt is the part of a run's output that explains its failure.
type Excerpt struct {
	Test    string // empty for output that belongs to no test
	Message string
}

// Explain returns what a failed run said, and where its whole log is.
func (r *Runner) Explain(run Run) (excerpts []Excerpt, log string) {
	result, found := load(r.details(run.ID))
	if !found {
		return nil, ""
	}
	if result.Report != nil {
		for _, message := range result.Report.Unbuilt {
			excerpts = append(excerpts, Excerpt{Message: secret.Mask(message)})
		}
		for _, test := range slices.DeleteFunc(result.failing(), r.known) {
			excerpts = append(excerpts, Excerpt{test.ID, secret.Mask(test.Message)})
		}
	}
	if len(excerpts) == 0 {
		excerpts = []Excerpt{{Message: result.Tail}}
	}
	return excerpts, r.log(run.ID)
}

func (r *Runner) log(id string) string { return filepath.Join(r.Dir, "logs", filepath.Base(id)+".log") }

func (r *Runner) details(id string) string {
	return filepath.Join(r.Dir, "logs", filepath.Base(id)+".json")
}

// result is everything that an execution showed. It is a cache and stays on this machine.
type result struct {
	Version    int            `json:"version"`
	ID         string         `json:"id"`
	ExitCode   int            `json:"exitCode"`
	DurationMS int64          `json:"durationMs"`
	Digest     string         `json:"digest"`
	Stopped    string         `json:"stopped,omitempty"`
	Report     *report.Report `json:"report,omitempty"`
	Tail       string         `json:"tail"`
	// Unbuilt says that the output shows signs of a failed build or import.
	Unbuilt bool `json:"unbuilt,omitempty"`
}

const resultVersion = 1

// failing lists the tests that failed by themselves.
func (r result) failing() []report.Test {
	return r.tests(func(test report.Test) bool { return test.Outcome == report.Failed && !test.Group })
}

func (r result) tests(keep func(report.Test) bool) []report.Test {
	var kept []report.Test
	if r.Report != nil {
		for _, test := range r.Report.Tests {
			if keep(test) {
				kept = append(kept, test)
			}
		}
	}
	return kept
}

func (r result) save(name string) error {
	r.Version = resultVersion
	data, err := json.Marshal(r)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// load treats a damaged cache file as an absent one.
func load(name string) (r result, found bool) {
	data, err := os.ReadFile(name)
	found = err == nil && json.Unmarshal(data, &r) == nil && r.Version == resultVersion
	return r, found
}

// Passed is a test that passed, with each name by which its source may declare it.
type Passed struct {
	ID    string
	Names []string
	// SkippedCases names those of its subtests and parameters that did not run.
	SkippedCases []string
}

// PassedIn lists the tests that passed in a run, if its report is on this machine.
// A group, or a test with parameters, counts only if none of its cases failed.
func (r *Runner) PassedIn(run Run) (passed []Passed) {
	result, _ := load(r.details(run.ID))
	names := func(test report.Test) []string {
		plain, _, _ := strings.Cut(test.Name, "[")
		return slices.Compact(append(strings.Split(test.Name, " > "), strings.TrimSuffix(plain, "()")))
	}
	whole := func(test report.Test) string {
		return strings.TrimSuffix(test.ID, test.Name[strings.IndexAny(test.Name+"/", "/["):])
	}
	failed := map[string]bool{}
	for _, test := range result.failing() {
		for _, name := range names(test) {
			failed[test.File+name] = true
		}
	}
	skipped := map[string][]string{}
	for _, test := range result.tests(func(test report.Test) bool { return test.Outcome == report.Skipped }) {
		skipped[whole(test)] = append(skipped[whole(test)], test.Name)
	}
	for _, test := range result.tests(func(test report.Test) bool { return test.Outcome == report.Passed }) {
		passed = append(passed, Passed{secret.Mask(test.ID), slices.DeleteFunc(names(test), func(name string) bool { return failed[test.File+name] }), skipped[whole(test)]})
	}
	return passed
}
