package main

import (
	"fmt"
	"time"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// withHistory makes a small project with so many completed and committed workflows. All but the first are its events under another id.
func withHistory(parent folder, count int) folder {
	parent.sh(fmt.Sprint("mkdir ", count))
	f := folder(fmt.Sprint(parent, "/", count))
	f.sh(`mkdir strings; for i in $(seq 100); do echo "package strings // $i" > strings/$i.go; done; touch strings/strings.go; git init -q
		echo 'checks: {test: {run: "grep -q mended strings/strings.go", tests: false}}' > project.manifest.yml
		zl init && git add -A && git commit -qm start
		zl debug mend --intent fix --source user-message --accept-completion --id first
		echo '// mended' >> strings/strings.go && zl check && zl workflow complete`)
	store := must(planning.Find(string(f)))
	first := must(workflow.Open(store, "first"))
	for i := 1; i < count; i++ {
		at := first.CreatedAt.Add(-time.Duration(i) * time.Hour)
		w := must(workflow.Create(store, workflow.NewID("debug mend"), &first.Started, at))
		for _, entry := range first.History[1:] {
			check(w.Add(at, entry.Event))
		}
		check(w.Save())
	}
	f.sh(`git add -A && git -c gc.auto=0 commit -qm history && git gc -q; sleep 2; git status`)
	return f
}

// history compares a project that has 10,000 completed workflows with one that has 10.
func history(f folder) {
	few, many := withHistory(f, 10), withHistory(f, 10000)
	measure := func(what string, run func(folder) time.Duration) {
		compare("CPU with 10,000 workflows / with 10: "+what, 1.5, 31, func() time.Duration { return run(many) }, func() time.Duration { return run(few) })
	}
	judge := func(f folder) time.Duration { return f.run("", "zl", "completion-check").cpu }
	measure("completion-check, none active", judge)
	measure("completion-check, none active, without this checkout's notes", func(f folder) time.Duration {
		f.sh("rm -f .planning/local/checkout.json")
		return judge(f)
	})
	measure("workflow run", func(f folder) time.Duration {
		defer f.sh("zl workflow abandon --source user-message --request stop")
		return f.run("", "zl", "workflow", "run", "debug", "mend strings", "--intent", "fix", "--source", "user-message").cpu
	})
	for _, f := range []folder{few, many} {
		f.sh(startFix + `echo '// mended again' >> strings/strings.go && zl check`)
	}
	measure("completion-check", judge)
	for _, event := range []string{"session-start", "prompt", "pre-tool", "stop"} {
		measure(event, func(f folder) time.Duration {
			payload := fmt.Sprintf(`{"cwd": %q, "prompt": "go on", "tool_name": "Bash", "tool_input": {"command": "go test ./..."}}`, f)
			return f.run(payload, "zl", "hook", "claude-code", event).cpu
		})
	}
}
