package cli

import (
	"fmt"
	"path/filepath"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// noHeavyRefresh tells scripts that no outside provider was started.
const noHeavyRefresh = "heavy refresh executed: no"

func (o *output) sayEach(lines []string) {
	for _, line := range lines {
		o.say("%s", line)
	}
}

// detail is say for a line that is indented under the one before.
func (o *output) detail(format string, args ...any) {
	o.print("  " + text.Line(fmt.Sprintf(format, args...)))
}

func (o *output) bullets(lines []string) {
	for _, line := range lines {
		o.say("- %s", line)
	}
}

// wrote names files of the project that were written. An empty name is passed over.
func (o *output) wrote(p *project.Project, names ...string) {
	for _, name := range names {
		if name != "" {
			o.say("write %s", p.Path(name))
		}
	}
}

func firstN[S ~[]E, E any](items S, n int) S { return items[:min(len(items), n)] }

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func passOrFail(passed bool) gates.State {
	if passed {
		return gates.Pass
	}
	return gates.Fail
}

// stateWord is a state in its colour.
func (o *output) stateWord(state gates.State) string {
	switch state {
	case gates.Pass:
		return o.paint(green, string(state))
	case gates.Fail:
		return o.paint(red, string(state))
	}
	return o.paint(yellow, string(state))
}

// showWritten says what happened to each file. Their paths are relative to root.
func (o *output) showWritten(root string, files []planning.Written) {
	for _, file := range files {
		o.say("%s %s", file.Action, filepath.Join(root, file.Path))
	}
}
