package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

var (
	cargoError    = text.Pattern(`(?m)^error(\[E\d+\])?:`)
	rustSummary   = text.Pattern(`test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured`)
	rustListed    = text.Pattern(`(?m)^(.+): (?:test|benchmark|bench)$`)
	rustResult    = text.Pattern(`(?m)^test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. (ok|FAILED|ignored)\b`)
	rustOutput    = text.Pattern(`(?m)^---- (.+) stdout ----$`)
	rustHeader    = text.Pattern(`(?m)^running (\d+) tests?$`)
	rustDocTest   = text.Pattern(`^(.+?) - (.*?) ?\(line (\d+)\)$`)
	nextestNotRun = text.Pattern(`(?m)^warning: \d+/\d+ tests? (was|were) not run`)
	rustNotFound  = text.Pattern(`error\[E0(405|412|422|425|432|433|599|609)\]`)
)

func readCargoCall(into *report.Report, call *recordedCall) error {
	if call.has("nextest") {
		return readNextest(into, call)
	}
	parts := call.matching("*/package")
	var tests []report.Test
	for _, file := range parts {
		part := filepath.Dir(file)
		read := readRustBinary
		if strings.HasPrefix(part, "doc.") {
			read = readRustDocTests
		}
		found, err := read(call, part)
		if err != nil {
			into.MarkIncomplete(err.Error())
		}
		tests = append(tests, found...)
	}
	slices.SortStableFunc(tests, func(a, b report.Test) int { return cmp.Compare(a.ID, b.ID) })
	for _, test := range tests {
		if test.Unfinished {
			into.AddUnfinished(test)
		} else {
			into.Add(test)
		}
	}

	exit := call.value("exit")
	stderr := call.output("stderr")
	switch {
	case len(parts) == 0 && strings.Contains(stderr, "could not compile"):
		into.Unbuilt = append(into.Unbuilt, excerptFrom(stderr, cargoError))
	case exit == "":
		return errors.New("cargo test ended early")
	case exit != "0" && into.Count(report.Failed) == 0:
		return errors.New("cargo test failed, though no test did")
	}
	return nil
}

// readRustBinary reads one test binary. One with a harness of its own counts as a single test.
func readRustBinary(call *recordedCall, part string) ([]report.Test, error) {
	target := newRustTarget(call, part)
	exit := call.value(part, "exit")
	stdout := call.output(part, "stdout")
	stderr := call.output(part, "stderr")
	if !call.has(part + "/list") {
		if exit == "" {
			return nil, fmt.Errorf("the tests of %s ended early", target.id)
		}
		test := report.Test{ID: target.id, Name: target.id, Outcome: report.Passed, File: target.rootFile()}
		if exit != "0" {
			test.Outcome = report.Failed
			test.Message = strings.TrimSpace(stderr + stdout)
		}
		return []report.Test{test}, nil
	}

	names := listedRustTests(call.text(part, "list"))
	outcomes, complete := rustOutcomes(names, listedRustTests(call.text(part, "ignored")), stdout, exit)
	messages := rustMessages(stdout)
	var tests []report.Test
	for _, name := range names {
		outcome, known := outcomes[name]
		if known {
			tests = append(tests, target.test(name, outcome, cmp.Or(messages[name], rustPanicOf(name, stderr))))
		}
	}
	if complete {
		return tests, nil
	}
	for _, name := range runningRustTests(names, outcomes, stdout) {
		test := target.test(name, report.Failed, rustPanicOf(name, stderr))
		test.Unfinished = true
		tests = append(tests, test)
	}
	return tests, fmt.Errorf("the tests of %s ended early", target.id)
}

// runningRustTests lists the tests that had surely started when their binary broke off. The harness does not announce
// them all, so others may have been running too.
func runningRustTests(names []string, outcomes map[string]report.Outcome, stdout string) []string {
	open := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return outcomes[name] != "" })
	if len(open) == 1 && rustHeader().MatchString(stdout) {
		return open
	}
	return slices.DeleteFunc(open, func(name string) bool {
		announced := []string{"test " + name + " ... ", "test " + name + " has been running for over"}
		return !containsAny(stdout, announced)
	})
}

// readNextest reads the JUnit report of cargo nextest, which leaves out the ignored tests.
func readNextest(into *report.Report, call *recordedCall) error {
	stderr := call.output("stderr")
	if call.text("report.xml") == "" && strings.Contains(stderr, "could not compile") {
		into.Unbuilt = append(into.Unbuilt, excerptFrom(stderr, cargoError))
		return nil
	}
	call.readReport(into, report.JUnit(), "report.xml", func(test *report.Test) {
		test.ID = strings.TrimSuffix(test.ID, "."+test.Name) + "::" + test.Name
	})
	if nextestNotRun().MatchString(stderr) {
		return errors.New("nextest stopped before it had run all tests")
	}
	return nil
}

func listedRustTests(list string) []string {
	var names []string
	for _, found := range rustListed().FindAllStringSubmatch(list, -1) {
		names = append(names, found[1])
	}
	return names
}

