package evidence

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/evidence/internal/report"
	"github.com/zl/zl/evidence/internal/runners"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// ReplayKind says which versions of the tests and of the code a replay combines.
type ReplayKind string

// The kinds of replay.
const (
	// OldTests runs the base's tests on the new code.
	OldTests ReplayKind = "old-tests"
	// NewTests runs the new tests on the base's code.
	NewTests ReplayKind = "new-tests"
	// Base runs the base as it was.
	Base ReplayKind = "base"
)

// Replay is what one replay of a check showed.
type Replay struct {
	Check string     `json:"check"`
	Kind  ReplayKind `json:"kind"`
	// Key is a digest of everything that the result depends on.
	Key string `json:"key"`
	// Failures lists the tests that failed in the replay and that matter to its
	// kind. A check without a report stands for its tests under its own name.
	Failures []Failure `json:"failures,omitempty"`
	// Inconclusive says why the replay, or a part of it, shows nothing.
	Inconclusive string `json:"inconclusive,omitempty"`
	// Dropped lists the tests that ran in the replay and do not run in the working tree.
	Dropped []Failure `json:"dropped,omitempty"`
	// Silenced lists the tests that fail on the old code and that the new code keeps from running.
	Silenced []Failure `json:"silenced,omitempty"`
	// Edits shows the changes to tests that an inconclusive replay could not judge.
	Edits []Failure `json:"edits,omitempty"`
	Flaky []string  `json:"flaky,omitempty"`
}

// Summary says in a few words what the replay showed.
func (r Replay) Summary() string {
	what := map[ReplayKind]string{OldTests: "old tests on new code", NewTests: "new tests on old code", Base: "the base"}[r.Kind]
	outcome := text.Count(len(r.Failures), "failure")
	if r.Inconclusive != "" {
		outcome += "; inconclusive: " + r.Inconclusive
	}
	return r.Check + ", " + what + ": " + outcome
}

// Subject is a change, split up as one check sees it.
type Subject struct {
	Check   string
	tests   []git.Change
	harness []git.Change
	code    []git.Change
	key     string
}

// NewSubject sorts a change for the named check, whose paths have the fingerprint content.
func NewSubject(root string, policy planning.Policy, name, content string, change []git.Change) Subject {
	s, check := Subject{Check: name}, policy.Checks[name]
	if !check.Tests {
		return s
	}
	scripts := runners.Scripts(root, check.Run)
	key := []string{Terms(policy, name), check.Select, secret.Mask(check.Setup), content}
	for _, c := range change {
		// Tests and harness count even outside the check's paths: they decide what it proves.
		role, part := "code", &s.code
		switch {
		case layout.Test(policy, c.Path):
			role, part = "test", &s.tests
		case layout.Harness(policy, c.Path) || slices.Contains(scripts, c.Path):
			role, part = "harness", &s.harness
		case !glob.Match(check.Paths, c.Path) || layout.Prose(policy, c.Path):
			continue
		case path.Base(c.Path) == "go.mod": // it lists the code's needs, and bounds ./...
			s.harness = append(s.harness, c)
		}
		*part = append(*part, c)
		key = append(key, role, c.Path, string(c.Old), string(c.New))
	}
	s.key = text.Digest(key...)[:32]
	return s
}

// Key identifies the replays that speak of this subject.
func (s Subject) Key() string { return s.key }

// TouchesTests reports whether the change may have altered which tests run or what they ask.
func (s Subject) TouchesTests() bool {
	return len(s.tests)+len(s.harness) > 0 || slices.ContainsFunc(s.code, mayHoldTests)
}

func mayHoldTests(c git.Change) bool { return strings.HasSuffix(c.Path, ".rs") }

// inconclusive is why a replay cannot go on. It is a result, not a fault.
type inconclusive string

func (i inconclusive) Error() string { return string(i) }

// Replays runs the replays of one check. They share a folder; Close removes it.
type Replays struct {
	stage   stage
	subject Subject
	run     Run
	// flaky holds the tests that have both passed and failed on this content.
	flaky []string
}

// Replays prepares the replays that go with runs, which are the check's runs on
// the present content, oldest first.
func (r *Runner) Replays(subject Subject, runs []Run) *Replays {
	replays := &Replays{stage: stage{Runner: r, name: subject.Check, check: r.Policy.Checks[subject.Check]}, subject: subject, run: runs[len(runs)-1]}
	for _, run := range runs {
		for _, failure := range run.Failures {
			replays.flaky = append(replays.flaky, failure.ID)
		}
	}
	return replays
}

// Close removes the replay folder.
func (p *Replays) Close() { p.stage.close() }

// Run carries out one replay.
func (p *Replays) Run(ctx context.Context, kind ReplayKind) (Replay, error) {
	replay := Replay{Check: p.subject.Check, Kind: kind, Key: p.subject.key}
	err := map[ReplayKind]func(context.Context, *Replay) error{OldTests: p.oldTests, NewTests: p.newTests, Base: p.base}[kind](ctx, &replay)
	if why, ok := errors.AsType[inconclusive](err); ok {
		replay.Inconclusive, err = string(why), nil
	}
	if replay.Inconclusive != "" && kind == OldTests {
		replay.Edits = p.edits(ctx)
	}
	return replay, errors.Join(err, ctx.Err())
}

