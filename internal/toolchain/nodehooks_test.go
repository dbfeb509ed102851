package toolchain

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// nodeRunner says how the same tests are written and run for one runner.
type nodeRunner struct {
	name    string
	program string
	// call runs the files that follow it, and bail makes it stop at a failure.
	call, bail string
	// header declares it and, if the runner has snapshots, snapshot.
	header string
}

var nodeRunnersToTry = []nodeRunner{
	{
		name: "vitest", program: ".bin/vitest", call: "vitest run", bail: "--bail=1",
		header: `import { it, expect } from "vitest"; const snapshot = (t, value) => expect(value).toMatchSnapshot();`,
	},
	{
		name: "jest", program: ".bin/jest", call: "jest", bail: "--bail",
		header: `const snapshot = (value) => expect(value).toMatchSnapshot();`,
	},
	{name: "mocha", program: ".bin/mocha", call: "mocha", bail: "--bail"},
	{
		name: "ava", program: ".bin/ava", call: "ava --serial", bail: "--fail-fast",
		header: `import it from "ava"; const snapshot = (t, value) => t.snapshot(value);`,
	},
	{
		name: "bun", program: "@oven/bun-*/bin/bun", call: "bun test", bail: "--bail=1",
		header: `import { it, expect } from "bun:test"; const snapshot = (value) => expect(value).toMatchSnapshot();`,
	},
	{name: "node", call: "node --test", header: `import { it } from "node:test";`},
}

// open writes the files of testdata/hidden-node.txtar as the runner wants them, and puts the runner on PATH.
func (r nodeRunner) open(t *testing.T) (sample, string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	s := openProject(t, "hidden-node", `node --version && ls "$ZL_NPM_PACKAGES"/`+r.program)
	link := `ln -s "$ZL_NPM_PACKAGES" node_modules && mkdir bin && ln -s "$(ls "$ZL_NPM_PACKAGES"/` + r.program + ` | head -n 1)" bin/`
	if r.program != "" {
		if out, err := s.shell(t, link); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	// Only some runners pass an argument to a test. The others would wait for it to be called.
	argument, pass, kind := "", "", "commonjs"
	if r.name == "ava" || r.name == "vitest" {
		argument = "t"
	}
	if r.name == "ava" {
		pass = "t.pass();"
	}
	header := r.header
	if strings.HasPrefix(header, "import") {
		kind = "module"
		header += ` import { createRequire } from "node:module"; const require = createRequire(import.meta.url);`
	}
	fill := strings.NewReplacer(
		"HEADER", header, "(T, ", strings.Replace("("+argument+", ", "(, ", "(", 1), "(T)", "("+argument+")",
		"PASS", pass, "KIND", kind, "CALL", r.call,
	)
	for _, name := range s.project.Files.Paths() {
		name = filepath.Join(s.project.Dir, name)
		if err := os.WriteFile(name, []byte(fill.Replace(readText(name))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return s, filepath.Join(s.project.Dir, "bin")
}

func (r nodeRunner) run(t *testing.T, s sample, bin, words string) finishedRun {
	request := testRequest(t, s.project, r.call+" "+words)
	request.Env = withoutVariables(request.Env, "CI").Prepend("PATH", bin)
	return runPlan(t, All(), request)
}

func TestHowJavaScriptRunsEnd(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, runner := range nodeRunnersToTry {
		t.Run(runner.name, func(t *testing.T) {
			t.Parallel()
			s, bin := runner.open(t)
			run := func(words string) finishedRun { return runner.run(t, s, bin, words) }

			files, want := "nested.test.js", "starts a runner:passed"
			if strings.Contains(runner.header, "snapshot") {
				files, want = files+" snapshot.test.js", "has no snapshot:failed "+want
			}
			if whole := run(files); whole.summary() != want || whole.report.Flaw() != "" {
				t.Errorf("tests %q in %+v, want a whole run with %q\n%s", whole.summary(), whole.report, want, whole.output)
			}
			if out, _ := s.shell(t, "find . -name '*.snap' -size +0"); len(out) > 0 {
				t.Errorf("a snapshot was written: %s", out)
			}

			if hung := run("hangs.test.js"); !strings.Contains(hung.summary(), "hangs:unfinished") {
				t.Errorf("tests %q, want the one that hangs\n%s", hung.summary(), hung.output)
			}

			cutShort := []string{"exits.test.js"}
			if runner.bail != "" {
				cutShort = append(cutShort, "only.test.js", runner.bail+" fails.test.js")
			}
			for _, words := range cutShort {
				if got := run(words); !cannotBeExcused(got) {
					t.Errorf("%s: tests %q look like a whole run\n%s", words, got.summary(), got.output)
				}
			}
		})
	}
}

// cannotBeExcused reports whether a run fails even if its failing tests are known to fail.
func cannotBeExcused(run finishedRun) bool {
	return run.report != nil && (run.report.Flaw() != "" || strings.Contains(run.summary(), ".test.js:"))
}

func TestFileOfNodeTestsRunAsScript(t *testing.T) {
	t.Parallel()
	s, _ := nodeRunnersToTry[len(nodeRunnersToTry)-1].open(t)
	checkEndings(t, s, []endingCase{
		{command: "node fails.test.js", tests: "after:passed fails:failed"},
		{command: "node exits.test.js", tests: "", flaw: "ended exits.test.js before its tests did"},
	})
}
