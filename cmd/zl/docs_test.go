//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// follow types a page's sh and console blocks at one terminal. Each line of a text or console block must begin a line
// that the commands before it print. edit may put other commands around one.
func (r repository) follow(page string, edit func(command string) string) {
	r.Helper()
	data, err := os.ReadFile("../../" + page)
	if err != nil {
		r.Fatal(err)
	}
	const divider = "-- the next block --"
	var script string
	var shown [][]string
	for _, block := range regexp.MustCompile("(?s)```(sh|console|text)\n(.*?)```").FindAllStringSubmatch(string(data), -1) {
		if block[1] != "text" {
			script, shown = script+"echo '"+divider+"'\n", append(shown, nil)
		}
		for _, line := range lines(block[2]) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || block[1] == "sh" {
				script += edit(command) + "\n"
			} else {
				shown[len(shown)-1] = append(shown[len(shown)-1], "\n"+strings.Split(line, ", in ")[0]) // a duration follows
			}
		}
	}
	screen := r.typed("export NO_COLOR=1\n"+script+"status=$?; (exit $status)", "y\n")
	screen = regexp.MustCompile(`(?m)^.*\x1b\[K|Accept this result.*?\] `).ReplaceAllString(screen, "")
	for i, printed := range strings.Split(screen, divider)[1:] {
		r.expect(printed, shown[i]...)
	}
	if r.expect(screen, "completion eligible\n", "\nexit 0"); strings.Contains(screen, "error:") {
		r.Errorf("a command failed:\n%s", screen)
	}
}

func TestTheTutorialWorks(t *testing.T) {
	t.Parallel()
	repository{t, t.TempDir(), environment(t, t.TempDir())}.follow("docs/tutorial.md", func(command string) string { return command })
}

func TestTheReadmesWork(t *testing.T) {
	for _, page := range []string{"README.md", "README.zh-CN.md"} {
		t.Run(page, func(t *testing.T) {
			r := newRepository(t, "go")
			r.sh("git rm -rq .planning AGENTS.md project.manifest.yml && git commit -qm bare && git clean -fdxq && git checkout -qb agent")
			r.follow(page, func(command string) string {
				switch {
				case strings.HasPrefix(command, "zl check --base"):
					return "git rm -q refund/limit_test.go\n" + command + "\ngit reset -q --hard"
				case strings.HasPrefix(command, "zl init"):
					return "printf '\\n\\n\\n' | zl init --interactive && git add -A && git commit -qm zl"
				case strings.HasPrefix(command, "zl debug"):
					return command + "\nsed s/50000/30000/ refund/refund.go > new && mv new refund/refund.go"
				case strings.HasPrefix(command, "zl "):
					return command
				}
				// The build, the demo and the tests are what CI runs.
				words := strings.Fields(strings.Split(command, "#")[0])
				if _, err := os.Stat("../../" + words[len(words)-1]); err != nil {
					t.Error(err)
				}
				return ""
			})
		})
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../README.zh-CN.md", "../../AGENTS.md") {
		data, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(data), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			content, _ := os.ReadFile(target)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", "[ -]") + `$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.Match(content) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}
