package main

import (
	"fmt"
	"log"
	"os/exec"
	"strings"
	"time"
)

// measuredProject has ten test files, each of which calls a changed function 20,000 times between other work.
type measuredProject struct {
	language, program, command string
	// source has a verb for a number that changes in each round, and test has one for the file's number.
	sourceFile, source string
	testFile, test     string
}

var measuredProjects = []measuredProject{
	{
		language: "Go", program: "go", command: "go test ./...",
		sourceFile: "fee.go",
		source:     "package bench\n\nfunc Fee(n int) int {\n\treturn n + %d\n}\n",
		testFile:   "fee%d_test.go",
		test: "package bench\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\nfunc TestFee%d(t *testing.T) {\n" +
			"\tfor n := 0; n < 20000; n++ {\n\t\tif fmt.Sprint(Fee(n), []int{n, n}) == \"\" {\n\t\t\tt.Fail()\n\t\t}\n\t}\n}\n",
	},
	{
		language: "Python", program: "python3", command: "python3 -m unittest",
		sourceFile: "fee.py",
		source:     "def fee(n):\n    return n + %d\n",
		testFile:   "test_fee%d.py",
		test: "import json, unittest\nfrom fee import fee\n\nclass Fee%d(unittest.TestCase):\n    def test(self):\n" +
			"        for n in range(20000):\n            self.assertTrue(json.dumps([fee(n), n]))\n",
	},
	{
		language: "JavaScript", program: "node", command: "node --test",
		sourceFile: "fee.js",
		source:     "exports.fee = (n) => {\n  return n + %d;\n};\n",
		testFile:   "fee%d.test.js",
		test: "const assert = require('node:assert');\nconst { fee } = require('./fee.js');\n\nrequire('node:test')('fee %d', () => {\n" +
			"  for (let n = 0; n < 20000; n++) assert.ok(JSON.stringify([fee(n), n]));\n});\n",
	},
	{
		language: "Jest", program: "jest", command: "jest --runInBand --config {}",
		sourceFile: "fee.js",
		source:     "exports.fee = (n) => {\n  return n + %d;\n};\n",
		testFile:   "fee%d.test.js",
		test: "const assert = require('node:assert');\nconst { fee } = require('./fee.js');\n\ntest('fee %d', () => {\n" +
			"  for (let n = 0; n < 20000; n++) assert.ok(JSON.stringify([fee(n), n]));\n});\n",
	},
}

// checkAfterEdit sets the project up with a level for the coverage gate. Each edit is new, so that nothing is cached.
func (p measuredProject) checkAfterEdit(f folder, level string) measurement {
	f.write("go.mod", "module bench\n\ngo 1.21\n")
	f.write("project.manifest.yml", fmt.Sprintf("checks: {test: {run: %q}}\ngates: {coverage: %s}\n", p.command, level))
	f.write(p.sourceFile, fmt.Sprintf(p.source, 0))
	for i := range 10 {
		f.write(fmt.Sprintf(p.testFile, i), fmt.Sprintf(p.test, i))
	}
	f.sh("git init -q && git add -A && git commit -qm start")
	round := 0
	return func() time.Duration {
		round++
		f.write(p.sourceFile, fmt.Sprintf(p.source, round))
		return f.run("zl", "check").wall
	}
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		fmt.Printf("skipped: %s is not on PATH\n", program)
	}
	return err == nil
}

func coverage(f folder) {
	for _, p := range measuredProjects {
		if !isInstalled(p.program) {
			continue
		}
		compare(comparison{
			what:   "time of zl check with coverage / without, " + p.language,
			target: 1.25,
			rounds: 11,
			// With block, the check fails unless the line was really measured.
			subject:   p.checkAfterEdit(f.mkdir(p.language+"-on"), "block"),
			reference: p.checkAfterEdit(f.mkdir(p.language+"-off"), "off"),
		})
	}
}

// The change that is mutated is three such functions, of ten lines each. The verbs are a function's number and the round.
const (
	mutatedFunction = `
func Net%[1]d(amount, count int) int {
	if amount > 1000 && count > 1 {
		amount = amount - count*%[2]d
	}
	if amount < 0 {
		return 0
	}
	return amount + count
}
`
	mutatedTest = `
func TestNet%[1]d(t *testing.T) {
	if Net%[1]d(90000, 2) != 90002-2*%[2]d || Net%[1]d(-1, 1) != 0 || Net%[1]d(1000, 2) != 1002 {
		t.Fail()
	}
}
`
)

func mutation(f folder) {
	if !isInstalled("gremlins") {
		return
	}
	f.write("go.mod", "module bench\n\ngo 1.21\n")
	f.write("net.go", "package bench\n")
	f.write("net_test.go", "package bench\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n")
	f.sh("git init -q && git add -A && git commit -qm start")
	round := 1
	afterChange := func(proof string, args ...string) measurement {
		return func() time.Duration {
			round++
			f.sh("git checkout -q .")
			for i := range 3 {
				f.sh(fmt.Sprintf("printf %%s '%s' >>net.go", fmt.Sprintf(mutatedFunction, i, round)))
				f.sh(fmt.Sprintf("printf %%s '%s' >>net_test.go", fmt.Sprintf(mutatedTest, i, round)))
			}
			result := f.run(args...)
			if !strings.Contains(result.output, proof) {
				log.Fatalf("%v tried no mutant:\n%s", args, result.output)
			}
			return result.wall
		}
	}
	compare(comparison{
		what:      "time of zl check --mutate / gremlins --diff, 30 changed lines of Go",
		target:    1,
		rounds:    5,
		subject:   afterChange("mutant of net.go", "zl", "check", "--mutate"),
		reference: afterChange("KILLED", "gremlins", "unleash", "--diff", "HEAD", "--timeout-coefficient", "20"),
	})
}
