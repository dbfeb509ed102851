package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// withHistory makes a small project with so many completed and committed workflows.
func withHistory(parent folder, count int) folder {
	f := parent.mkdir(strconv.Itoa(count))
	for i := 1; i <= 100; i++ {
		f.write(fmt.Sprintf("strings/%d.go", i), fmt.Sprintf("package strings // %d\n", i))
	}
	f.write("strings/strings.go", "")
	f.sh("git init -q")
	f.sh(declareQuickCheck)
	f.sh("zl init && git add -A && git commit -qm start")
	f.sh("zl debug mend --intent fix --source user-message --accept-completion --id first")
	f.sh("echo '// mended' >> strings/strings.go && zl check && zl workflow complete")
	copyWorkflow(f, "first", count-1)
	f.commitAndSettle("history")
	return f
}

// copyWorkflow stores a workflow's events again under new ids, each an hour before the last. Running zl so often would take too long.
func copyWorkflow(f folder, id string, copies int) {
	store, err := planning.Find(string(f))
	check(err)
	original, err := workflow.Open(store, id)
	check(err)
	for i := 1; i <= copies; i++ {
		at := original.CreatedAt.Add(-time.Duration(i) * time.Hour)
		w, err := workflow.Create(store, fmt.Sprintf("debug-mend-%06d", i), &original.Started, at)
		check(err)
		for _, entry := range original.History[1:] {
			check(w.Add(at, entry.Event))
		}
		check(w.Save())
	}
}

// history compares a project that has 10,000 completed workflows with one that has 10.
func history(f folder) {
	few := withHistory(f, 10)
	many := withHistory(f, 10000)
	compareBoth := func(what string, measure func(folder) time.Duration) {
		compare(comparison{
			what:      "CPU with 10,000 workflows / with 10: " + what,
			target:    1.5,
			rounds:    31,
			subject:   func() time.Duration { return measure(many) },
			reference: func() time.Duration { return measure(few) },
		})
	}
	judge := func(project folder) time.Duration {
		return project.run("zl", "completion-check").cpu
	}

	compareBoth("completion-check, none active", judge)
	compareBoth("completion-check, none active, without this checkout's notes", func(project folder) time.Duration {
		project.sh("rm -f .planning/local/checkout.json")
		return judge(project)
	})
	for _, project := range []folder{few, many} {
		project.sh(startFix)
		project.sh("echo '// mended on a branch' >> strings/strings.go && zl check && zl workflow complete")
		project.commitAndSettle("branch")
	}
	compareBoth("completion-check --base", func(project folder) time.Duration {
		return project.run("zl", "completion-check", "--base", "HEAD~1").cpu
	})
	compareBoth("workflow list", func(project folder) time.Duration { return project.run("zl", "workflow", "list").cpu })
	compareBoth("completion-check as a clone's first call", func(project folder) time.Duration {
		project.sh("rm -f .planning/local/checkout.json .planning/local/ended.tsv")
		return judge(project)
	})
	compareBoth("workflow run", func(project folder) time.Duration {
		start := project.startWorkflow()
		project.sh("zl workflow abandon --source user-message --request stop")
		return start.cpu
	})

	for _, project := range []folder{few, many} {
		project.sh(startFix)
		project.sh("echo '// mended again' >> strings/strings.go && zl check")
	}
	compareBoth("completion-check", judge)

	const fields = `"prompt": "go on", "tool_name": "Bash", "tool_input": {"command": "go test ./..."}`
	for _, event := range []string{"session-start", "prompt", "pre-tool", "stop"} {
		compareBoth(event, func(project folder) time.Duration { return project.hook(event, fields) })
	}
}
