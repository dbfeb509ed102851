package evidence

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/evidence/internal/harness"
	"github.com/zl/zl/evidence/internal/runners"
	"github.com/zl/zl/evidence/internal/sandbox"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const keptReplays = 200

// A stage runs one check on variants of the working tree, in a sandbox that is
// made only when the cache has no answer.
type stage struct {
	*Runner
	name  string
	check planning.Check
	box   *sandbox.Sandbox
	env   runners.Env
}

// A scene is one variant, with the packages or files to test. Nil means all.
type scene struct {
	label string
	swaps []sandbox.Swap
	only  []string
}

func (s *stage) close() {
	if s.box != nil {
		s.box.Close()
	}
}

// restore returns the swaps that undo changes.
func (s *stage) restore(ctx context.Context, changes []git.Change) ([]sandbox.Swap, error) {
	var swaps []sandbox.Swap
	for _, c := range changes {
		data, err := s.Repo.Read(ctx, c.Old)
		switch {
		case err != nil:
			return nil, inconclusive("the old version of " + c.Path + " is not in this clone")
		case c.Old.Submodule() || c.New.Submodule():
			return nil, inconclusive(c.Path + " is a submodule, whose old version cannot be replayed")
		}
		swaps = append(swaps, sandbox.Swap{File: git.File{Path: c.Path, Blob: c.Old}, Data: s.asCheckedOut(c, data)})
	}
	return swaps, nil
}

// asCheckedOut gives an old file the line endings that git gave the present one.
func (s *stage) asCheckedOut(c git.Change, old []byte) []byte {
	present, _ := s.Repo.ReadWorking(git.File{Path: c.Path, Blob: c.New})
	if bytes.Contains(present, []byte("\r\n")) && !bytes.ContainsAny(old, "\r\x00") && !s.Repo.Holds(c.New, present) {
		return bytes.ReplaceAll(old, []byte("\n"), []byte("\r\n"))
	}
	return old
}

// restoreTests returns the swaps that bring back the base's tests and the way it ran them.
func (s *stage) restoreTests(ctx context.Context, subject Subject) ([]sandbox.Swap, error) {
	swaps, err := s.restore(ctx, subject.tests)
	if err != nil {
		return nil, err
	}
	harnessSwaps, err := s.restore(ctx, subject.harness)
	for i, swap := range harnessSwaps {
		present, err := s.Repo.ReadWorking(git.After(subject.harness)[i])
		if err != nil {
			return nil, err
		}
		restored := harness.Restore(swap.Path, swap.Data, present)
		if !bytes.Equal(restored, swap.Data) {
			swap.Blob, swap.Data = git.Blob(text.Digest(string(restored))), restored
		}
		if !bytes.Equal(restored, present) || swap.Blob == "" {
			swaps = append(swaps, swap)
		}
	}
	return swaps, err
}

func swapPaths(swaps []sandbox.Swap) []string {
	paths := make([]string, len(swaps))
	for i, swap := range swaps {
		paths[i] = swap.Path
	}
	return paths
}

func (s *stage) template() string { return cmp.Or(s.check.Select, runners.GoSelect(s.check.Run)) }

func (s *stage) selectsFiles() bool { return strings.Contains(s.template(), "{files}") }

// narrow returns the files or folders that hold the given tests, or nil if one
// of them is shared data or harness that any test might depend on.
func (s *stage) narrow(tests []string) []string {
	var only []string
	for _, name := range tests {
		owner, _, isGoData := strings.Cut("./"+name, "/testdata/")
		switch {
		case s.template() == "":
			return nil
		case layout.Runnable(name) && s.selectsFiles():
			only = append(only, name)
		case isGoData && !s.selectsFiles():
			only = append(only, path.Clean(owner))
		case layout.Runnable(name):
			only = append(only, path.Dir(name))
		default:
			return nil
		}
	}
	slices.Sort(only)
	return slices.Compact(only)
}

// affected returns the Go packages whose tests could notice a change to files, or nil for all tests.
func (s *stage) affected(ctx context.Context, files []string) []string {
	var dirs []string
	for _, name := range files {
		if path.Ext(name) != ".go" || s.template() == "" || s.selectsFiles() {
			return nil
		}
		dirs = append(dirs, path.Dir(name))
	}
	return runners.GoDependents(ctx, s.Repo.Dir, dirs)
}

