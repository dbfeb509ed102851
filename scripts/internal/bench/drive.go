package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// jobs drives four independent tasks, whose agents wait for three seconds and write one file.
func jobs(f folder) {
	f.write("project.manifest.yml", "checks: {test: {run: 'true', tests: false}}\n")
	const tasks = "tasks: [{id: a, title: A}, {id: b, title: B}, {id: c, title: C}, {id: d, title: D}]"
	f.write("plan.md", "---\n"+tasks+"\n---\nFour parts, in any order.\n")
	f.sh("git init -q && zl init && git add -A && git commit -qm start")
	check(os.Setenv("XDG_STATE_HOME", filepath.Dir(string(f))))
	drive := func(jobs string) measurement {
		return func() time.Duration {
			return f.run("zl", "drive", "add the parts", "--plan", "plan.md", "--jobs", jobs, "--command", "sleep 3; echo x > $ZL_TASK.sh").wall
		}
	}
	compare(comparison{
		what:      "time of four tasks with --jobs 4 / --jobs 1",
		target:    0.5,
		rounds:    3,
		subject:   drive("4"),
		reference: drive("1"),
	})
}

// checkpoints compares a check with one that cannot keep a checkpoint, because a file lies where their folder would be.
func checkpoints(f folder) {
	const store = ".planning/local/checkpoints"
	f.makeGoTreeProject()
	f.sh(startFix)
	edits := 0
	checkAfterEdit := func() time.Duration {
		edits++
		f.sh(fmt.Sprintf("git checkout -q strings && echo '// mended %d' >> strings/strings.go", edits))
		return f.run("zl", "check").wall
	}
	checkAfterEdit()
	before := f.sizeOf(store)
	checkAfterEdit()
	fmt.Printf("size of a checkpoint after a one-line edit in the Go source tree: %d bytes (target 5,120)\n", f.sizeOf(store)-before)
	compare(comparison{
		what:    "time of zl check with a checkpoint / without, on the Go source tree",
		target:  1.1,
		rounds:  21,
		subject: checkAfterEdit,
		reference: func() time.Duration {
			f.sh("mv " + store + " ../kept && touch " + store)
			defer f.sh("rm " + store + " && mv ../kept " + store)
			return checkAfterEdit()
		},
	})
}

func (f folder) sizeOf(dir string) int64 {
	var size int64
	check(filepath.Walk(f.path(dir), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}
