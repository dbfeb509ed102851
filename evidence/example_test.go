package evidence_test

import (
	"fmt"

	"github.com/zl/zl/evidence"
)

func ExampleRun_OK() {
	cutShort := evidence.Run{Check: "test", Reported: true, Passed: 3, Problem: "the suite exited before its last test"}
	fmt.Println(cutShort.ExitCode, cutShort.OK())
	// Output: 0 false
}
