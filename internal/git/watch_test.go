package git

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWatchedScanEqualsAFreshOne(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	shell(t, dir, `git init -q; mkdir -p a/b empty/in cache/kept own; printf 'cache\n*.log\n' > .gitignore
		echo 1 > a/b/c; echo 1 > cache/kept/k; echo 1 > t.log; git add -A; git add -f cache/kept/k t.log`)
	watched := open(t, dir)
	watched.watch = &watch{repo: watched}
	t.Cleanup(watched.watch.reset)
	steps := []struct {
		script string
		reused bool
	}{
		{script: ""},
		{script: "", reused: true},
		{script: "echo 1 > a/new.log; echo 1 > cache/x; echo 1 > own/record", reused: true},
		{script: "echo 2 > a/b/c"},
		{script: "chmod +x a/b/c"},
		{script: "echo 2 > t.log"},
		{script: "echo 2 > cache/kept/k"},
		{script: "echo 1 > empty/in/new"},
		{script: "git add empty"},
		{script: "mkdir -p n/e; echo 1 > n/e/w"},
		{script: "echo 2 > n/e/w"},
		{script: "mv n m"},
		{script: "echo '!new.log' > a/.gitignore"},
		{script: "rm -r cache"},
	}
	var previous Worktree
	for _, step := range steps {
		shell(t, dir, step.script)
		wasWatching := watched.watch.events != nil
		got, err := watched.Scan(t.Context(), "own")
		if err != nil {
			t.Fatal(err)
		}
		want, err := open(t, dir).Scan(t.Context(), "own")
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("after %q: got %v, want %v, %v", step.script, got, want, err)
		}
		if step.reused && wasWatching && &got.Files[0] != &previous.Files[0] {
			t.Errorf("after %q the tree was read again", step.script)
		}
		previous = got
	}
}

func TestRememberedFoldersChangeNoFingerprint(t *testing.T) {
	blob := func(n int) Blob { return Blob(fmt.Sprintf("%040x", n)) }
	var files []File
	for i := range rememberedFiles + 100 {
		files = append(files, File{Path: fmt.Sprintf("%d/%d/%d.go", i%3, i%7, i), Blob: blob(i)})
	}
	tree := Tree{}.With(files)
	remembering := &Repo{format: "sha1", lastHashed: &folderIDs{}}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`([0-3]/){0,3}[0-9]\.go`).Draw(t, "name")
		edited := tree.With([]File{{Path: name, Blob: rapid.SampledFrom([]Blob{"", blob(1), blob(2)}).Draw(t, "blob")}})
		if got, want := remembering.Fingerprint(edited), (&Repo{format: "sha1"}).Fingerprint(edited); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestBorrowedIndexHoldsTheStagedFiles(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, layout := range []string{"--index-version 2", "--index-version 4", "--split-index", "--skip-worktree a"} {
		dir := t.TempDir()
		shell(t, dir, "git init -q; mkdir d; echo 1 > a; echo 2 > d/b; echo 3 > z; git add -A; git write-tree; git update-index "+layout)
		repo := open(t, dir)
		borrower, err := repo.Borrower(t.Context(), strings.Clone)
		if err != nil {
			t.Fatal(err)
		}
		copied := t.TempDir()
		err = borrower.Create(t.Context(), copied, []File{{Path: "d/b", Blob: newBlob(modeExecutable, string(repo.BlobOf("3\n")))}})
		if err != nil {
			t.Fatal(err)
		}
		want := shell(t, dir, "cp z d/b; chmod +x d/b; git add d; git write-tree")
		if got := shell(t, copied, "git write-tree"); got != want {
			t.Errorf("%s: the tree is %s, want %s", layout, got, want)
		}
	}
}

func TestFilesAboveAreNamedFromTheProject(t *testing.T) {
	repo := &Repo{Prefix: "apps/shop/"}
	files := Tree{{Path: "a.sh"}, {Path: "apps/shop-admin/x"}, {Path: "apps/shop/own"}, {Path: "apps/y"}, {Path: "appstore/z"}}
	want := []string{"../../a.sh", "../../appstore/z", "../shop-admin/x", "../y"}
	if got := repo.seenFromProject(files).Paths(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
