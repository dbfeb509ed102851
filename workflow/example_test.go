package workflow_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

func ExampleOpen() {
	store := projectWithAWorkflow()
	defer os.RemoveAll(store.Root())

	w, err := workflow.Open(store, "limit")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(w.Kind, w.Status, "-", w.Request)
	// Output: debug running - refunds over the limit pass
}

func projectWithAWorkflow() *planning.Store {
	dir, err := os.MkdirTemp("", "shop")
	if err != nil {
		log.Fatal(err)
	}
	store, err := planning.At(dir)
	if err != nil {
		log.Fatal(err)
	}
	w, err := workflow.Create(store, "limit", &workflow.Started{Kind: "debug", Request: "refunds over the limit pass"}, time.Time{})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Save(); err != nil {
		log.Fatal(err)
	}
	return store
}
