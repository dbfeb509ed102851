package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// goTree makes a repository of the Go source tree, with a check that takes no time.
const goTree = `cp -R "$(go env GOROOT)/src/." . && chmod -R u+w . && git init -q
	echo 'checks: {test: {run: "grep -q mended strings/strings.go", tests: false}}' > project.manifest.yml
	zl init && git add -A && git -c gc.auto=0 commit -qm start && git gc -q
	sleep 2; git status # until the index is older than its files, git rereads them all
`

const startFix = "zl debug 'mend strings' --intent fix --source user-message --accept-completion\n"

// verdict starts a workflow, and judges a proven, uncommitted fix.
func verdict(f folder) {
	f.sh(goTree)
	status := f.cpu("git", "status", "--porcelain")
	compare("CPU of workflow run / git status, on the Go source tree", 6, 21, func() time.Duration {
		defer f.sh("git clean -fdq .planning && rm .planning/local/checkout.json")
		return f.run("", "zl", "workflow", "run", "debug", "mend strings", "--intent", "fix", "--source", "user-message").cpu
	}, status)
	f.sh(startFix + `echo '// mended' >> strings/strings.go && zl check`)
	compare("CPU of completion-check / git status, on the Go source tree", 2.5, 41, f.cpu("zl", "completion-check"), status)
}

// codeMap builds the map of the Go source tree, and updates it.
func codeMap(f folder) {
	f.sh(goTree + `git ls-files '*.go' | grep -v testdata/ > ../mapped`)
	var peak int64
	compare("CPU of the first graph build / gofmt -l on the same files", 0.5, 3, func() time.Duration {
		f.sh("rm -rf .planning/local/codemap .planning/graphs")
		build := f.run("", "zl", "graph", "build")
		peak = max(peak, build.peak)
		return build.cpu
	}, f.cpu("sh", "-c", "xargs gofmt -l < ../mapped"))
	fmt.Printf("memory of the first graph build: %d MiB\n", peak>>20)
	compare("CPU of graph impact after an edit to strings / git status", 5, 21, func() time.Duration {
		f.sh("echo '// edited' >> strings/strings.go")
		return f.run("", "zl", "graph", "impact").cpu
	}, f.cpu("git", "status", "--porcelain"))
}

// replays fixes one package of twenty and adds a test for it. No test does any
// work, which is the hardest case: all that the suite costs is building it.
func replays(f folder) {
	f.sh(`printf 'module bench\n\ngo 1.22\n' > go.mod
		for i in $(seq 20); do
			mkdir p$i
			printf 'package p\n\nfunc Limit() int { return 1 }\n' > p$i/p.go
			printf 'package p\n\nimport "testing"\n\nfunc TestPositive(t *testing.T) {\n\tif Limit() < 1 {\n\t\tt.Fail()\n\t}\n}\n' > p$i/p_test.go
		done
		git init -q && zl init && git add -A && git commit -qm start && go test ./...`)
	round, suite := 1, time.Duration(0)
	// Each edit is new, so that neither zl nor Go has its result cached.
	edit := func() {
		round++
		f.sh(fmt.Sprintf(`git checkout -q p1
			printf 'package p\n\nfunc Limit() int { return %[1]d }\n' > p1/p.go
			printf '\nfunc TestLimit(t *testing.T) {\n\tif Limit() != %[1]d {\n\t\tt.Fail()\n\t}\n}\n' >> p1/p_test.go`, round))
	}
	runSuite := func() time.Duration {
		edit()
		suite = f.run("", "go", "test", "-count=1", "./...").wall
		return suite
	}
	proveFix := func() time.Duration {
		edit()
		return f.run("", "zl", "check", "--intent", "fix", "--strict").wall
	}
	compare("time that the replays add to zl check / the suite's own, 1 package of 20", 0.5, 31, func() time.Duration {
		edit()
		f.sh("git checkout -q p1/p_test.go") // with no test changed and no fix intent, nothing is replayed
		unreplayed := f.run("", "zl", "check").wall
		return proveFix() - unreplayed
	}, runSuite)
	compare("time that all of zl check adds to that fix / the suite's own", 0.5, 31, func() time.Duration {
		runSuite()
		return proveFix() - suite
	}, func() time.Duration { return suite })
}

