package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestEveryScenarioHasATest(t *testing.T) {
	table := readShared(t, "scenarios.md")
	rows := regexp.MustCompile(`(?m)^\| ([FHL]\d+) `).FindAllStringSubmatch(table, -1)
	if len(rows) == 0 {
		t.Fatal("no row was found")
	}
	tested := testedRows(t)
	for _, row := range rows {
		if !tested[row[1]] {
			t.Errorf("%s has no test", row[1])
		}
	}
}

// testedRows finds the rows that tests are named for, as F01-…, F07-F09-… or TestL01….
func testedRows(t *testing.T) map[string]bool {
	t.Helper()
	names := strings.Join(glob(t, "testdata/script/*/*"), "\n") + readFile(t, "faults_test.go")
	rowRange := regexp.MustCompile(`(?:[/\\]|func Test)([FHL])(\d\d)(?:-[FHL](\d\d))?`)
	tested := map[string]bool{}
	for _, match := range rowRange.FindAllStringSubmatch(names, -1) {
		first := atoi(t, match[2])
		last := first
		if match[3] != "" {
			last = atoi(t, match[3])
		}
		for n := first; n <= last; n++ {
			tested[fmt.Sprint(match[1], n)] = true
		}
	}
	return tested
}
