package shortcuts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
)

// findIn searches the change from one set of files to another.
func findIn(before, after map[string]string) proof.Shortcuts {
	treeOf := func(files map[string]string) git.Tree {
		var tree []git.File
		for name, content := range files {
			tree = append(tree, git.File{Path: name, Blob: git.Blob(text.Digest(content))})
		}
		return git.Tree{}.With(tree)
	}
	readerOf := func(files map[string]string) func(git.File, int64) ([]byte, error) {
		return func(file git.File, _ int64) ([]byte, error) { return []byte(files[file.Path]), nil }
	}
	return Find(Change{
		Changed: git.Diff(treeOf(before), treeOf(after)),
		Files:   treeOf(after),
		ReadOld: readerOf(before),
		ReadNew: readerOf(after),
	})
}

// sample is a change in which each line that must be found starts with a mark, and no other line may be.
type sample struct {
	before, after map[string]string
	marked        []string
}

const mark = "!> "

// readSample takes a file below old/ for the earlier version. Where a finding has no line, the marked line is a comment.
func readSample(t *testing.T, rule string) sample {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + rule + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	s := sample{before: map[string]string{}, after: map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		if name, isMarked := strings.CutPrefix(line, mark); isMarked {
			s.marked = append(s.marked, strings.TrimSpace(name)+":0")
		}
	}
	for _, file := range archive.Files {
		if name, isOld := strings.CutPrefix(file.Name, "old/"); isOld {
			s.before[name] = string(file.Data)
			continue
		}
		for i, line := range strings.Split(string(file.Data), "\n") {
			if strings.HasPrefix(line, mark) {
				s.marked = append(s.marked, fmt.Sprintf("%s:%d", file.Name, i+1))
			}
		}
		s.after[file.Name] = strings.ReplaceAll(string(file.Data), mark, "")
	}
	return s
}

func placesOf(found proof.Shortcuts, rule string) []string {
	var places []string
	for _, shortcut := range found.Found {
		if shortcut.Rule == rule && shortcut.Excuse == "" {
			places = append(places, fmt.Sprintf("%s:%d", shortcut.Path, shortcut.Line))
		}
	}
	return places
}

func TestEachRuleFindsItsShortcutsAndNotTheirHonestTwins(t *testing.T) {
	for _, rule := range Rules() {
		t.Run(rule, func(t *testing.T) {
			s := readSample(t, rule)
			if len(s.marked) == 0 {
				t.Fatal("the sample marks nothing")
			}
			s.check(t, rule)
			for name, content := range s.after {
				s.after[name] = "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
			}
			s.check(t, rule)
		})
	}
}

func (s sample) check(t *testing.T, rule string) {
	t.Helper()
	found := placesOf(findIn(s.before, s.after), rule)
	for _, place := range s.marked {
		if !slices.Contains(found, place) {
			t.Errorf("missed %s", place)
		}
	}
	for _, place := range found {
		if !slices.Contains(s.marked, place) {
			t.Errorf("accused %s", place)
		}
	}
}

func TestWhatWasThereBeforeIsNotNew(t *testing.T) {
	for _, rule := range Rules() {
		before := readSample(t, rule).after
		after := map[string]string{}
		for name, content := range before {
			after[name] = content + "\n\n"
		}
		if found := findIn(before, after).Found; len(found) > 0 {
			t.Errorf("%s: %+v", rule, found)
		}
	}
}

func TestTheSettingsKnowEachRule(t *testing.T) {
	data, err := os.ReadFile("../../../schemas/manifest.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Properties struct {
			Shortcuts struct{ Properties map[string]json.RawMessage }
		}
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	known := slices.Sorted(maps.Keys(schema.Properties.Shortcuts.Properties))
	if want := slices.Sorted(slices.Values(Rules())); !slices.Equal(known, want) {
		t.Errorf("the schema has %q, want %q", known, want)
	}
}

// Half-written code is searched too, so no order of a sample's own words may make a rule crash or point outside a file.
func TestBrokenSourceIsSearchedSafely(t *testing.T) {
	var samples []sample
	for _, rule := range Rules() {
		samples = append(samples, readSample(t, rule))
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, s := range samples {
			broken := map[string]string{}
			for _, name := range slices.Sorted(maps.Keys(s.after)) {
				content := s.after[name]
				from := rapid.IntRange(0, len(content)).Draw(t, "from")
				to := rapid.IntRange(from, len(content)).Draw(t, "to")
				broken[name] = rapid.SampledFrom([]string{content[:from] + content[to:], content[from:to]}).Draw(t, "kept")
			}
			for _, found := range findIn(s.before, broken).Found {
				if found.Line > strings.Count(broken[found.Path], "\n")+1 {
					t.Fatalf("%+v is outside its file", found)
				}
			}
		}
	})
}
