// Package shell reads and writes shell commands with a real parser, so that
// quoting, lists and substitutions mean what they mean to the shell.
package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Quote makes s one word of a command.
func Quote(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:@%+,", r)
	}
	if s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !plain(r) }) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Join makes a command of its words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Word is one argument, without its quotes. Expansions stay as they were written.
type Word struct {
	Text       string
	Start, End int // its place in the command
}

// Call is one program with its arguments.
type Call []Word

// Args returns the text of the call's words.
func (c Call) Args() []string {
	args := make([]string, len(c))
	for i, word := range c {
		args[i] = word.Text
	}
	return args
}

// Program returns the name of the program at a word, without folder or .exe.
func Program(word string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
}

func parse(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// Calls lists the programs that command names directly, wherever they stand:
// in lists, pipes, subshells and substitutions.
func Calls(command string) ([]Call, error) {
	file, err := parse(command)
	if err != nil {
		return nil, err
	}
	var calls []Call
	syntax.Walk(file, func(node syntax.Node) bool {
		if expr, ok := node.(*syntax.CallExpr); ok && len(expr.Args) > 0 {
			calls = append(calls, newCall(command, expr))
		}
		return true
	})
	return calls, nil
}

func newCall(command string, expr *syntax.CallExpr) Call {
	call := make(Call, len(expr.Args))
	for i, word := range expr.Args {
		call[i] = Word{unquote(command, word.Parts, false), int(word.Pos().Offset()), int(word.End().Offset())}
	}
	return call
}

func unquote(command string, parts []syntax.WordPart, inQuotes bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!inQuotes || strings.IndexByte("$`\"\\", part.Value[i+1]) >= 0) {
					i++
				}
				b.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquote(command, part.Parts, true))
		default:
			b.WriteString(command[part.Pos().Offset():part.End().Offset()])
		}
	}
	return b.String()
}

// Includes reports whether command is part, or an && list that holds all of
// part's own list in order. Spacing and quoting do not matter; anything else does.
func Includes(command, part string) bool {
	whole, wanted := andList(command), andList(part)
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(whole); i++ {
		if slices.Equal(whole[i:i+len(wanted)], wanted) {
			return true
		}
	}
	return false
}

// Same reports whether two commands differ only in spacing and quoting.
func Same(a, b string) bool { return Includes(a, b) && Includes(b, a) }

func andList(command string) []string {
	file, err := parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return []string{strings.TrimSpace(command)}
	}
	var flatten func(*syntax.Stmt) []string
	flatten = func(stmt *syntax.Stmt) []string {
		if !stmt.Negated && !stmt.Background && len(stmt.Redirs) == 0 {
			if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt {
				return append(flatten(list.X), flatten(list.Y)...)
			}
			if expr, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(expr.Assigns) == 0 {
				return []string{Join(newCall(command, expr).Args())}
			}
		}
		return []string{strings.Join(strings.Fields(command[stmt.Pos().Offset():stmt.End().Offset()]), " ")}
	}
	return flatten(file.Stmts[0])
}

// Fill replaces a placeholder with words, as data, whether the template leaves
// it bare or puts it in quotes of either kind.
func Fill(template, placeholder string, words []string) string {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(template); i++ {
		c := template[i]
		switch {
		case strings.HasPrefix(template[i:], placeholder):
			around := strings.Trim(string(quote), "\x00")
			b.WriteString(around + Join(words) + around)
			i += len(placeholder) - 1
			continue
		case c == '\\' && quote != '\'' && i+1 < len(template):
			b.WriteByte(c)
			i++
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == quote:
			quote = 0
		}
		b.WriteByte(template[i])
	}
	return b.String()
}

// Plain returns the calls of a command that is one call or an && list of calls.
// For anything else, such as a pipe or a redirection, it returns nil.
func Plain(command string) []Call {
	file, err := parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	var calls []Call
	var collect func(*syntax.Stmt) bool
	collect = func(stmt *syntax.Stmt) bool {
		if stmt.Negated || stmt.Background || len(stmt.Redirs) > 0 {
			return false
		}
		switch cmd := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			return cmd.Op == syntax.AndStmt && collect(cmd.X) && collect(cmd.Y)
		case *syntax.CallExpr:
			if len(cmd.Args) > 0 {
				calls = append(calls, newCall(command, cmd))
			}
			return true
		}
		return false
	}
	if !collect(file.Stmts[0]) {
		return nil
	}
	return calls
}