// oldTests looks for tests that fail on the new code and that the present suite does not show failing.
func (p *Replays) oldTests(ctx context.Context, replay *Replay) error {
	swaps, err := p.stage.restoreTests(ctx, p.subject)
	if err != nil {
		return err
	}
	if len(swaps) > 0 {
		scene := scene{"old tests on new code", swaps, p.stage.narrow(swapPaths(swaps))}
		if err = p.judgeOldTests(ctx, replay, scene); errors.Is(err, errControl) && scene.only != nil {
			scene.only = nil // the fault may lie in running only some tests
			err = p.judgeOldTests(ctx, replay, scene)
		}
	}
	if inline := p.inlineEdits(ctx); err == nil && len(inline) > 0 {
		if err = p.compareWithBase(ctx, replay, nil); err == nil {
			err = inconclusive("tests inside source files changed (" + inline[0].File + "), and cannot be replayed apart from their code")
		}
	}
	return err
}

func (p *Replays) judgeOldTests(ctx context.Context, replay *Replay, old scene) error {
	replayed, err := p.stage.play(ctx, old, p.stage.Force)
	if err != nil {
		return err
	}
	hidden := p.hidden(replayed)
	if !replayed.listsTests() && !p.run.OK() {
		return inconclusive("the check fails with the new tests too, and has no report to tell the failures apart")
	}
	if len(hidden) > 0 {
		again, err := p.stage.play(ctx, old, true)
		if err != nil {
			return err
		}
		failedAgain := ids(p.hidden(again))
		hidden = slices.DeleteFunc(hidden, func(test report.Test) bool {
			flaky := !failedAgain[test.ID] || slices.Contains(p.flaky, test.ID)
			if flaky && len(replay.Flaky) < maxListed {
				replay.Flaky = append(replay.Flaky, secret.Mask(test.ID))
			}
			return flaky
		})
	}
	if len(hidden) > 0 || replayed.unbuilt() {
		if _, err := p.control(ctx, old.only); err != nil {
			return err
		}
	}
	replay.Failures = p.describe(ctx, hidden)
	if replayed.unbuilt() {
		if err := p.compareWithBase(ctx, replay, old.only); err != nil {
			return err
		}
		return inconclusive("the old tests do not build or import with the new code")
	}
	return p.listDropped(ctx, replay, replayed, old.only, ids(hidden))
}

// hidden lists a replay's failures that the run on the working tree does not have.
func (p *Replays) hidden(replayed result) []report.Test {
	if !replayed.listsTests() {
		if replayed.ExitCode == 0 || replayed.unbuilt() {
			return nil
		}
		return []report.Test{{ID: p.subject.Check}}
	}
	present, _ := load(p.stage.details(p.run.ID))
	failsNow := ids(present.failing())
	for _, failure := range p.run.Failures {
		failsNow[failure.ID] = true
	}
	return slices.DeleteFunc(replayed.failing(), func(test report.Test) bool {
		return test.Unloaded || failsNow[test.ID] || p.stage.known(test)
	})
}

const errControl = inconclusive("the unchanged tree fails in the replay folder too, so the folder lacks something; checks.<name>.setup can supply it")

// control runs the working tree itself in the replay folder.
func (p *Replays) control(ctx context.Context, only []string) (result, error) {
	control, err := p.stage.play(ctx, scene{"control", nil, only}, p.stage.Force)
	if err == nil && (len(p.hidden(control)) > 0 || control.unbuilt()) {
		err = errControl
	}
	return control, err
}

func (p *Replays) compareWithBase(ctx context.Context, replay *Replay, only []string) error {
	if !p.run.Reported {
		return nil
	}
	base, err := p.playBase(ctx, only)
	if err != nil {
		return err
	}
	return p.listDropped(ctx, replay, base, only, nil)
}

// listDropped compares the tests that ran before with those that run now. One
// that kept its name has moved, not gone.
func (p *Replays) listDropped(ctx context.Context, replay *Replay, before result, only []string, reported map[string]bool) (err error) {
	if !before.listsTests() {
		return nil
	}
	present, found := load(p.stage.details(p.run.ID))
	if !found {
		if present, err = p.control(ctx, only); err != nil {
			return err
		}
	}
	executed := func(test report.Test) bool { return test.Outcome != report.Skipped && !test.Unloaded }
	ranBefore, runsNow, arrivals := ids(before.tests(executed)), ids(present.tests(executed)), map[string]bool{}
	for _, test := range present.tests(executed) {
		arrivals[test.Name] = arrivals[test.Name] || !ranBefore[test.ID]
	}
	replay.Dropped = p.describe(ctx, before.tests(func(test report.Test) bool {
		return executed(test) && !runsNow[test.ID] && !arrivals[test.Name] && !reported[test.ID] && !test.Group
	}))
	return nil
}

