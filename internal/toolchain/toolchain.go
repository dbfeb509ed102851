// Package toolchain owns what zl knows of each test runner and build tool: which files are its own, how to find its
// test command, how to make it report each test, how to run only some tests, and what it needs in a replay.
//
// A toolchain is one file and one line in All. It has a name and Conventions, and implements those of the other
// interfaces in this file that apply to it. Every toolchain is asked about every command, so several can take part in one.
package toolchain

import "context"

// Toolchain is a test runner, or a tool through which one is run.
type Toolchain interface {
	// Name is unique, and names the toolchain's scratch folder and its sample project.
	Name() string
	// Conventions is called at each start of zl, so it only returns data.
	Conventions() Conventions
}

// Detector finds the test command of a project that has no settings.
type Detector interface {
	Detection() Detection
}

// ScriptRunner runs commands that are written in the project's files.
type ScriptRunner interface {
	// Script returns the command that the step stands for, or "".
	Script(root string, step Step) string
}

// EnvCleaner removes from the caller's environment what would filter tests or reuse their results.
// It is asked once for many runs, so it may start a program.
type EnvCleaner interface {
	CleanEnv(ctx context.Context, project Project, env Env) Env
}

// Preparer changes a plan so that the runner reports each test, and adds a Source that says where.
//
// A runner that the command names is reached with Plan.Insert. One that may be hidden behind a script is reached
// through Plan.Env, with a preload or a PATH shim in Plan.Scratch, and its Source is optional.
type Preparer interface {
	Prepare(plan *Plan) error
}

// Coverer changes a plan so that the run measures line coverage. It is asked only if coverage is wanted,
// and returns nil if it takes no part in the command.
type Coverer interface {
	Cover(plan *Plan) (CoverageReader, error)
}

// Selector runs only some of a command's tests.
type Selector interface {
	// Select reports false unless the selection can reach every test that the command runs.
	Select(project Project, command string) (Selection, bool)
}

// ImpactFinder knows which packages depend on which.
type ImpactFinder interface {
	// AffectedPackages lists the folders whose tests could notice a change to files. It returns nil if it cannot tell.
	AffectedPackages(ctx context.Context, project Project, files []string) []string
}

// ReplayPreparer adds the environment and the build steps with which a run in the replay folder tests that folder's code.
type ReplayPreparer interface {
	PrepareReplay(ctx context.Context, replay *Replay)
}

// SettingsRestorer knows a file that holds both test settings and dependencies.
type SettingsRestorer interface {
	// RestoreSettings returns the new text with the old test settings.
	// It reports false if the file is not its own, or if the old file is to be used whole.
	RestoreSettings(file SettingsFile) (string, bool)
}

// InlineTester keeps tests inside source files.
type InlineTester interface {
	MayHoldTests(name string) bool
	// InlineTests returns the part of a source that holds tests and its first line, which is 0 if there is none.
	InlineTests(source string) (tests string, line int)
}
