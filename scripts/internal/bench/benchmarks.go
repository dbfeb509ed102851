package main

import (
	"fmt"
	"time"
)

// verdict judges a proven, uncommitted fix in a repository made from the Go source tree.
func verdict(f folder) {
	f.sh(`cp -R "$(go env GOROOT)/src/." . && chmod -R u+w . && git init -q
		echo 'checks: {test: {run: "grep -q mended strings/strings.go", tests: false}}' > project.manifest.yml
		zl init && git add -A && git -c gc.auto=0 commit -qm start && git gc -q
		sleep 2; git status # until the index is older than its files, git rereads them all
		zl debug 'mend strings' --intent fix --source user-message --accept-completion
		echo '// mended' >> strings/strings.go && zl check`)
	status := f.cpu("git", "status", "--porcelain")
	compare("CPU of completion-check / git status, on the Go source tree", 3, 31, f.cpu("zl", "completion-check"), status)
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
	compare("time that zl check adds to a fix / the suite's own, 1 package of 20", 0.5, 7, func() time.Duration {
		edit()
		suite = f.run("", "go", "test", "-count=1", "./...").wall
		edit()
		return f.run("", "zl", "check", "--intent", "fix", "--strict").wall - suite
	}, func() time.Duration { return suite })
}