// newTests looks for a test that fails on the old code and passes on the new.
func (p *Replays) newTests(ctx context.Context, replay *Replay) error {
	code := p.subject.code
	if len(code) == 0 {
		return nil
	}
	swaps, err := p.stage.restore(ctx, code)
	if err != nil {
		return err
	}
	// The changed tests are the likeliest to notice the bug, so they go first.
	var selections [][]string
	if changed := p.stage.narrow(changePaths(p.subject.tests)); changed != nil {
		selections = append(selections, changed)
	}
	for i := 0; len(replay.Failures) == 0 && i <= len(selections); i++ {
		var only []string
		if i < len(selections) {
			only = selections[i]
		} else if only = p.stage.affected(ctx, changePaths(slices.Concat(code, p.subject.tests))); i > 0 && slices.Equal(only, selections[0]) && !errors.Is(err, errControl) {
			break
		} else if errors.Is(err, errControl) {
			only = nil
		}
		err = p.judgeNewTests(ctx, replay, scene{"new tests on old code", swaps, only})
		if _, soft := errors.AsType[inconclusive](err); err != nil && !soft {
			return err
		}
	}
	if inline := p.inlineTests(ctx); err == nil && len(replay.Failures) == 0 && len(inline) > 0 {
		return inconclusive("the new tests are inside source files (" + inline[0].File + "), and cannot be replayed apart from their code")
	}
	return err
}

func (p *Replays) judgeNewTests(ctx context.Context, replay *Replay, old scene) error {
	replayed, err := p.stage.play(ctx, old, p.stage.Force)
	if err != nil {
		return err
	}
	noticed := p.hidden(replayed)
	if !replayed.listsTests() && !p.run.OK() {
		return inconclusive("the check fails on the new code too")
	}
	if len(noticed) > 0 {
		control, err := p.control(ctx, old.only)
		if err != nil {
			return err
		}
		if passes := ids(control.tests(func(test report.Test) bool { return test.Outcome == report.Passed })); replayed.listsTests() {
			fails := ids(control.failing())
			replay.Silenced = p.stage.failures(slices.DeleteFunc(slices.Clone(noticed), func(test report.Test) bool {
				return passes[test.ID] || fails[test.ID] || test.ID == test.Name || strings.ContainsAny(test.Name, "/[") // a subtest's name may come from the code
			}))
			// A whole file or package that fails has no line of its own once it passes.
			noticed = slices.DeleteFunc(noticed, func(test report.Test) bool {
				return !passes[test.ID] && test.ID != test.Name || slices.Contains(p.flaky, test.ID) && p.run.OK()
			})
		}
	}
	if replay.Failures = p.stage.failures(noticed); len(noticed) == 0 && replayed.unbuilt() {
		return inconclusive("the new tests do not build or import with the old code")
	}
	return p.listDropped(ctx, replay, replayed, old.only, ids(replayed.failing()))
}

// base finds which of the run's failures were there before the change.
func (p *Replays) base(ctx context.Context, replay *Replay) error {
	replay.Failures = slices.Clone(p.run.Failures)
	if len(p.subject.tests)+len(p.subject.harness)+len(p.subject.code) == 0 {
		return nil
	}
	var files []string
	for _, failure := range p.run.Failures {
		files = append(files, failure.File)
	}
	base, err := p.playBase(ctx, p.stage.narrow(files))
	failedThen := ids(base.failing())
	replay.Failures = slices.DeleteFunc(replay.Failures, func(failure Failure) bool { return !failedThen[failure.ID] })
	return err
}

func (p *Replays) playBase(ctx context.Context, only []string) (result, error) {
	swaps, err := p.stage.restore(ctx, slices.Concat(p.subject.tests, p.subject.harness, p.subject.code))
	if err != nil {
		return result{}, err
	}
	return p.stage.play(ctx, scene{"the base", swaps, only}, p.stage.Force)
}

func ids(tests []report.Test) map[string]bool {
	set := make(map[string]bool, len(tests))
	for _, test := range tests {
		set[test.ID] = true
	}
	return set
}

func changePaths(changes []git.Change) []string { return git.Tree(git.After(changes)).Paths() }

// listsTests reports whether the result can be judged test by test, and not just by its exit code.
func (r result) listsTests() bool {
	return r.Report != nil && (len(r.Report.Unbuilt) > 0 || len(r.Report.Tests) > 0 && (r.ExitCode == 0 || len(r.failing()) > 0))
}

func (r result) unbuilt() bool {
	if r.listsTests() {
		return len(r.Report.Unbuilt) > 0 || len(r.tests(func(test report.Test) bool { return test.Unloaded })) > 0
	}
	const notExecutable, notFound = 126, 127
	return r.ExitCode != 0 && r.Unbuilt || r.ExitCode == notExecutable || r.ExitCode == notFound
}
