package evidence

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// Subject is a change, split up as one check sees it.
type Subject struct {
	Check   string
	tests   []git.Change
	harness []git.Change
	code    []git.Change
	// checked is the change to the paths of a check without tests.
	checked  []git.Change
	key      string
	use      TestUse
	contents contents
}

// TestUse is what the project's files say of a change's test code, beyond its names.
type TestUse struct {
	// Support lists the changed helpers, fixtures and setup files that only tests use.
	Support []string
	// Affected lists the test files that a change to the given test code can affect, or nil for any. It may be nil.
	Affected func(ctx context.Context, changed []string) ([]string, error)
}

// NewSubject sorts a change for the named check, whose paths have the fingerprint content.
func NewSubject(root string, policy planning.Policy, name, content string, change []git.Change) Subject {
	return NewSubjectByUse(root, policy, name, content, change, TestUse{})
}

// NewSubjectByUse is NewSubject for a change whose test code is known by use as well as by name.
func NewSubjectByUse(root string, policy planning.Policy, name, content string, change []git.Change, use TestUse) Subject {
	s := Subject{Check: name, use: use}
	check := policy.Checks[name]
	if !check.Tests {
		key := []string{Terms(policy, name), content}
		for _, c := range change {
			if glob.Match(check.Paths, c.Path) {
				s.checked = append(s.checked, c)
				key = append(key, c.Path, string(c.Old))
			}
		}
		s.key = text.Digest(key...)[:32]
		return s
	}
	scripts := toolchain.Scripts(root, check.Run)
	key := []string{Terms(policy, name), check.Select, secret.Mask(check.Setup), content}
	for _, c := range change {
		// Tests and harness count even outside the check's paths, since they decide what it proves.
		var role string
		switch {
		case layout.Test(policy, c.Path):
			role = "test"
			s.tests = append(s.tests, c)
		case layout.Harness(policy, c.Path) || slices.Contains(scripts, c.Path):
			role = "harness"
			s.harness = append(s.harness, c)
		case slices.Contains(use.Support, c.Path):
			role = "test"
			s.tests = append(s.tests, c)
		case glob.Match(check.Paths, c.Path) && !layout.Prose(policy, c.Path):
			role = "code"
			s.code = append(s.code, c)
			if toolchain.IsModuleFile(c.Path) {
				s.harness = append(s.harness, c)
			}
		default:
			continue
		}
		key = append(key, role, c.Path, string(c.Old), string(c.New))
	}
	s.key = text.Digest(key...)[:32]
	return s
}

// WithContents adds what only the texts of the changed files show: tests inside source files,
// and the scripts and settings of lint, type and build steps.
func (s Subject) WithContents(ctx context.Context, repo *git.Repo, policy planning.Policy, content string, change []git.Change) Subject {
	s.contents = readContents(ctx, repo, policy, s.Check, change)
	s.key = s.contents.key(s.key, content)
	return s
}

// Key identifies the replays that speak of this subject.
func (s Subject) Key() string { return s.key }

// TouchesTests reports whether the change may have altered which tests run or what they ask.
func (s Subject) TouchesTests() bool {
	return len(s.tests)+len(s.harness) > 0 || s.contents.touchesTests()
}

// AffectedTests lists the test files, old or new, that are among the given test code or use it, however indirectly.
// It returns nil if any test might be affected, as by a harness or setup file. It searches the project, so ask once.
func (s Subject) AffectedTests(ctx context.Context, changed []string) ([]string, error) {
	if s.use.Affected == nil {
		return nil, nil
	}
	return s.use.Affected(ctx, changed)
}

func (s Subject) all() []git.Change { return slices.Concat(s.tests, s.harness, s.code) }

// whole is all of the change that the check can notice, also for a check without tests.
func (s Subject) whole() []git.Change { return slices.Concat(s.all(), s.checked) }

func changedPaths(changes []git.Change) []string { return git.Tree(git.After(changes)).Paths() }
