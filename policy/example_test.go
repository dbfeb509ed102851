package policy_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

func snapshotOf(manifest string) policy.Snapshot {
	files := fstest.MapFS{planning.ManifestFile: {Data: []byte(manifest)}}
	settings, err := planning.ParseSettings(files.ReadFile)
	if err != nil {
		log.Fatal(err)
	}
	return policy.NewSnapshot(settings.Policy, nil)
}

func ExampleDiff() {
	before := snapshotOf("gates: {tests: block}")
	after := snapshotOf("gates: {tests: warn}")
	for _, difference := range policy.Diff(before, after) {
		fmt.Println(difference.Path, "loosens:", difference.Loosens)
	}
	// Output: gates.tests loosens: true
}
