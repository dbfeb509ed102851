package taskplan

import (
	"slices"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("# Plan\n---\ntasks:\n  - {id: a, files: ['src/{a,b}/*.go'], check: test}\n  - {id: b, needs: a, files: src/**}\n---\n")
	f.Fuzz(func(t *testing.T, source string) {
		plan, _ := Parse("PLAN.md", []byte(source))
		if plan.Mermaid(); len(plan.Problems(anyPath)) == 0 && len(slices.Concat(plan.Waves()...)) != len(plan) {
			t.Errorf("a valid plan has the waves %v", plan.Waves())
		}
	})
}
