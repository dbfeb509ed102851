package toolchain

import "context"

// Replay is how a check runs in the replay folder.
type Replay struct {
	// Project is the user's project, and not its copy.
	Project Project
	Command string
	// Top is the root of the user's repository, and CopyTop is the root of its copy.
	Top     string
	CopyTop string
	// Prefix is the project's folder, and Listed holds the sorted names that git would commit. Both are relative to Top.
	Prefix string
	Listed []string
	// ForWork says that the copy is where the work is done and checked, so nothing may be left out to save time.
	ForWork bool
	// CacheDir outlasts the replay folder.
	CacheDir string

	Env Env
	// BuildSteps lists the commands that run in the copy before the tests of each variant. The check's setup is first.
	BuildSteps []string
	// Builds lists the builds that were detected, where there are no BuildSteps.
	Builds []Build
}

// PrepareReplay lets each toolchain add its environment and build steps.
func PrepareReplay(ctx context.Context, replay Replay) Replay {
	for _, preparer := range implementing[ReplayPreparer]() {
		preparer.PrepareReplay(ctx, &replay)
	}
	if len(replay.BuildSteps) == 0 {
		replay.Builds = findBuilds(replay)
	}
	return replay
}