// hooks times the decision that precedes every tool call, and zl's start-up.
func hooks(f folder) {
	f.sh(`printf 'module empty\n\ngo 1.22\n' > go.mod; printf 'package main\n\nfunc main() {}\n' > main.go; go build -o ../empty .
		mkdir -p .planning/rules; printf -- '---\npattern: TODO\naction: block\n---\n' > .planning/rules/todo.md; echo ignored/ > .gitignore
		git init -q && zl init && git add -A && git commit -qm start
		zl debug why --source user-message --id w`)
	version := f.cpu("zl", "--version")
	compare("CPU of zl --version / an empty Go program", 12, 201, version, f.cpu("../empty"))
	measure := func(when string) {
		for _, call := range [][2]string{{"a command", `"Bash", "tool_input": {"command": "go test ./... && git push"}`},
			{"a refused edit", `"Write", "tool_input": {"file_path": "main.go", "content": "package main"}`}} {
			payload := fmt.Sprintf(`{"cwd": %q, "tool_name": %s}`, f, call[1])
			compare("CPU of pre-tool / zl --version, "+call[0]+when, 1.5, 201, func() time.Duration { return f.run(payload, "zl", "hook", "claude-code", "pre-tool").cpu }, version)
		}
	}
	measure("")
	f.sh(`mkdir ignored; (cd ignored; seq 100000 | xargs touch)
		for i in $(seq 1000); do cp -R .planning/workflows/w .planning/workflows/past-$i; done`)
	measure(", in a crowded project")
}

// documents searches and traces 1,000 documents in a repository made from the Go source tree, and then indexes 10,000.
func documents(f folder) {
	f.sh(`mkdir big small tree; cd tree; cp -R "$(go env GOROOT)/src/." . && chmod -R u+w .`)
	tree, small, big := f+"/tree", f+"/small", f+"/big"
	prose := strings.Fields(string(must(os.ReadFile(string(tree) + "/cmd/go/alldocs.go"))))
	for dir, count := range map[folder]int{tree: 1000, small: 1000, big: 10000} {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range count {
			text := fmt.Sprintf("# Rule %d\n\nREQ-%d: ", i, i)
			for range 8 {
				from := random.IntN(len(prose) - 50)
				text += strings.ReplaceAll(strings.Join(prose[from:from+50], " "), "// ", "") + "\n\n"
			}
			name := fmt.Sprintf("%s/docs/%d/%d.md", dir, i/100, i)
			check(os.MkdirAll(filepath.Dir(name), 0o755))
			check(os.WriteFile(name, []byte(text), 0o644))
		}
		dir.sh(`git init -q && zl init`)
	}
	tree.sh(`git add -A && git -c gc.auto=0 commit -qm start && git gc -q; sleep 2; git status; zl docs sync; zl trace build`)
	status := tree.cpu("git", "status", "--porcelain")
	compare("CPU of docs query / git status, 1,000 documents", 2, 21, tree.cpu("zl", "docs", "query", "how is the module cache verified"), status)
	compare("CPU of docs sync with no change / git status", 2, 21, tree.cpu("zl", "docs", "sync"), status)
	compare("CPU of trace build / git status", 20, 5, tree.cpu("zl", "trace", "build"), status)
	few, many := small.run("", "zl", "docs", "sync"), big.run("", "zl", "docs", "sync")
	compare("CPU of the first sync, 10,000 documents / 1,000", 12, 1, func() time.Duration { return many.cpu }, func() time.Duration { return few.cpu })
	fmt.Printf("memory of the first sync of 10,000 documents: %d MiB\n", many.peak>>20)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
