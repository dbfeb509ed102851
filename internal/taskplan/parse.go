package taskplan

import (
	"regexp"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
)

var leadingTitle = text.Pattern(`\A\s*#.*\n`)

// taskList matches what was meant as a list of tasks, even if it is misplaced, misnamed or indented with other kinds of spaces.
var taskList = sync.OnceValue(func() *regexp.Regexp {
	const (
		space     = `[\s\pZ]*`
		key       = `^` + space + `tasks?` + space + `:` + space
		comments  = `(#.*` + space + `)*`
		firstItem = `[-\[][\s\pZ{]*(id|title)` + space + `:`
	)
	return regexp.MustCompile(`(?im)` + key + comments + firstItem)
})

// Parse reads a plan. One in prose has no tasks. The front matter may stand below a title, as it does in a note.
func Parse(name string, data []byte) (Plan, error) {
	content := withoutTitle(strings.ReplaceAll(text.Decode(data), "\r", "\n"))
	file, _, err := datafile.FrontMatter(name, []byte(content))
	hasTasks := err == nil && file.Has("tasks")
	if !hasTasks && !taskList().MatchString(content) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !hasTasks {
		return nil, file.Invalid(nil, "the list of tasks must be in the front matter, under the key tasks, and indented with plain spaces")
	}

	var written struct{ Tasks Plan }
	if err := file.Decode("plan", &written); err != nil {
		return nil, err
	}
	for i, task := range written.Tasks {
		written.Tasks[i] = task.cleaned()
	}
	return written.Tasks, nil
}

// withoutTitle keeps the title's line breaks, so that errors name the right lines.
func withoutTitle(content string) string {
	title := leadingTitle().FindString(content)
	return strings.Repeat("\n", strings.Count(title, "\n")) + content[len(title):]
}

// cleaned has its id and title on one line each, and lists where JSON would get null.
func (t Task) cleaned() Task {
	return Task{
		ID:    text.Line(t.ID),
		Title: text.Line(t.Title),
		Needs: append([]string{}, t.Needs...),
		Files: append([]string{}, t.Files...),
		Check: strings.TrimSpace(t.Check),
	}
}
