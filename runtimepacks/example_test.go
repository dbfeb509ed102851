package runtimepacks_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/zl/zl/runtimepacks"
)

func ExampleRuntime_Read() {
	claudeCode, _ := runtimepacks.Named("claude-code")
	payload := `{"tool_name": "Bash", "tool_input": {"command": "git push"}}`
	call, err := claudeCode.Read(runtimepacks.PreTool, strings.NewReader(payload))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(call.Command)
	// Output: git push
}
