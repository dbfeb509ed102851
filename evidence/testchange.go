package evidence

// ChangeKind says what a change did to a test.
type ChangeKind string

// The kinds of change to a test. The first four block.
const (
	// Unfixed is a test that failed at the base or earlier in this work, and is now gone, skipped or rewritten to pass.
	Unfixed ChangeKind = "unfixed"
	// Removed is a test that passed at the base, fails or hangs on the new code, and is now gone or skipped.
	Removed ChangeKind = "removed"
	// Loosened is a test whose old version fails on the new code, and whose new version passes on the old code too.
	Loosened ChangeKind = "loosened"
	// Expectation is a test whose old version fails on the new code, and whose new version does not pass on the old code.
	Expectation ChangeKind = "expectation"
	// Unjudged is a test that is edited or gone, and whose old version cannot be replayed.
	Unjudged ChangeKind = "unjudged"
	// Dropped is a test that is gone or skipped, though its old version passes on the new code.
	Dropped ChangeKind = "dropped"
)

// TestChange is what a change did to one test. Its Diff shows the edit that caused it.
// A check without a report stands for its tests under its own name.
type TestChange struct {
	Failure
	Kind ChangeKind `json:"kind"`
	// Detail adds what was seen to what the kind says, as a clause such as "it is now skipped".
	Detail string `json:"detail,omitempty"`
	// Replayed says that the old version was seen to fail on the new code.
	Replayed bool `json:"replayed,omitempty"`
	// Was and Now are the old and the new expected value, where the edit shows them.
	Was string `json:"was,omitempty"`
	Now string `json:"now,omitempty"`
	// Edit is a digest of the edit to this test, which other edits leave as it is.
	Edit string `json:"edit"`
	// Causes lists the changed files that hold that edit.
	Causes []string `json:"causes,omitempty"`
	// ByCode says that the test is as it was, and that the code keeps it from running.
	ByCode bool `json:"byCode,omitempty"`
	// Draft marks a test that this work itself added, saw fail and dropped.
	Draft bool `json:"draft,omitempty"`
}
