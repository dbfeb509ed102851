package gates_test

import (
	"fmt"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/workflow"
)

func ExampleJudge() {
	facts := &gates.Facts{Workflow: &workflow.State{}, Contradictions: []string{"two files name different modes"}}
	gate := gates.Judge(facts, "interaction-policy")
	fmt.Println(gate.State, gate.Blocking, gate.Detail)
	// Output: FAIL true two files name different modes
}
