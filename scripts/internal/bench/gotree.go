package main

import (
	"fmt"
	"time"
)

// The benchmarks in this file run in a repository made from the Go source tree.

// Scripts that several benchmarks share.
const (
	copyGoTree = `cp -R "$(go env GOROOT)/src/." . && chmod -R u+w .`

	// declareQuickCheck declares a check that takes no time, and passes once strings.go is mended.
	declareQuickCheck = `echo 'checks: {test: {run: "grep -q mended strings/strings.go", tests: false}}' > project.manifest.yml`

	startFix = "zl debug 'mend strings' --intent fix --source user-message --accept-completion"
)

// commitAndSettle commits everything, and leaves git with no work of its own to add to a figure.
func (f folder) commitAndSettle(message string) {
	f.sh("git add -A && git -c gc.auto=0 commit -qm " + message + " && git gc -q")
	f.sh("sleep 2; git status") // until the index is newer than its files, git rereads them all
}

func (f folder) makeGoTreeProject() {
	f.sh(copyGoTree)
	f.sh("git init -q")
	f.sh(declareQuickCheck)
	f.sh("zl init")
	f.commitAndSettle("start")
}

func (f folder) gitStatus() measurement {
	return f.cpu("git", "status", "--porcelain")
}

func (f folder) startWorkflow() cost {
	return f.run("zl", "workflow", "run", "debug", "mend strings", "--intent", "fix", "--source", "user-message")
}

// verdict starts a workflow, and judges a proven, uncommitted fix.
func verdict(f folder) {
	f.makeGoTreeProject()
	compare(comparison{
		what:   "CPU of workflow run / git status, on the Go source tree",
		target: 3,
		rounds: 21,
		subject: func() time.Duration {
			start := f.startWorkflow()
			f.sh("git clean -fdq .planning && rm .planning/local/checkout.json")
			return start.cpu
		},
		reference: f.gitStatus(),
	})

	f.sh(startFix)
	f.sh("echo '// mended' >> strings/strings.go && zl check")
	compare(comparison{
		what:      "CPU of completion-check / git status, on the Go source tree",
		target:    2,
		rounds:    41,
		subject:   f.cpu("zl", "completion-check"),
		reference: f.gitStatus(),
	})
}

// codeMap builds the map of the Go source tree, and updates it.
func codeMap(f folder) {
	f.makeGoTreeProject()
	f.sh("git ls-files '*.go' | grep -v testdata/ > ../mapped")
	var peakBytes int64
	compare(comparison{
		what:   "CPU of the first graph build / gofmt -l on the same files",
		target: 0.5,
		rounds: 3,
		subject: func() time.Duration {
			f.sh("rm -rf .planning/local/codemap .planning/graphs")
			build := f.run("zl", "graph", "build")
			peakBytes = max(peakBytes, build.peakBytes)
			return build.cpu
		},
		reference: f.cpu("sh", "-c", "xargs gofmt -l < ../mapped"),
	})
	fmt.Printf("memory of the first graph build: %d MiB\n", peakBytes>>20)

	compare(comparison{
		what:   "CPU of graph impact after an edit to strings / git status",
		target: 5,
		rounds: 21,
		subject: func() time.Duration {
			f.sh("echo '// edited' >> strings/strings.go")
			return f.run("zl", "graph", "impact").cpu
		},
		reference: f.gitStatus(),
	})
}
