package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// A test is named for its row, as F01-…, F07-F09-… or TestL01….
func TestEveryScenarioHasATest(t *testing.T) {
	table, err := os.ReadFile("../../../shared/scenarios.md")
	if err != nil {
		t.Skip("needs the shared scenarios")
	}
	scripts, _ := filepath.Glob("testdata/script/*/*")
	faults, _ := os.ReadFile("faults_test.go")
	var tested []string
	for _, name := range regexp.MustCompile(`(?:[/\\]|func Test)([FHL])(\d\d)(?:-[FHL](\d\d))?`).FindAllStringSubmatch(fmt.Sprint(scripts, string(faults)), -1) {
		first, _ := strconv.Atoi(name[2])
		last, _ := strconv.Atoi(name[3])
		for n := first; n <= max(first, last); n++ {
			tested = append(tested, fmt.Sprint(name[1], n))
		}
	}
	rows := regexp.MustCompile(`(?m)^\| ([FHL]\d+) `).FindAllStringSubmatch(string(table), -1)
	for _, row := range rows {
		if !slices.Contains(tested, row[1]) {
			t.Errorf("%s has no test", row[1])
		}
	}
	if len(rows) == 0 {
		t.Error("no row was found")
	}
}
