//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// example is a block of commands in a page, with the lines that the page says they print.
type example struct {
	commands []string
	shown    []string
}

// examplesIn reads a page's sh and console blocks. A text block shows what the block before it prints.
func examplesIn(page string) []example {
	codeBlock := regexp.MustCompile("(?s)```(sh|console|text)\n(.*?)```")
	var examples []example
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		language := block[1]
		if language != "text" {
			examples = append(examples, example{})
		}
		last := &examples[len(examples)-1]
		for _, line := range lines(block[2]) {
			command, prompted := strings.CutPrefix(line, "$ ")
			if prompted || language == "sh" {
				last.commands = append(last.commands, command)
				continue
			}
			withoutDuration, _, _ := strings.Cut(line, ", in ")
			last.shown = append(last.shown, withoutDuration)
		}
	}
	return examples
}

// follow types a page's examples at one terminal. Each line that an example shows must begin a line
// that its commands print. edit may put other commands around one.
func (r repository) follow(page string, edit func(command string) string) {
	r.Helper()
	const divider = "-- the next block --"
	examples := examplesIn(readFile(r.T, "../../"+page))
	script := []string{"export NO_COLOR=1"}
	for _, e := range examples {
		script = append(script, "echo '"+divider+"'")
		for _, command := range e.commands {
			script = append(script, edit(command))
		}
	}
	script = append(script, "status=$?; (exit $status)")

	screen := r.typed(strings.Join(script, "\n"), "y\n")
	progressAndQuestions := regexp.MustCompile(`(?m)^.*\x1b\[K|Accept this result.*?\] `)
	screen = progressAndQuestions.ReplaceAllString(screen, "")
	for i, printed := range strings.Split(screen, divider)[1:] {
		for _, line := range examples[i].shown {
			r.expect(printed, "\n"+line)
		}
	}
	r.expect(screen, "workflow complete debug-", "\nexit 0")
	if strings.Contains(screen, "error:") {
		r.Errorf("a command failed:\n%s", screen)
	}
}

func TestTheTutorialWorks(t *testing.T) {
	newFolder(t).follow("docs/tutorial.md", func(command string) string { return command })
}

func TestTheReadmesWork(t *testing.T) {
	for _, page := range []string{"README.md", "README.zh-CN.md"} {
		t.Run(page, func(t *testing.T) {
			r := newRepository(t, "go")
			r.sh("git rm -rq .planning AGENTS.md project.manifest.yml && git commit -qm bare")
			r.sh("git clean -fdxq && git checkout -qb agent")
			r.follow(page, (&reader{T: t}).actOut)
		})
	}
}

// reader follows a README.
type reader struct {
	*testing.T
	checks int
}

// changeTheFee makes a project of its own, and changes a behaviour in it together with its test.
const changeTheFee = `cd "$(mktemp -d)" && git init -q && printf 'module shop\n' >go.mod
printf 'package shop\n\nfunc Fee(n int) int { return n / 100 }\n' >fee.go
printf 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(100) != 1 {\n\t\tt.Fail()\n\t}\n}\n' >fee_test.go
printf 'func TestFree(t *testing.T) { if Fee(0) != 0 { t.Fail() } }\n' >>fee_test.go
git add -A && git commit -qm start
sed 's/100 }/50 }/' fee.go >new && mv new fee.go
sed 's/!= 1/!= 2/' fee_test.go >new && mv new fee_test.go
`

// actOut adds to a README's command what the reader or their agent does around it.
func (r *reader) actOut(command string) string {
	if command == "zl check" {
		r.checks++
	}
	switch {
	case strings.HasPrefix(command, "zl runtime install"):
		return command + "\ngit add -A && git commit -qm hooks"
	case command == "zl check" && r.checks == 1:
		return "git rm -q refund/limit_test.go\n" + command + "\ngit reset -q --hard"
	case command == "zl check":
		return "(" + changeTheFee + command + ")"
	case strings.HasPrefix(command, "zl init"):
		return `printf '\n\n\n' | zl init --interactive && git add -A && git commit -qm zl`
	case strings.HasPrefix(command, "zl debug"):
		return command + "\nsed s/50000/30000/ refund/refund.go > new && mv new refund/refund.go"
	case strings.HasPrefix(command, "zl "):
		return command
	}
	// CI runs the build, the demo and the tests, so here it is enough that what they name exists.
	withoutComment, _, _ := strings.Cut(command, "#")
	words := strings.Fields(withoutComment)
	if path := words[len(words)-1]; !exists("../../" + path) {
		r.Errorf("%s: there is no %s", command, path)
	}
	return ""
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := append(glob(t, "../../docs/*.md"), "../../README.md", "../../README.zh-CN.md", "../../AGENTS.md")
	localLink := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if anchor := link[2]; anchor != "" && !hasHeading(readFile(t, target), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	words := strings.ReplaceAll(anchor, "-", "[ -]")
	return regexp.MustCompile(`(?im)^#+ ` + words + `$`).MatchString(page)
}
