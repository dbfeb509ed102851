package planning_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/zl/zl/planning"
)

func ExampleParseSettings() {
	files := fstest.MapFS{planning.ManifestFile: {Data: []byte("checks: {test: {run: go test ./...}}")}}
	settings, err := planning.ParseSettings(files.ReadFile)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Policy.Checks["test"].Run)
	// Output: go test ./...
}
