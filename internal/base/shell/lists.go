package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Includes reports whether command is part, or an && list that holds all of
// part's own list in order. Spacing and quoting do not matter; anything else does.
func Includes(command, part string) bool {
	whole := normalSteps(command)
	wanted := normalSteps(part)
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(whole); i++ {
		if slices.Equal(whole[i:i+len(wanted)], wanted) {
			return true
		}
	}
	return false
}

// Same reports whether two commands differ only in spacing and quoting.
func Same(a, b string) bool { return Includes(a, b) && Includes(b, a) }

// Plain returns the calls of a command that is one call or an && list of calls.
// For anything else, such as a pipe or a redirection, it returns nil.
func Plain(command string) []Call {
	var calls []Call
	for _, step := range parseSteps(command) {
		expr, isCall := step.Cmd.(*syntax.CallExpr)
		if !isCall || !isBare(step) {
			return nil
		}
		if len(expr.Args) > 0 {
			calls = append(calls, newCall(command, expr))
		}
	}
	return calls
}

// normalSteps returns each step of an && list in one spelling. Any other command is a single step.
func normalSteps(command string) []string {
	steps := parseSteps(command)
	if steps == nil {
		return []string{strings.TrimSpace(command)}
	}
	normal := make([]string, len(steps))
	for i, step := range steps {
		expr, isCall := step.Cmd.(*syntax.CallExpr)
		if isCall && isBare(step) && len(expr.Assigns) == 0 {
			normal[i] = Join(newCall(command, expr).Args())
		} else {
			normal[i] = strings.Join(strings.Fields(sourceText(command, step)), " ")
		}
	}
	return normal
}

// parseSteps returns the statements that && joins. It returns nil unless the command is one valid statement.
func parseSteps(command string) []*syntax.Stmt {
	file, err := parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	return splitAtAnd(file.Stmts[0])
}

func splitAtAnd(stmt *syntax.Stmt) []*syntax.Stmt {
	list, isList := stmt.Cmd.(*syntax.BinaryCmd)
	if isList && list.Op == syntax.AndStmt && isBare(stmt) {
		return append(splitAtAnd(list.X), splitAtAnd(list.Y)...)
	}
	return []*syntax.Stmt{stmt}
}

// isBare reports whether a statement is not negated, sent to the background or redirected.
func isBare(stmt *syntax.Stmt) bool {
	return !stmt.Negated && !stmt.Background && len(stmt.Redirs) == 0
}
