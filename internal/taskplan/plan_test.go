package taskplan

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyPlan(t *rapid.T, acyclic bool) Plan {
	plan := make(Plan, rapid.IntRange(1, 12).Draw(t, "tasks"))
	for i := range plan {
		plan[i].ID = strconv.Itoa(i)
		for _, need := range rapid.SliceOfN(rapid.IntRange(0, len(plan)-1), 0, 3).Draw(t, "needs") {
			if need < i || !acyclic {
				plan[i].Needs = append(plan[i].Needs, strconv.Itoa(need))
			}
		}
	}
	return rapid.Permutation(plan).Draw(t, "order")
}

func anyPath(string) string { return "" }

func TestEveryTaskIsInTheWaveAfterItsLastNeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan := anyPlan(t, true)
		waves := plan.Waves()
		waveOf := func(id string) int {
			return slices.IndexFunc(waves, func(wave []string) bool { return slices.Contains(wave, id) })
		}
		for _, task := range plan {
			earliest := 0
			for _, need := range task.Needs {
				earliest = max(earliest, waveOf(need)+1)
			}
			if waveOf(task.ID) != earliest {
				t.Fatalf("%+v is not in wave %d of %v", task, earliest, waves)
			}
		}
		if len(plan.order()) != len(plan) {
			t.Fatalf("the waves %v do not hold each task once", waves)
		}
		if problems := plan.Problems(anyPath); problems != nil {
			t.Fatalf("a valid plan has the problems %q", problems)
		}
	})
}

func TestAPrintedCycleIsOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan := anyPlan(t, false)
		cycle := plan.cycle()
		someAreStuck := len(plan.order()) < len(plan)
		if someAreStuck != (cycle != nil) {
			t.Fatalf("the cycle %v does not fit the waves %v", cycle, plan.Waves())
		}
		if cycle != nil && cycle[0] != cycle[len(cycle)-1] {
			t.Fatalf("the cycle %v does not come round", cycle)
		}
		positions := plan.positions()
		for i := 1; i < len(cycle); i++ {
			if !slices.Contains(plan[positions[cycle[i-1]]].Needs, cycle[i]) {
				t.Fatalf("%s does not need %s", cycle[i-1], cycle[i])
			}
		}
	})
}

func TestTasksThatCannotBeReadAreAnError(t *testing.T) {
	for source, want := range map[string]string{
		"---\ntasks: [{id: c, needs: a, b}]\n---\n": `"b" stands alone`,
		"---\ntask:\n  - {id: a}\n---\n":            "under the key tasks",
		"---\ntasks:\n\u00a0 - {id: a}\n---\n":      "plain spaces",
		"Some prose.\n\ntasks:\n  - id: a\n":        "front matter",
	} {
		_, err := Parse("PLAN.md", []byte(source))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q in it", source, err, want)
		}
	}
}

func TestProblems(t *testing.T) {
	for tasks, want := range map[string]string{
		"{id: a, files: src}, {id: b, files: [src/x.go]}":                         "could run together",
		"{id: a, files: 'src/*.go'}, {id: b, files: 'src/*.md'}":                  "",
		"{id: a, files: src}, {id: b, needs: a}, {id: c, needs: b, files: src/x}": "",
		"{id: 1}, {id: 2, needs: [1]}":                                            "",
		"{id: a}, {id: a}":                                                        "two tasks have the id a",
		"{id: schema}, {id: b, needs: shema}":                                     "did you mean schema?",
		"{id: a, files: ../out}":                                                  "not a valid pattern",
	} {
		plan, err := Parse("PLAN.md", []byte("---\ntasks: ["+tasks+"]\n---\n"))
		if err != nil || len(plan) == 0 {
			t.Fatalf("%s: no tasks were read: %v", tasks, err)
		}
		got := strings.Join(plan.Problems(anyPath), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", tasks, got, want)
		}
	}
}
