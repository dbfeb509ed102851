package testuse

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
)

// sample is a committed project, to which a test makes changes.
type sample struct {
	repo *git.Repo
	base git.Tree
	// expectations are the lines before the archive's first file.
	expectations string
}

func openSample(t *testing.T, name string) sample {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	must(t, err)
	dir := t.TempDir()
	must(t, txtar.Write(archive, dir))
	for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm base"} {
		command := exec.Command("git", strings.Fields(args)...)
		command.Dir = dir
		command.Env = git.Environ()
		must(t, command.Run())
	}
	repo, err := git.Open(t.Context(), dir)
	must(t, err)
	base, err := repo.TreeAt(t.Context(), repo.Head)
	must(t, err)
	return sample{repo: repo, base: base, expectations: string(archive.Comment)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// after writes files, and returns the finder for that change.
func (s sample) after(t *testing.T, policy planning.Policy, edits map[string]string) *Finder {
	t.Helper()
	files := s.base
	for name, content := range edits {
		target := filepath.Join(s.repo.Dir, name)
		must(t, os.MkdirAll(filepath.Dir(target), 0o755))
		must(t, os.WriteFile(target, []byte(content), 0o644))
		files = files.With([]git.File{{Path: name, Blob: s.repo.BlobOf(content)}})
	}
	return NewFinder(s.repo, policy, files, git.Diff(s.base, files))
}

func TestSamples(t *testing.T) {
	for _, name := range []string{"go", "script", "python"} {
		t.Run(name, func(t *testing.T) {
			s := openSample(t, name)
			finder := s.after(t, planning.Policy{}, nil)
			for line := range strings.Lines(s.expectations) {
				words := strings.Fields(line)
				if words[0] == "affects" {
					changed := strings.TrimSuffix(words[1], ":")
					got, err := finder.AffectedTests(t.Context(), []string{changed})
					must(t, err)
					if !slices.Equal(got, words[2:]) {
						t.Errorf("%s affects %v, want %v", changed, got, words[2:])
					}
					continue
				}
				for _, file := range words[1:] {
					got, err := finder.isSupport(t.Context(), git.Change{Path: file, Old: s.base.Get(file)})
					must(t, err)
					if got != (words[0] == "support") {
						t.Errorf("%s is not taken for %s", file, words[0])
					}
				}
			}
		})
	}
}

func TestChangeCannotChooseARole(t *testing.T) {
	cases := []struct {
		name   string
		sample string
		edits  map[string]string
		want   []string
	}{
		{
			name:   "a helper that loses its signs and gains a user in the product",
			sample: "python",
			edits:  map[string]string{"checks.py": "pass\n", "refund.py": "import checks\n"},
			want:   []string{"checks.py"},
		},
		{
			name:   "code that starts to import a test framework",
			sample: "python",
			edits:  map[string]string{"refund.py": "import pytest\n"},
		},
		{
			name:   "code that the settings now load",
			sample: "script",
			edits:  map[string]string{"vitest.config.ts": "setupFiles: ['./src/m.ts']\n", "src/m.ts": "changed\n"},
		},
		{
			name:   "a new helper",
			sample: "python",
			edits:  map[string]string{"asserts.py": "pass\n", "tests/test_new.py": "import asserts\n"},
			want:   []string{"asserts.py"},
		},
		{
			name:   "a new helper that the product uses",
			sample: "python",
			edits:  map[string]string{"asserts.py": "pass\n", "tests/test_new.py": "import asserts\n", "app.py": "import asserts\n"},
		},
		{
			name:   "a file added to a Go package",
			sample: "go",
			edits:  map[string]string{"internal/must/more.go": "package must\n", "internal/money/more.go": "package money\nimport \"testing\"\n"},
			want:   []string{"internal/must/more.go"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got, err := openSample(t, c.sample).after(t, planning.Policy{}, c.edits).Support(t.Context())
			must(t, err)
			if !slices.Equal(got, c.want) {
				t.Errorf("support is %v, want %v", got, c.want)
			}
		})
	}
}

func TestSettingsOverruleUse(t *testing.T) {
	var policy planning.Policy
	policy.Tests.Files = []string{"!helpers.py"}
	edits := map[string]string{"helpers.py": "pass\n", "checks.py": "pass\n"}
	got, err := openSample(t, "python").after(t, policy, edits).Support(t.Context())
	must(t, err)
	if want := []string{"checks.py"}; !slices.Equal(got, want) {
		t.Errorf("support is %v, want %v", got, want)
	}
}
