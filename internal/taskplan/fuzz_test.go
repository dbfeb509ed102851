package taskplan

import "testing"

func FuzzParse(f *testing.F) {
	f.Add(`# Plan
---
tasks:
  - {id: a, files: ['src/{a,b}/*.go'], check: test}
  - {id: b, needs: a, files: src/**}
---
`)
	f.Fuzz(func(t *testing.T, source string) {
		plan, err := Parse("PLAN.md", []byte(source))
		if err != nil {
			return
		}
		plan.Mermaid() // any plan can be drawn without a panic
		valid := len(plan.Problems(anyPath)) == 0
		if valid && len(plan.order()) != len(plan) {
			t.Errorf("a valid plan has the waves %v", plan.Waves())
		}
	})
}
