package schemas_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/zl/zl/schemas"
)

func ExampleValidate() {
	var manifest any
	if err := json.Unmarshal([]byte(`{"gates": {"tests": "sometimes"}}`), &manifest); err != nil {
		log.Fatal(err)
	}
	problems, err := schemas.Validate("manifest", manifest)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(problems), "problem")
	// Output: 1 problem
}
