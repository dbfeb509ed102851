// Package shell reads and writes shell commands with a real parser, so that
// quoting, lists and substitutions mean what they mean to the shell.
package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
		call[i] = Word{
			Text:  wordText(command, word),
			Start: int(word.Pos().Offset()),
			End:   int(word.End().Offset()),
		}
	}
	return call
}

// sourceText returns a node as it was written.
func sourceText(command string, node syntax.Node) string {
	return command[node.Pos().Offset():node.End().Offset()]
}

// wordText returns a word without its quotes, or "" for no word.
func wordText(command string, word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return unquote(command, word.Parts, false)
}

func unquote(command string, parts []syntax.WordPart, inQuotes bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, inQuotes))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquote(command, part.Parts, true))
		default:
			b.WriteString(sourceText(command, part))
		}
	}
	return b.String()
}

// unescape drops the backslashes that escape a character. Inside double quotes, only a few characters can be escaped.
func unescape(literal string, inQuotes bool) string {
	escapable := func(c byte) bool { return !inQuotes || strings.IndexByte("$`\"\\", c) >= 0 }
	var b strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && escapable(literal[i+1]) {
			i++
		}
		b.WriteByte(literal[i])
	}
	return b.String()
}
