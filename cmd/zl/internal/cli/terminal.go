package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// insideAgent looks for the marks that coding agents leave on their shells. They are hints, not proof.
func insideAgent() bool {
	return slices.ContainsFunc([]string{"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CODEX_CI", "CODEX_THREAD_ID", "CODEX_SESSION_ID",
		"GEMINI_CLI", "COPILOT_CLI", "COPILOT_AGENT", "CURSOR_AGENT"}, func(name string) bool { return os.Getenv(name) != "" })
}

// atTerminal reports whether a person typed this command and can be asked.
func (in *invocation) atTerminal() bool {
	return isTerminal(in.stdin) && in.onScreen() && !in.quiet && !insideAgent()
}

// ask reads one line. It can be interrupted, and the end of input is an empty answer.
func (in *invocation) ask(question string) (string, error) {
	if in.answers == nil {
		in.answers = bufio.NewReader(in.stdin)
	}
	fmt.Fprint(in.stderr, question+" ")
	answered := make(chan string, 1)
	go func() {
		line, _ := in.answers.ReadString('\n')
		answered <- strings.TrimSpace(line)
	}()
	select {
	case answer := <-answered:
		return answer, nil
	case <-in.ctx.Done():
		fmt.Fprintln(in.stderr)
		return "", in.ctx.Err()
	}
}

func (in *invocation) confirm(question string) (bool, error) {
	answer, err := in.ask(question + " [y/N]")
	return slices.Contains([]string{"y", "yes", "是", "好", "はい"}, strings.ToLower(answer)), err
}

// pick offers choices, which are answered by number or by name. The first is the default.
func (in *invocation) pick(question string, choices ...[2]string) (string, error) {
	var names []string
	fmt.Fprintln(in.stderr, question)
	for i, choice := range choices {
		names = append(names, choice[0])
		fmt.Fprintf(in.stderr, "  %d. %-20s %s\n", i+1, choice[0], choice[1])
	}
	for range 3 {
		answer, err := in.ask("Choice [1]:")
		if n, _ := strconv.Atoi(cmp.Or(answer, "1")); n >= 1 && n <= len(names) || err != nil {
			return names[max(n, 1)-1], err
		}
		if name, err := choose("answer", answer, names...); err == nil {
			return name, nil
		}
		in.note("%s", text.Choices(answer, names))
	}
	return "", fault.Usage("no valid answer to: %s", question)
}
