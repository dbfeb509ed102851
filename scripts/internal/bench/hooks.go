package main

import (
	"fmt"
	"time"
)

// hooks times the decision that precedes every tool call, and zl's start-up.
func hooks(f folder) {
	f.write("go.mod", "module empty\n\ngo 1.22\n")
	f.write("main.go", "package main\n\nfunc main() {}\n")
	f.write(".planning/rules/todo.md", "---\npattern: TODO\naction: block\n---\n")
	f.write(".gitignore", "ignored/\n")
	f.sh("go build -o ../empty .")
	f.sh("git init -q && zl init && git add -A && git commit -qm start")
	f.sh("zl debug why --source user-message --id w")

	compare(comparison{
		what:      "CPU of zl --version / an empty Go program",
		target:    12,
		rounds:    201,
		subject:   f.cpu("zl", "--version"),
		reference: f.cpu("../empty"),
	})
	comparePreTool(f, "")

	f.mkdir("ignored").sh("seq 100000 | xargs touch")
	f.sh("for i in $(seq 1000); do cp -R .planning/workflows/w .planning/workflows/past-$i; done")
	comparePreTool(f, ", in a crowded project")
}

func comparePreTool(f folder, where string) {
	calls := []struct {
		what   string
		fields string
	}{
		{what: "a command", fields: `"tool_name": "Bash", "tool_input": {"command": "go test ./... && git push"}`},
		{what: "a refused edit", fields: `"tool_name": "Write", "tool_input": {"file_path": "main.go", "content": "package main"}`},
	}
	for _, call := range calls {
		compare(comparison{
			what:      "CPU of pre-tool / zl --version, " + call.what + where,
			target:    1.5,
			rounds:    201,
			subject:   func() time.Duration { return f.hook("pre-tool", call.fields) },
			reference: f.cpu("zl", "--version"),
		})
	}
}

// hook returns the CPU time of Claude Code's hook, given the payload's fields besides the folder.
func (f folder) hook(event, fields string) time.Duration {
	payload := fmt.Sprintf(`{"cwd": %q, %s}`, f, fields)
	return f.runWithInput(payload, "zl", "hook", "claude-code", event).cpu
}