// command returns what runs the scene's tests in tree, or "" if it has none of them.
func (s *stage) command(tree git.Tree, only []string) string {
	if only == nil {
		return s.check.Run
	}
	present := map[string]bool{}
	for _, file := range tree {
		if layout.Runnable(file.Path) {
			present[file.Path], present[path.Dir(file.Path)] = true, true
		}
	}
	var words []string
	for _, name := range only {
		if present[name] {
			words = append(words, strings.TrimSuffix("./"+name, "/."))
		}
	}
	if len(words) == 0 {
		return ""
	}
	return shell.Fill(shell.Fill(s.template(), "{packages}", words), "{files}", words)
}

func (s *stage) play(ctx context.Context, sc scene, afresh bool) (result, error) {
	files := make([]git.File, len(sc.swaps))
	for i, swap := range sc.swaps {
		files[i] = swap.File
	}
	tree := s.Files.With(files)
	command := s.command(tree, sc.only)
	if command == "" {
		return result{}, nil
	}
	tree = tree.Filter(func(f git.File) bool {
		return glob.Match(s.check.Paths, f.Path) || layout.Test(s.Policy, f.Path) || layout.Harness(s.Policy, f.Path) ||
			slices.ContainsFunc(files, func(swapped git.File) bool { return swapped.Path == f.Path })
	})
	cache := filepath.Join(s.Dir, "replays", text.Digest(command, s.check.Setup, Terms(s.Policy, s.name), s.Repo.Fingerprint(tree))+".json")
	if cached, found := load(cache); found && !afresh {
		return cached, nil
	}
	if err := s.prepare(ctx, sc); err != nil {
		return result{}, err
	}
	res, err := s.execute(ctx, execution{s.name + ", " + sc.label, s.check, s.box.Redirect(command), s.box.Dir, s.env})
	if err == nil && res.Stopped != "" {
		err = inconclusive("the replay " + res.Stopped)
	}
	if err != nil {
		return result{}, err
	}
	prune(filepath.Dir(cache), keptReplays)
	return res, res.save(cache)
}

func (s *stage) prepare(ctx context.Context, sc scene) (err error) {
	if s.box == nil {
		if s.box, err = sandbox.Open(ctx, s.Repo, s.Temp); err != nil {
			return err
		}
		for _, entry := range s.environment(ctx) {
			if strings.Contains(s.Temp, s.Repo.Top) || strings.HasPrefix(entry, "HOME=") {
				s.env = append(s.env, entry)
			} else {
				s.env = append(s.env, s.redirect(entry))
			}
		}
		if s.has(".go") { // a replay asks what the tests do, not whether vet likes the old files
			s.env = s.env.With("GOFLAGS", s.env.Get("GOFLAGS")+" -vet=off")
		}
		if s.has(".py") {
			s.env = runners.ShadowEditable(ctx, s.env, s.check.Run, s.Repo.Dir, s.Repo.Top, s.box.Top)
		}
		s.env = s.env.With("GIT_CEILING_DIRECTORIES", filepath.Dir(s.box.Top)).With("CARGO_TARGET_DIR", filepath.Join(s.Temp, "cargo"))
	}
	if err := s.box.Lay(ctx, sc.swaps); err != nil || s.check.Setup == "" {
		return err
	}
	setup := planning.Check{Timeout: s.check.Timeout}
	res, err := s.execute(ctx, execution{s.name + ", setup", setup, s.box.Redirect(s.check.Setup), s.box.Dir, s.env})
	if err == nil && res.ExitCode != 0 {
		return inconclusive("the setup command failed in the replay folder for " + sc.label)
	}
	return err
}

// redirect points a variable such as PATH or PYTHONPATH at the copy. The copy
// lacks large ignored folders, so PATH keeps the original entries behind it.
func (s *stage) redirect(entry string) string {
	redirected := s.box.Redirect(entry)
	if original, isPath := strings.CutPrefix(entry, "PATH="); isPath && redirected != entry {
		return redirected + string(os.PathListSeparator) + original
	}
	return redirected
}
