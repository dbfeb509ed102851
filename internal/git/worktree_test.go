package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestFingerprintIsTheTreeThatGitWouldCommit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	const start = `git config user.name dev; git config user.email dev@example.invalid
		mkdir -p a/b; echo 1 > a/b/c; echo 2 > a.txt; echo 3 > a-b; printf 'x\r\n' > crlf; git add -A; git commit -qm one;`
	for name, script := range map[string]string{
		"clean":               "",
		"edited":              "echo 4 > a.txt; rm a-b; echo 5 > a/new; chmod +x a/b/c",
		"staged, then edited": "echo 4 > a.txt; git add a.txt; echo 5 > a.txt; echo 6 > n; git add -N n",
		"odd names":           `echo 1 > "$(printf 'new\nline')"; echo 1 > '返金 "x"'; echo 1 > ':(top)x'; echo 1 > ./-n`,
		"file and folder":     "rm a.txt; mkdir a.txt; echo 1 > a.txt/in; rm -r a/b; echo 1 > a/b",
		"links":               "ln -s a.txt link; mv a/b real; ln -s ../real a/b",
		"ignored":             "echo 'a*' > .gitignore; echo 1 > another; echo 4 > a.txt; echo local > .git/info/exclude; echo 1 > local",
		"autocrlf":            `git config core.autocrlf true; printf '2\r\n' > a.txt; touch -t 200001010000 crlf`,
		"no file modes":       "git config core.fileMode false; chmod +x a.txt; echo 4 >> a.txt",
		"filter":              "git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; echo abc > a.txt",
		"conflict": "git checkout -qb x; echo 4 > a.txt; git commit -qam x;" +
			"git checkout -q -; echo 5 > a.txt; git commit -qam y; git merge x || true",
		"sparse":            "git sparse-checkout set --sparse-index none; echo 4 > a.txt",
		"split index":       "git update-index --split-index; echo 4 > a.txt",
		"nested repository": "git clone -q . nested",
		"sha256":            "echo 4 > a.txt",
	} {
		t.Run(name, func(t *testing.T) {
			dir, format := t.TempDir(), "sha1"
			if name == "sha256" {
				format = name
			}
			shell(t, dir, "git init -q --object-format="+format+"; mkdir -p .git/info; "+start+script)
			before := shell(t, dir, "find .git -type f | sort; cksum .git/index")
			repo, err := Open(t.Context(), dir)
			if err != nil {
				t.Fatal(err)
			}
			work, err := repo.Scan(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			committed, _ := repo.TreeAt(t.Context(), repo.Head)
			if content, err := repo.ContentAt(t.Context(), repo.Head); err != nil || !slices.Equal(content, committed) {
				t.Errorf("HEAD holds %v, not %v (%v)", committed, content, err)
			}
			if shell(t, dir, "find .git -type f | sort; cksum .git/index") != before {
				t.Error("the scan wrote under .git")
			}
			if got, want := repo.Fingerprint(work.Files), format+":"+shell(t, dir, "git add -A 2>/dev/null; git write-tree"); got != want {
				t.Errorf("fingerprint %s, want %s; files %v", got, want, work.Files)
			}
			if data, err := repo.Read(t.Context(), work.Files.Get("crlf")); err != nil || string(data) != "x\r\n" {
				t.Errorf("read %q, %v", data, err)
			}
		})
	}
}

func TestACrowdedFolderChangesNothing(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for name, test := range map[string]struct {
		format, script string
		slim           bool
	}{
		"edited":              {"sha1", "echo 4 > p/a; echo 5 > p/new; rm p/z/z; echo 1 > p/.records/new", true},
		"extended flags":      {"sha256", "git update-index --skip-worktree p/a; echo 4 > p/a; echo 6 > p/n; git add -N p/n", true},
		"as old as its index": {"sha1", "touch -t 203001010000 p/a; git add p/a; echo 9 > p/a; touch -t 203001010000 p/a .git/index", true},
		"compressed":          {"sha1", "git update-index --index-version 4; echo 4 > p/a", false},
		"split":               {"sha1", "git update-index --split-index; echo 4 > p/a", false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			shell(t, dir, "git init -q --object-format="+test.format+`; mkdir -p p/.records p/z; echo 1 > p/a; echo 2 > p/z/z; echo 3 > p/.a
				(cd p/.records; seq 1100 | xargs touch); git add -A
				 git -c user.name=dev -c user.email=dev@example.invalid commit -qm one;`+test.script)
			repo, err := Open(t.Context(), dir+"/p")
			if err != nil {
				t.Fatal(err)
			}
			outside := func(f File) bool { return !strings.HasPrefix(f.Path, ".records/") }
			whole, _ := repo.Scan(t.Context())
			work, err := repo.Scan(t.Context(), ".records")
			if err != nil || repo.crowded != test.slim || !slices.Equal(work.Files, whole.Files.Filter(outside)) {
				t.Errorf("slim %v: %v, %v", repo.crowded, work.Files, err)
			}
			committed, _ := repo.TreeAt(t.Context(), repo.Head)
			content, err := repo.ContentAt(t.Context(), repo.Head, ".records")
			if err != nil || len(content) != 3 || !slices.Equal(content, committed.Filter(outside)) {
				t.Errorf("%v, %v", content, err)
			}
		})
	}
}

func TestMergeCombinesSeparateEdits(t *testing.T) {
	dir := t.TempDir()
	ids := strings.Fields(shell(t, dir, `git init -q; for s in 'A\nb\nc\nd\n' 'a\nb\nc\nd\n' 'a\nb\nc\nD\n' 'X\nb\nc\nd\n'
		do printf "$s" | git hash-object -w --stdin; done`))
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	repo.Kept = filepath.Join(dir, "kept")
	merged, clean := repo.Merge(t.Context(), Blob(ids[0]), Blob(ids[1]), Blob(ids[2]))
	if data, _ := repo.Read(t.Context(), merged); !clean || string(data) != "A\nb\nc\nD\n" {
		t.Errorf("merged %q", data)
	}
	if _, clean := repo.Merge(t.Context(), Blob(ids[0]), Blob(ids[1]), Blob(ids[3])); clean {
		t.Error("a conflict merged")
	}
}

func TestDiffAndWithUndoEachOther(t *testing.T) {
	tree := rapid.Custom(func(t *rapid.T) Tree {
		var files []File
		for name, blob := range rapid.MapOf(rapid.StringMatching(`[ab.-]{1,2}(/[ab])?`),
			rapid.SampledFrom([]Blob{"1", "2", "100755:1"})).Draw(t, "files") {
			files = append(files, File{name, blob})
		}
		return Tree{}.With(files)
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := tree.Draw(t, "before"), tree.Draw(t, "after")
		if change := Diff(before, after); !slices.Equal(before.With(After(change)), after) || !slices.Equal(after.With(Before(change)), before) {
			t.Fatalf("change %v", change)
		}
	})
}