// rustOutcomes does not go by result lines, which a test can print too. It takes the names that the binary listed, and
// the failures and totals that the harness prints after the last test has ended. All must agree with the exit code.
func rustOutcomes(names, ignored []string, stdout, exit string) (outcomes map[string]report.Outcome, complete bool) {
	summaries := rustSummary().FindAllStringSubmatchIndex(stdout, -1)
	if len(summaries) == 0 || exit == "" {
		return rustOutcomesSoFar(stdout), false
	}
	last := summaries[len(summaries)-1]
	total := func(group int) int {
		n, _ := strconv.Atoi(stdout[last[2*group]:last[2*group+1]])
		return n
	}

	outcomes = map[string]report.Outcome{}
	for _, name := range names {
		outcomes[name] = report.Passed
	}
	for _, name := range ignored {
		outcomes[name] = report.Skipped
	}
	start := strings.LastIndex(stdout[:last[0]], "\nfailures:\n")
	if start >= 0 && total(2) > 0 {
		for line := range strings.Lines(stdout[start:last[0]]) {
			name, listed := strings.CutPrefix(line, "    ")
			if listed {
				outcomes[strings.TrimSpace(name)] = report.Failed
			}
		}
	}

	counts := map[report.Outcome]int{}
	for _, outcome := range outcomes {
		counts[outcome]++
	}
	totalsAgree := counts[report.Passed] == total(1)+total(4) && counts[report.Failed] == total(2) && counts[report.Skipped] == total(3)
	exitAgrees := (exit == "0") == (total(2) == 0)
	if !totalsAgree || !exitAgrees || len(outcomes) != len(names) {
		return rustOutcomesSoFar(stdout), false
	}
	return outcomes, true
}

// rustOutcomesSoFar reads the result lines of a binary that broke off. A failure is never overruled.
func rustOutcomesSoFar(stdout string) map[string]report.Outcome {
	outcomes := map[string]report.Outcome{}
	for _, found := range rustResult().FindAllStringSubmatch(stdout, -1) {
		if outcomes[found[1]] != report.Failed {
			outcomes[found[1]] = rustOutcome(found[2])
		}
	}
	return outcomes
}

func rustOutcome(word string) report.Outcome {
	switch word {
	case "ok":
		return report.Passed
	case "ignored":
		return report.Skipped
	}
	return report.Failed
}

// rustMessages returns the captured output of each failed test, from its panic on.
func rustMessages(stdout string) map[string]string {
	end := strings.LastIndex(stdout, "\nfailures:\n")
	if end >= 0 {
		stdout = stdout[:end]
	}
	messages := map[string]string{}
	headers := rustOutput().FindAllStringSubmatchIndex(stdout, -1)
	for i, header := range headers {
		next := len(stdout)
		if i+1 < len(headers) {
			next = headers[i+1][0]
		}
		name := stdout[header[2]:header[3]]
		output := stdout[header[1]:next]
		messages[name] = cmp.Or(rustPanicOf(name, output), strings.TrimSpace(output))
	}
	return messages
}

func rustPanicOf(name, output string) string {
	start := strings.Index(output, "thread '"+name+"'")
	if start < 0 {
		return ""
	}
	message, _, _ := strings.Cut(output[start:], "\nnote: run with `RUST_BACKTRACE")
	return strings.TrimSpace(message)
}

// readRustDocTests reads one call of rustdoc, which runs its tests in one or more batches.
func readRustDocTests(call *recordedCall, part string) ([]report.Test, error) {
	pkg := call.value(part, "package")
	stdout := call.output(part, "stdout")
	results, complete := rustDocResults(stdout)
	messages := rustMessages(stdout + "\nfailures:\n")

	var tests []report.Test
	for name, outcome := range results {
		found := rustDocTest().FindStringSubmatch(name)
		if found == nil {
			complete = false
			continue
		}
		test := report.Test{Name: found[2], Outcome: outcome}
		test.Message, _, _ = strings.Cut(messages[name], "\nfailures:\n")
		test.File = call.project.nameOf(filepath.Join(call.value(part, "cwd"), found[1]))
		test.Line, _ = strconv.Atoi(found[3])
		test.Unloaded = outcome == report.Failed && rustNotFound().MatchString(test.Message)
		tests = append(tests, test)
	}
	nameRustDocTests(tests)

	exit := call.value(part, "exit")
	failed := slices.ContainsFunc(tests, func(test report.Test) bool { return test.Outcome == report.Failed })
	if !complete || exit == "" || (exit != "0") != failed {
		return tests, fmt.Errorf("the doc tests of %s ended early", pkg)
	}
	return tests, nil
}

// rustDocResults takes from each batch as many result lines as it announces. What the tests print comes after those,
// and is passed over up to the summary that agrees with them.
func rustDocResults(stdout string) (results map[string]report.Outcome, complete bool) {
	results = map[string]report.Outcome{}
	for {
		header := rustHeader().FindStringSubmatchIndex(stdout)
		if header == nil {
			return results, true
		}
		due, _ := strconv.Atoi(stdout[header[2]:header[3]])
		stdout = stdout[header[1]:]
		counts := map[report.Outcome]int{}
		for _, found := range rustResult().FindAllStringSubmatch(stdout, due) {
			outcome := rustOutcome(found[2])
			results[found[1]] = outcome
			counts[outcome]++
		}
		summary := fmt.Sprintf(". %d passed; %d failed; %d ignored;", counts[report.Passed], counts[report.Failed], counts[report.Skipped])
		_, rest, found := strings.Cut(stdout, summary)
		if !found {
			return results, false
		}
		stdout = rest
	}
}

// nameRustDocTests numbers the examples of an item in their order, since their lines move with every edit.
func nameRustDocTests(tests []report.Test) {
	slices.SortFunc(tests, func(a, b report.Test) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	seen := map[string]int{}
	for i := range tests {
		test := &tests[i]
		test.Name = cmp.Or(test.Name, "crate")
		item := test.File + " - " + test.Name
		seen[item]++
		if seen[item] > 1 {
			test.Name += " #" + strconv.Itoa(seen[item])
		}
		test.ID = test.File + " - " + test.Name
	}
}
