package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// insideAgent looks for the variables that coding agents set in their shells. They are hints, not proof.
func insideAgent() bool {
	return slices.ContainsFunc(runtimes.AgentVariables(), func(name string) bool { return os.Getenv(name) != "" })
}

// atTerminal reports whether a person typed this command and can be asked.
func (in *invocation) atTerminal() bool {
	return isTerminal(in.stdin) && in.onScreen() && !in.quiet && !insideAgent()
}

// ask reads one line. It can be interrupted, and the end of input is an empty answer.
func (in *invocation) ask(ctx context.Context, question string) (string, error) {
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
	case <-ctx.Done():
		fmt.Fprintln(in.stderr)
		return "", ctx.Err()
	}
}

func (in *invocation) confirm(ctx context.Context, question string) (bool, error) {
	answer, err := in.ask(ctx, question+" [y/N]")
	if err != nil {
		return false, err
	}
	return slices.Contains([]string{"y", "yes", "是", "好", "はい"}, strings.ToLower(answer)), nil
}

// menu is a question with its answers. The first is the default.
type menu struct {
	question string
	choices  []choice
}

type choice struct {
	name    string
	meaning string
}

func (m menu) names() []string {
	var names []string
	for _, c := range m.choices {
		names = append(names, c.name)
	}
	return names
}

// pick shows a menu, which is answered by number or by name.
func (in *invocation) pick(ctx context.Context, m menu) (string, error) {
	const attempts = 3
	fmt.Fprintln(in.stderr, m.question)
	for i, c := range m.choices {
		fmt.Fprintf(in.stderr, "  %d. %-20s %s\n", i+1, c.name, c.meaning)
	}
	names := m.names()
	for range attempts {
		answer, err := in.ask(ctx, "Choice [1]:")
		if err != nil {
			return "", err
		}
		if number, err := strconv.Atoi(cmp.Or(answer, "1")); err == nil && number >= 1 && number <= len(names) {
			return names[number-1], nil
		}
		if name, err := choose("answer", answer, names...); err == nil {
			return name, nil
		}
		in.note("%s", text.Choices(answer, names))
	}
	return "", fault.Usage("no valid answer to: %s", m.question)
}
