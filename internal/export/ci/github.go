package ci

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
)

// maxAnnotations is how many of each level GitHub shows.
const maxAnnotations = 10

// OnActions reports whether zl runs in a job of GitHub Actions.
func OnActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// SuspendCommands returns the lines between which the runner obeys no workflow command, such as one in a test's output.
func SuspendCommands() (stop, resume string) {
	token := rand.Text()
	return "::stop-commands::" + token, "::" + token + "::"
}

// Annotations returns GitHub's workflow commands, errors first.
func (r Result) Annotations() []string {
	messageEscaper := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var lines []string
	for _, l := range levels() {
		problems := r.problemsAt(l)
		for _, p := range problems[:min(len(problems), maxAnnotations)] {
			file, line := r.place(p)
			message := messageEscaper.Replace(readable(strings.TrimSpace(p.Explained() + "\n" + p.Diff)))
			lineRange := fmt.Sprintf("line=%d", line)
			if p.EndLine > line {
				lineRange += fmt.Sprintf(",endLine=%d", p.EndLine)
			}
			properties := fmt.Sprintf("file=%s,%s,title=zl %s", propertyEscaper.Replace(readable(file)), lineRange, p.gate.ID)
			lines = append(lines, fmt.Sprintf("::%s %s::%s", annotationCommand(l), properties, message))
		}
	}
	return lines
}

func annotationCommand(l level) string {
	if l == noteLevel {
		return "notice"
	}
	return string(l)
}

// AppendStepSummary adds the Markdown summary to the page of the job on GitHub Actions. Elsewhere it does nothing.
func (r Result) AppendStepSummary() error {
	name := os.Getenv("GITHUB_STEP_SUMMARY")
	if name == "" || !OnActions() {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteString(r.Markdown()); err != nil {
		return err
	}
	return file.Close()
}
