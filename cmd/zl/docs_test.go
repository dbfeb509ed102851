//go:build unix

package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/workflow"
)

// example is a block of commands in a page, with the lines that the page says they print.
type example struct {
	commands []string
	shown    []string
}

// examplesIn reads a page's sh and console blocks. A text block shows what the block before it prints.
// A comment that begins with "meanwhile" holds what the reader or their agent is said to do between two blocks.
func examplesIn(page string) []example {
	blocks := regexp.MustCompile("(?s)```(sh|console|text)\n(.*?)```|<!-- meanwhile\\s(.*?)-->")
	var examples []example
	for _, block := range blocks.FindAllStringSubmatch(page, -1) {
		language := cmp.Or(block[1], "sh")
		if language != "text" {
			examples = append(examples, example{})
		}
		last := &examples[len(examples)-1]
		for _, line := range lines(block[2] + block[3]) {
			command, prompted := strings.CutPrefix(line, "$ ")
			if prompted || language == "sh" {
				last.commands = append(last.commands, command)
				continue
			}
			beforeTheGap, _, _ := strings.Cut(line, "…")
			last.shown = append(last.shown, beforeTheGap)
		}
	}
	return examples
}

// follow types a page's examples at one terminal, and answers yes to each question.
// Each line that an example shows must begin a line that its commands print, up to any ellipsis.
func (r repository) follow(page string) {
	r.Helper()
	const divider = "-- the next block --"
	examples := examplesIn(page)
	script := []string{"export NO_COLOR=1", readFile(r.T, "testdata/reader.sh")}
	for _, e := range examples {
		script = append(script, "echo '"+divider+"'")
		for _, command := range e.commands {
			script = append(script, r.typedAs(command))
		}
	}
	script = append(script, "echo '"+divider+"'")

	screen := r.typed(strings.Join(script, "\n"), strings.Repeat("y\n", 5))
	progressAndQuestions := regexp.MustCompile(`(?m)^.*\x1b\[K|^.*\? \[[^]]*\] `)
	printed := strings.Split(progressAndQuestions.ReplaceAllString(screen, ""), divider)
	if len(examples) == 0 || len(printed) != len(examples)+2 {
		r.Fatalf("the page's %d blocks were not all run:\n%s", len(examples), screen)
	}
	for i, e := range examples {
		output := printed[i+1]
		for _, line := range e.shown {
			r.expect(output, "\n"+line)
		}
		if strings.Contains(output, "error:") || strings.Contains(output, ": not found") {
			r.Errorf("%q failed:\n%s", e.commands, output)
		}
	}
}

// typedAs leaves out the commands that build or test zl itself. CI runs those, so it is enough that what they name exists.
func (r repository) typedAs(command string) string {
	inThisRepository := regexp.MustCompile(`^(?:go install \./|scripts/)\S+`).FindString(command)
	if inThisRepository == "" {
		return command
	}
	if path := strings.TrimPrefix(inThisRepository, "go install "); !exists("../../" + path) {
		r.Errorf("%s: there is no %s", command, path)
	}
	return ""
}

func TestTheTutorialWorks(t *testing.T) {
	newFolder(t).follow(readFile(t, "../../docs/tutorial.md"))
}

// followInTheShop follows a page in a Go project that has a failing test, and has never seen zl.
func followInTheShop(t *testing.T, page string) {
	r := newFolder(t)
	r.copyProject("go")
	r.sh("git init -q -b main && git add -A && git commit -qm start")
	r.follow(page)
}

func TestTheReadmesAndGuidesWork(t *testing.T) {
	t.Parallel()
	for _, page := range slices.Concat(glob(t, "../../README*.md"), glob(t, "../../docs/guides/*.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) { followInTheShop(t, readFile(t, page)) })
	}
}

func TestEachGateHasARemedyThatWorks(t *testing.T) {
	slow(t)
	t.Parallel()
	sections := map[string]string{}
	for _, section := range strings.Split(readFile(t, "../../docs/remedies.md"), "\n### ")[1:] {
		gate, text, _ := strings.Cut(section, "\n")
		sections[gate] = text
	}
	facts := &gates.Facts{Workflow: &workflow.State{}, WantsMutants: true}
	for _, gate := range gates.Evaluate(facts) {
		if sections[gate.ID] == "" {
			t.Errorf("the page has no remedy for %s", gate.ID)
		}
	}
	for gate, text := range sections {
		t.Run(gate, func(t *testing.T) {
			followInTheShop(t, "<!-- meanwhile set_up -->"+text+"<!-- meanwhile expect_to_pass "+gate+" -->")
		})
	}
}
