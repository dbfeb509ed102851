package suggest

import (
	"encoding/csv"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/zl/zl/internal/project"
)

// label is a file, with the lines and ranges of lines on which its right tests are declared.
type label struct{ path, lines string }

func (l label) holds(test Suggestion) bool {
	for part := range strings.SplitSeq(l.lines, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		if test.Path == l.path && test.Line >= first && test.Line <= max(first, last) {
			return true
		}
	}
	return false
}

func readLabels(t *testing.T) map[string][]label {
	t.Helper()
	data, err := os.ReadFile("testdata/openspec-labels.tsv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(data)))
	reader.Comma, reader.Comment = '\t', '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	labels := map[string][]label{}
	for _, row := range rows {
		labels[row[0]] = append(labels[row[0]], label{path: row[1], lines: row[2]})
	}
	return labels
}

func TestARightTestIsMostlyAmongTheFirstThree(t *testing.T) {
	clone := os.Getenv("ZL_OPENSPEC")
	if clone == "" {
		t.Skip("ZL_OPENSPEC names no clone of Fission-AI/OpenSpec at f1b521df")
	}
	p, err := project.Open(t.Context(), clone, project.Host{Clock: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	labels := readLabels(t)
	suggested, err := Tests(t.Context(), p, slices.Sorted(maps.Keys(labels)), 3)
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for _, r := range suggested {
		isRight := func(test Suggestion) bool {
			return slices.ContainsFunc(labels[r.ID], func(l label) bool { return l.holds(test) })
		}
		if slices.ContainsFunc(r.Tests, isRight) {
			found++
		} else {
			t.Logf("missed %s", r.ID)
		}
	}
	t.Logf("%d of %d", found, len(suggested))
	if found*10 < len(suggested)*7 {
		t.Error("that is less than 70%")
	}
}
