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
	// CacheDir outlasts the replay folder.
	CacheDir string

	Env Env
	// BuildSteps lists the commands that run in the copy before the tests of each variant. The check's setup is first.
	BuildSteps []string
}

// PrepareReplay lets each toolchain add its environment and build steps.
func PrepareReplay(ctx context.Context, replay Replay) Replay {
	for _, preparer := range implementing[ReplayPreparer]() {
		preparer.PrepareReplay(ctx, &replay)
	}
	return replay
}
