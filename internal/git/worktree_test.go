package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFingerprintIsTheTreeThatGitWouldCommit(t *testing.T) {
	const firstCommit = `mkdir -p a/b
		echo 1 > a/b/c; echo 2 > a.txt; echo 3 > a-b; printf 'x\r\n' > crlf
		git add -A; git commit -qm one`
	const largeFile = "dd if=/dev/zero bs=1048576 count=9 2>/dev/null | tr '\\0' a > large.txt; printf '\\r\\n' >> large.txt"
	tests := []struct{ name, format, script string }{
		{name: "clean"},
		{name: "edited", script: "echo 4 > a.txt; rm a-b; echo 5 > a/new; chmod +x a/b/c"},
		{name: "staged, then edited", script: "echo 4 > a.txt; git add a.txt; echo 5 > a.txt; echo 6 > n; git add -N n"},
		{name: "odd names", script: `echo 1 > "$(printf 'new\nline')"; echo 1 > '返金 "x"'; echo 1 > ':(top)x'; echo 1 > ./-n`},
		{name: "file and folder", script: "rm a.txt; mkdir a.txt; echo 1 > a.txt/in; rm -r a/b; echo 1 > a/b"},
		{name: "links", script: "ln -s a.txt link; mv a/b real; ln -s ../real a/b"},
		{name: "link to itself", script: "rm -r a/b; ln -s b a/b"},
		{name: "ignored", script: "echo 'a*' > .gitignore; echo 1 > another; echo 4 > a.txt; echo local > .git/info/exclude; echo 1 > local"},
		{name: "autocrlf", script: `git config core.autocrlf true; printf '2\r\n' > a.txt; touch -t 200001010000 crlf`},
		{name: "no file modes", script: "git config core.fileMode false; chmod +x a.txt; echo 4 >> a.txt"},
		{name: "filter", script: "git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; echo abc > a.txt"},
		{name: "conflict", script: `git checkout -qb x; echo 4 > a.txt; git commit -qam x
			git checkout -q -; echo 5 > a.txt; git commit -qam y
			git merge x || true`},
		{name: "sparse", script: "git sparse-checkout set --sparse-index none; echo 4 > a.txt"},
		{name: "split index", script: "git update-index --split-index; echo 4 > a.txt"},
		{name: "nested repository", script: "git clone -q . nested"},
		{name: "large file", script: largeFile},
		{name: "large file with autocrlf", script: "git config core.autocrlf true; " + largeFile},
		{name: "sha256", format: "sha256", script: "echo 4 > a.txt"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const describeGitDir = "find .git | sort; cksum .git/index"
			format := cmp.Or(test.format, "sha1")
			dir := newRepository(t, format)
			shell(t, dir, firstCommit+"\n"+test.script)
			gitDirBefore := shell(t, dir, describeGitDir)
			repo := open(t, dir)
			files := scan(t, repo)

			content, err := repo.ContentAt(t.Context(), repo.Head)
			if want := headTree(t, repo); err != nil || !slices.Equal(content, want) {
				t.Errorf("HEAD holds %v, not %v (%v)", want, content, err)
			}
			if shell(t, dir, describeGitDir) != gitDirBefore {
				t.Error("the scan wrote under .git")
			}
			want := format + ":" + shell(t, dir, "git add -A 2>/dev/null; git write-tree")
			if got := repo.Fingerprint(files); got != want {
				t.Errorf("fingerprint %s, want %s; files %v", got, want, files)
			}
			if data, err := repo.Read(t.Context(), files.Get("crlf")); err != nil || string(data) != "x\r\n" {
				t.Errorf("read %q, %v", data, err)
			}
		})
	}
}

func TestACrowdedFolderChangesNothing(t *testing.T) {
	const firstCommit = `mkdir -p p/.records p/z
		echo 1 > p/a; echo 2 > p/z/z; echo 3 > p/.a
		(cd p/.records; seq 1100 | xargs touch)
		git add -A; git commit -qm one`
	tests := []struct {
		name, format, script string
		slim                 bool
	}{
		{name: "edited", script: "echo 4 > p/a; echo 5 > p/new; rm p/z/z; echo 1 > p/.records/new", slim: true},
		{
			name:   "extended flags",
			format: "sha256",
			script: "git update-index --skip-worktree p/a; echo 4 > p/a; echo 6 > p/n; git add -N p/n",
			slim:   true,
		},
		{
			name:   "as old as its index",
			script: "touch -t 203001010000 p/a; git add p/a; echo 9 > p/a; touch -t 203001010000 p/a .git/index",
			slim:   true,
		},
		{name: "compressed", script: "git update-index --index-version 4; echo 4 > p/a"},
		{name: "split", script: "git update-index --split-index; echo 4 > p/a"},
	}
	outside := func(f File) bool { return !strings.HasPrefix(f.Path, ".records/") }
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := newRepository(t, cmp.Or(test.format, "sha1"))
			shell(t, dir, firstCommit+"\n"+test.script)
			repo := open(t, filepath.Join(dir, "p"))

			want := scan(t, repo).Filter(outside)
			if got := scan(t, repo, ".records"); !slices.Equal(got, want) {
				t.Errorf("the scan found %v, want %v", got, want)
			}
			if repo.crowded != test.slim {
				t.Errorf("a slim index was used: %v, want %v", repo.crowded, test.slim)
			}
			content, err := repo.ContentAt(t.Context(), repo.Head, ".records")
			if err != nil || len(content) != 3 || !slices.Equal(content, headTree(t, repo).Filter(outside)) {
				t.Errorf("HEAD holds %v (%v)", content, err)
			}
		})
	}
}

func TestAFileThatCannotBeLookedAtIsAnError(t *testing.T) {
	dir := newRepository(t, "sha1")
	shell(t, dir, "mkdir closed; echo 1 > closed/a; git add -A; echo 22 > closed/a; chmod 0 closed")
	defer shell(t, dir, "chmod 755 closed")
	if _, err := os.Lstat(filepath.Join(dir, "closed", "a")); err == nil {
		t.Skip("needs a user whom permissions bind")
	}
	if work, err := open(t, dir).Scan(t.Context()); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the scan found %v (%v)", work.Files, err)
	}
}

func TestCoveredByNamesTheFilesOfTheGivenLines(t *testing.T) {
	dir := newRepository(t, "sha1")
	shell(t, dir, `printf '*.log\n*.go\n' > .gitignore; touch a.log b.go ':!c.go'`)
	got, err := open(t, dir).Ignores().CoveredBy(t.Context(), ".gitignore", []int{2})
	if want := []string{":!c.go", "b.go"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
